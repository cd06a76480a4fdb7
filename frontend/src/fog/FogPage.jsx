export function FogPage() {
  return <main />;
}
