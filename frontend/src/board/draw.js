// A whole board in one call, for thumbnails and exports.

import { compact } from "../lib/format.js";
import { Grid } from "./geometry.js";
import { drawGraph } from "./graph/draw.js";
import { Web } from "./graph/web.js";
import { drawMaze } from "./maze.js";
import { drawOverlay } from "./overlay.js";

/** @param {import("../ui/pens.js").Pen} pen @param {import("./picture.js").Picture} picture @param {number} width @param {number} height */
export function drawWhole(pen, picture, width, height) {
  if (picture.world.kind === "graph") return drawGraph(pen, picture, new Web(picture.world, width, height));
  const grid = new Grid(picture.world, width, height);
  drawMaze(pen, picture, grid);
  drawOverlay(pen, picture, grid);
}

/**
 * The colour scale with its ends, right-aligned at `right`.
 * @param {import("../ui/pens.js").Pen} pen @param {import("./picture.js").Picture} picture @param {number} right @param {number} y
 */
export function drawLegend(pen, { scale, theme, legend }, right, y) {
  if (!scale || scale.kind === "category") return;
  const [low, high] = [compact(scale.low), compact(scale.high)];
  const type = { size: 12, fill: theme.soft, weight: 500 };
  const end = right - 7.5 * high.length - 6;
  const bar = 96;
  const pieces = 32;
  for (let i = 0; i < pieces; i++) {
    const fill = scale.shades[scale.shade(scale.low + ((scale.high - scale.low) * i) / (pieces - 1))];
    pen.box(end - bar + (i * bar) / pieces, y - 5, bar / pieces + 0.5, 10, 0, { fill });
  }
  pen.box(end - bar, y - 5, bar + 0.5, 10, 2, { stroke: theme.line });
  pen.text(high, end + 6, y, { ...type, align: "left" });
  pen.text(`${legend}   ${low}`, end - bar - 6, y, { ...type, align: "right" });
}
