import { Stage, titles } from "../board/Stage.jsx";
import { Caption } from "../lessons/Caption.jsx";
import { card } from "../lessons/card.js";
import { arriving, guided, panel, playing } from "../lessons/player.js";
import { PAGES } from "../pages.js";
import { Chart } from "../panels/Chart.jsx";
import { ChartOrInspector, Inspector, inspection } from "../panels/Inspector.jsx";
import { Transport } from "../panels/Transport.jsx";
import { Update } from "../panels/Update.jsx";
import { frame, unanswered } from "../state/run.js";
import { Bar } from "./Bar.jsx";
import "./present.css";

/** A page as an audience sees it, with the words of the scene if there is one. @param {{page: string}} props */
export function Show({ page }) {
  const words = guided.value ? card.value : null;
  const Page = guided.value && !words ? Awaited : (PAGES[page]?.Page ?? (words ? Slide : Projection));
  return (
    <div class="show" data-page={page} data-guided={guided.value} aria-busy={arriving.value || playing.value}>
      <h1 class="unseen">{words?.lesson || "bellmaze"}</h1>
      {words && <Caption card={words} />}
      <div class="show-page">
        <Page />
      </div>
      <Bar />
    </div>
  );
}

const Awaited = () => <main aria-busy="true" />;
const waiting = () => unanswered.value > 0 || !frame.value || frame.value.hurrying;

/** The board, and the one card that the scene asks for. */
function Slide() {
  const facts = inspection();
  return (
    <main
      class="slide"
      data-panel={panel.value}
      data-boards={titles.value.length}
      aria-busy={waiting() || arriving.value || playing.value}
    >
      <Stage />
      {panel.value === "update" && <Update />}
      {panel.value === "chart" && <Chart />}
      {panel.value === "inspector" && facts && <Inspector facts={facts} />}
    </main>
  );
}

function Projection() {
  return (
    <>
      <main class="projection" aria-busy={waiting()}>
        <Stage />
        <div class="side">
          <Update />
          <ChartOrInspector />
        </div>
      </main>
      <Transport />
    </>
  );
}
