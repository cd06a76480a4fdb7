export function ChainsPage() {
  return <main />;
}
