import { titles } from "../../board/shown.js";
import { algorithm } from "../../experiment/catalog.js";
import { board, described, look, methods, readable, view } from "../../experiment/store.js";
import { world, title as worldTitle } from "../../experiment/world.js";
import { floats } from "../../lib/binary.js";
import { count, margin } from "../../lib/format.js";
import { Tabs } from "../../ui/controls.jsx";
import { Plot } from "../../ui/Plot.jsx";
import { inFog } from "../editor/index.js";

const LONG = 2000; // beyond this, a log axis keeps the early learning in view

const ROUGH = 100; // episodes that are shown one by one
const OUTSET = 12; // episodes

/** A running mean whose window widens from one point to twenty. @param {Float32Array} y */
function smoothed(y) {
  return y.map((_, i) => {
    const window = y.subarray(i - Math.min(i >> 2, 19), i + 1);
    return window.reduce((sum, value) => sum + value) / window.length;
  });
}

/**
 * The first few episodes are often so bad that they would flatten all the rest, so they may run off the chart.
 * @param {import("../../ui/Plot.jsx").Series[]} series @param {boolean} lengths
 * @returns {[number | null, number | null]}
 */
function withoutOutset(series, lengths) {
  const later = series.flatMap(({ y }) => Array.from(y).slice(OUTSET));
  const least = Math.min(...later);
  const most = Math.max(...later);
  if (!(least < most)) return [null, null];
  return lengths ? [0, most * 1.2] : [least - (most - least) * 0.2, null];
}

/**
 * On a large maze, even later episodes are a hundred times as bad as the goal. Then the axis counts in powers of ten.
 * @param {import("../../ui/Plot.jsx").Series[]} series @param {number} skipped Points that may run off the chart. @param {number} goal
 * @returns {number | undefined} The size up to which the axis stays linear.
 */
function kneeOf(series, skipped, goal) {
  const size = Math.max(Math.abs(goal), 20);
  const dwarfs = (/** @type {number} */ y, /** @type {number} */ i) =>
    i >= skipped && Math.abs(y) > 20 * size;
  const flattened = series.some(({ y }) => Array.prototype.some.call(y, dwarfs));
  return flattened ? 10 ** Math.floor(Math.log10(size)) : undefined;
}

/** Says whose values they are, where that is not plain, and if any are sampled. @param {{blind: boolean, predicts: boolean}} props */
function ValueNote({ blind, predicts }) {
  const margins = (readable.value?.boards ?? []).flatMap(({ curve }) => curve.sampling?.margin ?? []);
  const widest = Math.max(...margins);
  const precision = Number.isFinite(widest) ? `within ${margin({ margin: widest })}` : "from cut episodes";
  if (!blind && !predicts && !margins.length) return null;
  return (
    <small class="aside">
      {predicts && "For a predictor, of acting greedily on its estimates and not of π. "}
      {blind && "On what the agent observes. "}
      {margins.length > 0 && `Sampled, ${precision}.`}
    </small>
  );
}

export function Chart() {
  const { unit, predicts } = described.value;
  const planner = unit === "sweep";
  const wanted = view.value.chart;
  const chart = planner && wanted === "lengths" ? "returns" : wanted;
  const judged = chart === "error" || chart === "value";
  const title = {
    returns: planner ? "Largest change per sweep" : "Total reward per episode",
    lengths: "Episode length",
    error: "RMS error by step",
    value: "Value by step",
  }[chart];
  /** @type {[Wire.View["chart"], string][]} */
  const own = planner
    ? [["returns", "Change"]]
    : [
        ["returns", "Total"],
        ["lengths", "Length"],
      ];
  const noisy = !judged && !planner && (board.value?.rounds ?? 0) > ROUGH;
  const plain = chart === "returns" && !planner ? "Total reward" : title;
  const heading = noisy ? `Mean ${chart === "returns" ? "total reward" : "length"}` : plain;
  // Episodes and sweeps do not share an axis, but steps do.
  const series = (readable.value?.boards ?? [])
    .map(({ curve }, index) => ({ name: titles.value[index], x: floats(curve.x), y: floats(curve.y) }))
    .map((each) => (noisy ? { ...each, y: smoothed(each.y) } : each))
    .map((each, index) =>
      judged || algorithm(methods.value[index]?.algorithm).unit === unit ? each : { ...each, x: [], y: [] },
    );
  const last = Math.max(0, ...series.map(({ x }) => x[x.length - 1] ?? 0));
  const level = board.value?.curve.goal;
  const knee = judged || planner ? undefined : kneeOf(series, noisy ? OUTSET : 0, level ?? 0);
  const blind = inFog(world.value.fields);
  const cuts = board.value?.walker?.cuts;
  return (
    <section class="card chart" aria-label="Progress">
      <header>
        <h2 class="grow" title={noisy ? "A running mean" : undefined}>
          {heading}
        </h2>
        <Tabs
          label="Chart"
          tabs={[...own, ["error", "Error"], ["value", "Value"]]}
          current={chart}
          choose={(chart) => look({ chart })}
        />
      </header>
      {last > 0 ? (
        <Plot
          label={title}
          note={[worldTitle.value, ...(noisy ? ["running mean"] : [])].join(", ")}
          xLabel={judged ? "step" : unit}
          yLabel={
            {
              returns: planner ? "change" : "total reward",
              lengths: "steps",
              error: "RMS error",
              value: "value",
            }[chart]
          }
          series={series}
          logX={last > LONG}
          logY={!judged && planner}
          knee={knee}
          yRange={
            knee
              ? undefined
              : noisy
                ? withoutOutset(series, chart === "lengths")
                : [chart === "error" || chart === "lengths" ? 0 : null, null]
          }
          goal={
            level == null
              ? null
              : {
                  level,
                  label: predicts && !judged ? "expected" : blind ? "optimal, seeing all" : "optimal policy",
                }
          }
        />
      ) : (
        <p class="empty">The curve begins after the first {judged ? "step" : unit}.</p>
      )}
      {chart === "error" && <small class="aside">{board.value?.yardstick}</small>}
      {chart === "value" && (
        <ValueNote
          blind={blind}
          predicts={methods.value.some((method) => algorithm(method.algorithm).predicts)}
        />
      )}
      {!judged && cuts ? <small class="aside">{count(cuts)} cut at the step limit</small> : null}
    </section>
  );
}
