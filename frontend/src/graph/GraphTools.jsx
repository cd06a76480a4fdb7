export function GraphTools() {
  return null;
}
