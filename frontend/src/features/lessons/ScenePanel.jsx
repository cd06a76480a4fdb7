import { Chart, Inspector, inspection, Update } from "../panels/index.js";

/** The one card that a scene has under its board. The episode is part of the board. @param {{panel: Lessons.Shot["panel"]}} props */
export function ScenePanel({ panel }) {
  const facts = inspection();
  if (panel === "update") return <Update />;
  if (panel === "chart") return <Chart />;
  return panel === "inspector" && facts ? <Inspector facts={facts} /> : null;
}
