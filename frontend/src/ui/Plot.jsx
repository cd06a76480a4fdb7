import { useLayoutEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { compact, number } from "../lib/format.js";
import { theme } from "../lib/theme.js";
import { useSize } from "./hooks.js";

/**
 * @typedef {object} Series
 * @property {string} name
 * @property {ArrayLike<number>} x Rising.
 * @property {ArrayLike<number>} y
 * @property {[ArrayLike<number>, ArrayLike<number>]} [band] Its lower and upper edge.
 *
 * @typedef {object} PlotProps
 * @property {Series[]} series
 * @property {string} label What it shows, for a screen reader.
 * @property {string} [xLabel]
 * @property {boolean} [logX]
 * @property {boolean} [logY]
 * @property {number} [knee] A power of ten, beyond which y is logarithmic on both sides of zero.
 * @property {{level: number, label: string} | null} [goal]
 * @property {[number | null, number | null]} [yRange] Null leaves that end to the data.
 * @property {{x: number, label: string}[]} [marks] Moments to point out.
 * @property {boolean} [large]
 */

const DASHES = [[], [7, 4], [2, 4], [10, 3, 2, 3]];
/** The size of the type. uPlot scales only whole numbers by the pixel ratio. @param {PlotProps} props @param {import("../lib/theme.js").Theme} colours */
const typeOf = ({ large }, { bold }) => (bold > 1 ? 16 : large ? 13 : 12);
const fontOf = (/** @type {number} */ size) => `${size}px Inter, sans-serif`;

/** Curves that fill their box. Each has a dash pattern as well as a colour. @param {PlotProps} props */
export function Plot(props) {
  const { series, label, logX, logY, knee, xLabel } = props;
  const box = useRef(/** @type {HTMLDivElement | null} */ (null));
  const plot = useRef(/** @type {uPlot | null} */ (null));
  const latest = useRef(props);
  latest.current = props;
  const { width, height } = useSize(box);
  const colours = theme.value;

  useLayoutEffect(() => {
    if (!box.current || !width) return;
    plot.current = new uPlot(
      { width, height, ...optionsFor(() => latest.current, colours) },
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
      <div ref={box} role="img" aria-label={label} />
      {series.length > 1 && (
        <figcaption>
          {series.map(({ name }, i) => (
            <span key={name}>
              <svg width="22" height="6" aria-hidden="true">
                <path
                  d="M0 3h22"
                  stroke={colours.series[i % 8]}
                  stroke-width="2.5"
                  stroke-dasharray={DASHES[i % 4].join(" ")}
                />
              </svg>
              {name}
            </span>
          ))}
        </figcaption>
      )}
    </figure>
  );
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

/** @param {PlotProps} props @returns {uPlot.AlignedData} */
function dataOf({ series, logX, logY }) {
  // A log axis has no room for 0, and none for rounding noise: both rest on a floor.
  const most = series
    .flatMap(({ y }) => Array.from(y).filter(Number.isFinite))
    .reduce((a, b) => Math.max(a, b), 0);
  const floor = logY ? Math.max(most * 1e-9, 1e-15) : -Infinity;
  const usable = (/** @type {number} */ y) => (Number.isFinite(y) ? Math.max(y, floor) : null);
  const tables = series.map(({ x, y, band }) => {
    const from = logX && x[0] === 0 ? 1 : 0;
    return [
      Array.from(x).slice(from),
      ...[y, ...(band ?? [])].map((column) => Array.from(column, usable).slice(from)),
    ];
  });
  return tables.length ? uPlot.join(/** @type {uPlot.AlignedData[]} */ (tables)) : [[]];
}

/** @param {() => PlotProps} current @param {import("../lib/theme.js").Theme} colours @returns {Omit<uPlot.Options, "width" | "height">} */
function optionsFor(current, colours) {
  const { series, logX, logY, knee, xLabel } = current();
  const type = typeOf(current(), colours);
  const large = type > 12;
  /** @type {uPlot.Series[]} */
  const lines = [{}];
  /** @type {uPlot.Band[]} */
  const bands = [];
  series.forEach(({ band }, i) => {
    const stroke = colours.series[i % 8];
    lines.push({
      stroke,
      width: 2 * colours.bold,
      dash: DASHES[i % 4].map((part) => part * devicePixelRatio),
      points: { show: (plot) => plot.data[0].length < 12, size: 5, fill: stroke },
    });
    if (!band) return;
    lines.push(...band.map(() => ({ stroke: "transparent", points: { show: false } })));
    bands.push({ series: [lines.length - 1, lines.length - 2], fill: `${stroke}30` });
  });
  /** @param {boolean | undefined} log @returns {uPlot.Axis} */
  const axis = (log) => ({
    stroke: colours.soft,
    font: fontOf(type),
    labelFont: fontOf(type),
    ticks: { show: false },
    grid: { stroke: colours.line, width: 1, show: !log },
    values: (_, ticks) =>
      ticks.map((tick) =>
        tick == null || (log && Math.abs(Math.log10(tick) - Math.round(Math.log10(tick))) > 1e-6)
          ? ""
          : compact(tick),
      ),
  });
  /** @type {uPlot.Range.Function} */
  const range = (_, least, most) => {
    const { goal, yRange = [null, null] } = current();
    const levels = [least, most, goal?.level]
      .filter((level) => level != null && Number.isFinite(level) && (!logY || level > 0))
      .map(Number);
    const [low, high] = levels.length ? [Math.min(...levels), Math.max(...levels)] : [logY ? 0.1 : 0, 1];
    if (logY) return [0.8 * 10 ** Math.floor(Math.log10(low)), 10 ** Math.ceil(Math.log10(high) + 0.01)];
    if (knee) {
      const [bottom, top] = [low, high].map((y) => Math.asinh(y / knee));
      const margin = 0.06 * Math.max(top - bottom, 3);
      return [knee * Math.sinh(bottom - margin), knee * Math.sinh(top + 3 * margin)];
    }
    const spread = high - (yRange[0] ?? low);
    const pad =
      (spread > 1e-9 + Math.abs(high) * 1e-6 ? spread : Math.abs(high) > 1e-9 ? Math.abs(high) : 1) * 0.06;
    return [yRange[0] ?? low - pad, yRange[1] ?? high + pad * (goal ? 3 : 1)];
  };
  return {
    series: lines,
    bands,
    legend: { show: false },
    cursor: { show: false },
    padding: [8, 14, 0, 0],
    scales: {
      x: {
        time: false,
        distr: logX ? 3 : 1,
        range: ({ data: [x] }, least, most) => (x.length > 1 ? [least, most] : [x[0] ?? 1, (x[0] ?? 1) + 1]),
      },
      y: { distr: logY ? 3 : knee ? 4 : 1, asinh: knee, range },
    },
    axes: [
      {
        ...axis(logX),
        grid: { show: false },
        size: 2 * type,
        space: large ? 90 : 50,
        gap: 2,
        label: xLabel,
        labelSize: 1.35 * type,
        labelGap: 0,
        incrs: series.every(({ x }) => Array.from(x).every(Number.isInteger)) ? WHOLE_STEPS : undefined,
      },
      {
        ...axis(logY),
        ...(logY || knee
          ? { splits: knee ? signedDecades(knee) : decades, filter: (_, ticks) => ticks }
          : {}),
        size: 4.2 * type,
        space: large ? 50 : 26,
        gap: 2,
      },
    ],
    hooks: { draw: [(plot) => drawGuides(plot, current(), colours)] },
  };
}
/** At most four powers of ten. @type {uPlot.Axis.Splits} */
const decades = (_, __, low, high) => {
  const first = Math.ceil(Math.log10(low));
  const last = Math.round(Math.log10(high));
  const stride = Math.max(1, Math.ceil((last - first) / 3));
  return Array.from(
    { length: Math.floor((last - first) / stride) + 1 },
    (_, i) => 10 ** (last - i * stride),
  ).reverse();
};
/** Zero, and the powers of ten on either side from `first` on. @param {number} first @returns {uPlot.Axis.Splits} */
const signedDecades = (first) => (_, __, low, high) => {
  const sizes = Array.from({ length: 16 }, (_, i) => first * 10 ** i);
  return [...sizes.toReversed().map((size) => -size), 0, ...sizes].filter((y) => low <= y && y <= high);
};
const WHOLE_STEPS = Array.from({ length: 45 }, (_, i) => [1, 2, 5][i % 3] * 10 ** Math.floor(i / 3));

/** The goal and the marks, as dashed lines. @param {uPlot} plot @param {PlotProps} props @param {import("../lib/theme.js").Theme} colours */
function drawGuides(plot, props, colours) {
  const [{ goal, marks = [] }, { soft }] = [props, colours];
  const { ctx: context, bbox } = plot;
  const ratio = devicePixelRatio;
  context.save();
  Object.assign(context, {
    strokeStyle: soft,
    fillStyle: soft,
    lineWidth: ratio,
    textAlign: "left",
    textBaseline: "bottom",
    font: fontOf(typeOf(props, colours) * ratio),
  });
  context.setLineDash([4 * ratio, 4 * ratio]);
  if (goal && Number.isFinite(goal.level)) {
    const y = plot.valToPos(goal.level, "y", true);
    context.stroke(new Path2D(`M${bbox.left} ${y}h${bbox.width}`));
    context.fillText(`${goal.label}: ${number(goal.level)}`, bbox.left + 2 * ratio, y - 2 * ratio);
  }
  for (const mark of marks) {
    const x = plot.valToPos(mark.x, "x", true);
    context.stroke(new Path2D(`M${x} ${bbox.top}v${bbox.height}`));
    context.fillText(mark.label, x + 6 * ratio, bbox.top + 18 * ratio);
  }
  context.restore();
}
