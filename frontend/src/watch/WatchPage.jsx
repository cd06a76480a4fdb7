export function WatchPage() {
  return <main />;
}
