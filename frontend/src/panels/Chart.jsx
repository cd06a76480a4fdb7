import { titles } from "../board/Stage.jsx";
import { floats } from "../connection/line.js";
import { algorithm } from "../state/catalog.js";
import { board, described, frame, look, methods, view } from "../state/run.js";
import { Tabs } from "../ui/controls.jsx";
import { count } from "../ui/format.js";
import { Plot } from "../ui/Plot.jsx";

const LONG = 2000; // beyond this, a log axis keeps the early learning in view

export function Chart() {
  const { unit, predicts } = described.value;
  const planner = unit === "sweep";
  const wanted = view.value.chart;
  const chart = planner && wanted === "lengths" ? "returns" : wanted;
  const judged = chart === "error" || chart === "value";
  const title = {
    returns: planner ? "Largest change per sweep" : "Return per episode",
    lengths: "Episode length",
    error: "RMS error",
    value: "Its policy's exact value",
  }[chart];
  /** @type {[Wire.View["chart"], string][]} */
  const own = planner
    ? [["returns", "Change"]]
    : [
        ["returns", "Return"],
        ["lengths", "Length"],
      ];
  // Episodes and sweeps do not share an axis, but steps do.
  const series = (frame.value?.boards ?? [])
    .map(({ curve }, index) => ({ name: titles.value[index], x: floats(curve.x), y: floats(curve.y) }))
    .map((each, index) =>
      judged || algorithm(methods.value[index]?.algorithm).unit === unit ? each : { ...each, x: [], y: [] },
    );
  const last = Math.max(0, ...series.map(({ x }) => x[x.length - 1] ?? 0));
  const level = board.value?.curve.goal;
  const cuts = board.value?.walker?.cuts;
  return (
    <section class="card chart" aria-label="Progress">
      <header>
        <h2 class="grow">{title}</h2>
        <Tabs
          label="Chart"
          tabs={[...own, ["error", "Error"], ["value", "Policy"]]}
          current={chart}
          choose={(chart) => look({ chart })}
        />
      </header>
      {last > 0 ? (
        <Plot
          label={title}
          series={series}
          xLabel={judged ? "step" : unit}
          logX={last > LONG}
          logY={!judged && planner}
          yRange={[chart === "error" || chart === "lengths" ? 0 : null, null]}
          goal={level == null ? null : { level, label: predicts && !judged ? "expected" : "optimal policy" }}
        />
      ) : (
        <p class="empty">The curve begins after the first {judged ? "step" : unit}.</p>
      )}
      {chart === "error" && <small class="aside">{board.value?.yardstick}</small>}
      {!judged && cuts ? <small class="aside">{count(cuts)} cut at the step limit</small> : null}
    </section>
  );
}
