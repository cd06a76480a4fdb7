export function Poll() {
  return null;
}
