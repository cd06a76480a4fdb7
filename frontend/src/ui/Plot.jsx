import { Download } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { number } from "../lib/format.js";
import { theme } from "../lib/theme.js";
import { Menu } from "./controls.jsx";
import { useSize } from "./hooks.js";
import { marginsOf } from "./plot/guides.js";
import { dataOf, optionsFor } from "./plot/options.js";
import { chartsOnPage, saveChart } from "./plot/saving.js";
import { strokeOf } from "./plot/strokes.js";

/**
 * @typedef {object} Series
 * @property {string} name
 * @property {ArrayLike<number>} x Rising.
 * @property {ArrayLike<number>} y
 * @property {[ArrayLike<number>, ArrayLike<number>]} [band] Its lower and upper edge.
 *
 * @typedef {object} PlotProps
 * @property {Series[]} series
 * @property {string} label What it shows: the title of its picture, and its name for a screen reader.
 * @property {string} [note] The line under that title.
 * @property {string} [xLabel]
 * @property {string} [yLabel]
 * @property {boolean} [logX]
 * @property {boolean} [logY]
 * @property {number} [knee] A power of ten, beyond which y is logarithmic on both sides of zero.
 * @property {{level: number, label: string} | null} [goal]
 * @property {[number | null, number | null]} [yRange] Null leaves that end to the data.
 * @property {{x: number, label: string}[]} [marks] Moments to point out.
 * @property {boolean} [large]
 */

/** Curves that fill their box. Each has a dash pattern as well as a colour. @param {PlotProps} props */
export function Plot(props) {
  const { series, label, logX, logY, knee, xLabel, yLabel } = props;
  const box = useRef(/** @type {HTMLDivElement | null} */ (null));
  const plot = useRef(/** @type {uPlot | null} */ (null));
  const latest = useRef(props);
  latest.current = props;
  const { width, height } = useSize(box);
  const colours = theme.value;
  const type = colours.bold > 1 ? 16 : props.large ? 13 : 12;

  useLayoutEffect(() => {
    chartsOnPage.add(latest);
    return () => chartsOnPage.delete(latest);
  }, []);
  useLayoutEffect(() => {
    if (!box.current || !width) return;
    plot.current = new uPlot(
      { width, height, ...optionsFor(() => latest.current, colours, type) },
      dataOf(props),
      box.current,
    );
    return () => {
      plot.current?.destroy();
      // A hidden box gets no new plot, and data meant for other axes could hang the old one.
      plot.current = null;
    };
  }, [
    width,
    height,
    colours,
    logX,
    logY,
    knee,
    xLabel,
    yLabel,
    JSON.stringify(marginsOf(props, type)),
    series.map(({ name, band }) => name + Boolean(band)).join(),
  ]);
  // Most steps end no episode, and leave the curves as they are.
  const drawn = useRef("");
  useLayoutEffect(() => {
    const { goal, marks, yRange } = props;
    const weigh = (/** @type {ArrayLike<number>} */ column) =>
      Array.from(column).reduce((sum, y, i) => sum + (Number.isFinite(y) ? y * (i + 1) : i), 0);
    const print = JSON.stringify([
      label,
      goal,
      marks,
      yRange,
      series.map(({ x, y, band = [] }) => [x.length, ...[x, y, ...band].map(weigh)]),
    ]);
    if (print === drawn.current) return;
    drawn.current = print;
    plot.current?.setData(dataOf(props));
    box.current?.setAttribute("aria-label", inWords(props));
  }, [series, label]);

  return (
    <figure class="plot">
      <div>
        <div ref={box} role="img" aria-label={label} />
        <Menu class="icon save-chart" name="Save this chart" label={<Download size={15} />}>
          <ChartFormats chart={latest} class="item" />
        </Menu>
      </div>
      {series.length > 1 && (
        <figcaption>
          {series.map(({ name }, i) => (
            <span key={name}>
              <CurveKey index={i} />
              {name}
            </span>
          ))}
        </figcaption>
      )}
    </figure>
  );
}

/** A sample of a curve, for a legend. @param {{index: number}} props */
export function CurveKey({ index }) {
  const { stroke, dash } = strokeOf(index, theme.value);
  return (
    <svg class="curve-key" width="28" height="6" aria-hidden="true">
      <path d="M0 3h28" stroke={stroke} stroke-width="2.5" stroke-dasharray={dash.join(" ")} />
    </svg>
  );
}

/** The buttons that save a chart. @param {{chart: {current: PlotProps}, class?: string}} props */
export function ChartFormats({ chart, class: kind }) {
  return /** @type {const} */ (["png", "svg"]).map((format) => (
    <button key={format} type="button" class={kind} onClick={() => saveChart(chart.current, format)}>
      Chart as {format.toUpperCase()}
    </button>
  ));
}

/** The first, middle and last point of each curve, and the goal. @param {PlotProps} props */
function inWords({ label, series, goal }) {
  const curves = series
    .filter(({ x }) => x.length)
    .map(({ name, x, y }) => {
      const points = [...new Set([0, x.length >> 1, x.length - 1])];
      return `${name}: ${points.map((i) => `${number(y[i])} at ${number(x[i])}`).join(", ")}`;
    });
  return [label, ...curves, ...(goal ? [`${goal.label}: ${number(goal.level)}`] : [])].join(". ");
}
