export function RoomButton() {
  return null;
}
