// A chart as a picture for a slide or a report. uPlot places it as on the screen, and a pen draws it as PNG or SVG.
import uPlot from "uplot";
import { download } from "../../lib/download.js";
import { PRINT } from "../../lib/theme.js";
import { canvasPen, svgPen, widthOf } from "../pens.js";
import { areaOf, drawGuides } from "./guides.js";
import { dataOf, FEW_POINTS, optionsFor, tickLabel } from "./options.js";
import { strokeOf } from "./strokes.js";

/** @typedef {import("../Plot.jsx").PlotProps} PlotProps */
/** @typedef {import("../pens.js").Pen} Pen */

const [WIDTH, HEIGHT] = [960, 580]; // without the legend
const MARGIN = 20;
const HEADING = 72;
const TYPE = 15;
const [KEY, ROW] = [40, 24]; // the legend's sample of a curve, and the height of its rows
const WORDS = { size: TYPE, fill: PRINT.ink, weight: 400 };

/** The charts that are on the page now, for Share to offer. @type {Set<{current: PlotProps}>} */
export const chartsOnPage = new Set();

/** @param {PlotProps} props @param {"png" | "svg"} format */
export async function saveChart(props, format) {
  const legend = legendOf(props.series);
  const height = HEIGHT + Math.max(0, ...legend.map(({ row }) => row + 1)) * ROW + MARGIN;
  const { plot, ticks } = await layOut(props);
  /** @param {Pen} pen */
  function draw(pen) {
    pen.box(0, 0, WIDTH, height, 0, { fill: PRINT.card });
    drawHeading(pen, props);
    drawAxes(pen, plot, ticks, props);
    drawCurves(pen, plot, props);
    drawGuides(pen, plot, props, TYPE, PRINT.soft);
    legend.forEach(({ name, x, row }, i) => {
      const y = HEIGHT + (row + 0.5) * ROW;
      pen.shapes([[x, y, x + KEY - 8, y]], curvePaint(i));
      pen.text(name, x + KEY, y, { ...WORDS, align: "left" });
    });
    plot.destroy();
  }
  if (format === "svg") {
    const pen = svgPen(WIDTH, height);
    draw(pen);
    return download(pen.source(), props.label, ".svg", "image/svg+xml");
  }
  const canvas = document.createElement("canvas");
  draw(canvasPen(canvas, WIDTH, height, 2));
  canvas.toBlob((blob) => blob && download(blob, props.label, ".png", "image/png"));
}

/** A plot that is never shown, with the ticks that it chose for x and y. @param {PlotProps} props */
async function layOut(props) {
  const options = optionsFor(() => props, PRINT, TYPE, { top: HEADING, side: MARGIN });
  /** @type {number[][]} */
  const ticks = [[], []];
  const axes = options.axes?.map((axis, i) => ({
    ...axis,
    /** @param {uPlot} _ @param {number[]} chosen */
    values(_, chosen) {
      ticks[i] = chosen.filter((tick) => tick != null);
      return [];
    },
  }));
  /** @type {uPlot} */
  const plot = await new Promise((resolve) => {
    const size = { width: WIDTH, height: HEIGHT - 10 };
    new uPlot({ ...options, ...size, axes, hooks: { ready: [resolve] } }, dataOf(props));
  });
  return { plot, ticks };
}

/** `text`, cut short if it is wider than `room`. @param {string} text @param {number} room @param {{size: number, weight: number}} type */
function fitted(text, room, { size, weight }) {
  const letters = [...text];
  let shown = text;
  while (widthOf(shown, size, weight) > room && letters.pop()) shown = `${letters.join("")}…`;
  return shown;
}

/** Each curve's name, in as many rows as they need. @param {PlotProps["series"]} series */
function legendOf(series) {
  const left = 4 * MARGIN;
  let [x, row] = [left, 0];
  return series.map((curve) => {
    const name = fitted(curve.name, WIDTH - MARGIN - left - KEY, WORDS);
    const width = KEY + widthOf(name, TYPE, WORDS.weight);
    if (x > left && x + width > WIDTH - MARGIN) [x, row] = [left, row + 1];
    const entry = { name, x, row };
    x += width + MARGIN;
    return entry;
  });
}

/** @param {Pen} pen @param {PlotProps} props */
function drawHeading(pen, { label, note }) {
  const title = { ...WORDS, size: 20, weight: 650 };
  const room = WIDTH - 2 * MARGIN;
  pen.text(fitted(label, room, title), MARGIN, 30, { ...title, align: "left" });
  if (note) pen.text(fitted(note, room, WORDS), MARGIN, 55, { ...WORDS, fill: PRINT.soft, align: "left" });
}

/** @param {Pen} pen @param {uPlot} plot @param {number[][]} ticks @param {PlotProps} props */
function drawAxes(pen, plot, [across, up], { xLabel, yLabel, logX, logY }) {
  const { left, top, right, bottom, height } = areaOf(plot);
  const type = { ...WORDS, fill: PRINT.soft };
  for (const tick of up) {
    const y = top + plot.valToPos(tick, "y");
    pen.shapes([[left, y, right, y]], { stroke: PRINT.line });
    pen.text(tickLabel(tick, logY), left - 6, y, { ...type, align: "right" });
  }
  pen.shapes([[left, top, left, bottom, right, bottom]], { stroke: PRINT.soft });
  for (const tick of across.filter((tick) => tickLabel(tick, logX))) {
    const x = left + plot.valToPos(tick, "x");
    pen.shapes([[x, bottom, x, bottom + 4]], { stroke: PRINT.soft });
    pen.text(tickLabel(tick, logX), x, bottom + TYPE, type);
  }
  if (xLabel) pen.text(xLabel, (left + right) / 2, bottom + 2.4 * TYPE, WORDS);
  if (yLabel)
    pen.text(fitted(yLabel, height, WORDS), MARGIN + 4, (top + bottom) / 2, { ...WORDS, upward: true });
}

/** @param {number} index @returns {import("../pens.js").Paint} */
const curvePaint = (index) => ({ ...strokeOf(index, PRINT), width: 2, cap: "butt" });

/** The unbroken stretches of a curve, where a null breaks it. @template T @param {(T | null)[]} points */
function stretchesOf(points) {
  /** @type {T[][]} */
  const stretches = [[]];
  for (const point of points) {
    if (point) stretches[stretches.length - 1].push(point);
    else stretches.push([]);
  }
  return stretches.filter((stretch) => stretch.length);
}

/** @param {Pen} pen @param {uPlot} plot @param {PlotProps} props */
function drawCurves(pen, plot, { series }) {
  const { left, top, width, height } = areaOf(plot);
  const [xs, ...columns] = plot.data.map((column) => Array.from(column));
  /**
   * For each x, its place and those of the columns' values. A curve passes over the points that only others have.
   * @param {(number | null | undefined)[][]} own
   */
  const placed = (own) =>
    stretchesOf(
      [...xs.keys()]
        .filter((i) => own[0][i] !== undefined)
        .map((i) =>
          own.some((column) => column[i] == null)
            ? null
            : [
                left + plot.valToPos(Number(xs[i]), "x"),
                ...own.map((column) => top + plot.valToPos(Number(column[i]), "y")),
              ],
        ),
    );
  const curves = series.map(({ band }) => ({
    line: placed(columns.splice(0, 1)),
    band: band ? placed(columns.splice(0, 2)) : [],
  }));
  pen.within(left, top, width, height, () => {
    curves.forEach(({ band }, i) => {
      const outlines = band.map((stretch) => [
        ...stretch.flatMap((point) => point.slice(0, 2)),
        ...stretch.toReversed().flatMap(([x, , high]) => [x, high]),
      ]);
      pen.shapes(outlines, { fill: curvePaint(i).stroke, alpha: 0.19 });
    });
    curves.forEach(({ line }, i) => {
      pen.shapes(
        line.map((stretch) => stretch.flat()),
        curvePaint(i),
      );
    });
  });
  if (xs.length >= FEW_POINTS) return;
  curves.forEach(({ line }, i) => {
    for (const [x, y] of line.flat())
      if (top <= y && y <= top + height) pen.disc(x, y, 3, { fill: curvePaint(i).stroke });
  });
}
