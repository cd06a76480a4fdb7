export function StudyPage() {
  return <main />;
}
