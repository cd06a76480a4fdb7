// A chart's data, scales and axes, as uPlot wants them.
import uPlot from "uplot";
import { compact } from "../../lib/format.js";
import { resumedPen } from "../pens.js";
import { drawGuides, marginsOf } from "./guides.js";
import { strokeOf } from "./strokes.js";

/** @typedef {import("../Plot.jsx").PlotProps} PlotProps */

export const FEW_POINTS = 12; // below which each is marked

/** A log axis names only its powers of ten. @param {number | null} tick @param {boolean} [log] */
export const tickLabel = (tick, log) =>
  tick == null || (log && Math.abs(Math.log10(tick) - Math.round(Math.log10(tick))) > 1e-6)
    ? ""
    : compact(tick);

/** @param {PlotProps} props @returns {uPlot.AlignedData} */
export function dataOf({ series, logX, logY }) {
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

/**
 * @param {() => PlotProps} current @param {import("../../lib/theme.js").Theme} colours
 * @param {number} type Its size. uPlot scales only whole numbers by the pixel ratio.
 * @param {{top: number, side: number}} [spare] Room to leave empty around the chart.
 * @returns {Omit<uPlot.Options, "width" | "height">}
 */
export function optionsFor(current, colours, type, spare = { top: 0, side: 0 }) {
  const { series, logX, logY, knee, xLabel, yLabel } = current();
  const font = `${type}px Inter, sans-serif`;
  const large = type > 12;
  /** @type {uPlot.Series[]} */
  const lines = [{}];
  /** @type {uPlot.Band[]} */
  const bands = [];
  series.forEach(({ band }, i) => {
    const { stroke, dash } = strokeOf(i, colours);
    lines.push({
      stroke,
      width: 2 * colours.bold,
      dash: dash.map((part) => part * devicePixelRatio),
      points: { show: (plot) => plot.data[0].length < FEW_POINTS, size: 5, fill: stroke },
    });
    if (!band) return;
    lines.push(...band.map(() => ({ stroke: "transparent", points: { show: false } })));
    bands.push({ series: [lines.length - 1, lines.length - 2], fill: `${stroke}30` });
  });
  /** @param {boolean | undefined} log @returns {uPlot.Axis} */
  const axis = (log) => ({
    stroke: colours.soft,
    font,
    labelFont: font,
    labelSize: 1.35 * type,
    labelGap: 0,
    ticks: { show: false },
    grid: { stroke: colours.line, width: 1, show: !log },
    values: (_, ticks) => ticks.map((tick) => tickLabel(tick, log)),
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
      return [knee * Math.sinh(bottom - margin), knee * Math.sinh(top + margin)];
    }
    const spread = high - (yRange[0] ?? low);
    const pad =
      (spread > 1e-9 + Math.abs(high) * 1e-6 ? spread : Math.abs(high) > 1e-9 ? Math.abs(high) : 1) * 0.06;
    return [yRange[0] ?? low - pad, yRange[1] ?? high + pad];
  };
  return {
    series: lines,
    bands,
    legend: { show: false },
    cursor: { show: false },
    padding: [
      () => spare.top + marginsOf(current(), type).top,
      () => spare.side + marginsOf(current(), type).right,
      0,
      spare.side,
    ],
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
        size: 1.5 * type,
        // A narrow chart sets its numbers closer, so that it still has several.
        space: (_plot, _axis, _least, _most, width) =>
          Math.max(3.2 * type, Math.min(large ? 90 : 50, width / 5)),
        gap: 5,
        label: xLabel,
        incrs: series.every(({ x }) => Array.from(x).every(Number.isInteger)) ? WHOLE_STEPS : undefined,
      },
      {
        ...axis(logY),
        ...(logY || knee
          ? { splits: knee ? signedDecades(knee) : decades, filter: (_, ticks) => ticks }
          : {}),
        size: 3.7 * type,
        label: yLabel,
        space: large ? 50 : 26,
        gap: 2,
      },
    ],
    hooks: {
      draw: [
        (plot) => {
          plot.ctx.save();
          drawGuides(resumedPen(plot.ctx), plot, current(), type, colours.soft);
          plot.ctx.restore();
        },
      ],
    },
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
