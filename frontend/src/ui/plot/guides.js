// The goal and the marks of a chart. Their labels stand outside the curves' area, so no curve can cross one.
import { number } from "../../lib/format.js";
import { widthOf } from "../pens.js";

/** @typedef {import("../Plot.jsx").PlotProps} PlotProps */

const GAP = 6;
const LEADING = 1.15;
const WEIGHT = 400;

/** The goal's name, broken into short lines, and its level. @param {NonNullable<PlotProps["goal"]>} goal */
const linesOf = ({ label, level }) => [...(label.match(/\S.{0,10}(?=\s|$)|\S+/g) ?? []), number(level)];

/** @param {PlotProps} props */
const goalOf = ({ goal }) => (goal && Number.isFinite(goal.level) ? goal : null);

/** The room that the labels need above the curves and to their right. @param {PlotProps} props @param {number} size Of the type. */
export function marginsOf(props, size) {
  const goal = goalOf(props);
  const widths = goal ? linesOf(goal).map((line) => widthOf(line, size, WEIGHT)) : [];
  return {
    top: props.marks?.length ? size + 2 * GAP : 8,
    right: Math.ceil(Math.max(1.2 * size, ...widths.map((width) => width + GAP + 2))),
  };
}

/** Where the curves are drawn, in CSS pixels. @param {import("uplot")} plot */
export function areaOf({ bbox }) {
  const [left, top, width, height] = [bbox.left, bbox.top, bbox.width, bbox.height].map(
    (pixels) => pixels / devicePixelRatio,
  );
  return { left, top, width, height, right: left + width, bottom: top + height };
}

/**
 * @param {import("../pens.js").Pen} pen @param {import("uplot")} plot @param {PlotProps} props
 * @param {number} size Of the type. @param {string} colour
 */
export function drawGuides(pen, plot, props, size, colour) {
  const { left, top, right, bottom } = areaOf(plot);
  const dashed = { stroke: colour, dash: [3, 5] };
  const type = { size, fill: colour, weight: WEIGHT };
  const goal = goalOf(props);
  const y = goal ? top + plot.valToPos(goal.level, "y") : Number.NaN;
  if (goal && top <= y && y <= bottom) {
    pen.shapes([[left, y, right, y]], dashed);
    const lines = linesOf(goal);
    const height = lines.length * LEADING * size;
    const from = Math.max(0, Math.min(y - height / 2, bottom - height));
    lines.forEach((line, i) => {
      pen.text(line, right + GAP, from + (i + 0.5) * LEADING * size, { ...type, align: "left" });
    });
  }
  let taken = 0; // A label that would run into the one before is left out.
  for (const mark of props.marks ?? []) {
    const x = left + plot.valToPos(mark.x, "x");
    if (!(left <= x && x <= right)) continue;
    pen.shapes([[x, top, x, bottom]], dashed);
    const width = widthOf(mark.label, size, WEIGHT);
    const start = Math.max(left, Math.min(x - width / 2, right - width));
    if (start < taken) continue;
    pen.text(mark.label, start, top - GAP - size / 2, { ...type, align: "left" });
    taken = start + width + GAP;
  }
}
