import { Chart } from "../panels/Chart.jsx";
import { Inspector, inspection } from "../panels/Inspector.jsx";
import { Update } from "../panels/Update.jsx";

/** The one card that a scene has under its board. The episode is part of the board. @param {{panel: Lessons.Shot["panel"]}} props */
export function ScenePanel({ panel }) {
  const facts = inspection();
  if (panel === "update") return <Update />;
  if (panel === "chart") return <Chart />;
  return panel === "inspector" && facts ? <Inspector facts={facts} /> : null;
}
