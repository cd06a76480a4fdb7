// The value that an update read in a state, where the board already shows a newer one.

import { cellNumber, number } from "../lib/format.js";
import { mix, termColour } from "./colours.js";

/** @typedef {import("./picture.js").Picture} Picture */

/**
 * The marked states whose number is no longer the one in the equation, each with the equation's number.
 * @param {Picture} picture
 */
export function earlierValues({ board, tables, scale, numbers }) {
  if (!board || !tables?.ofValues || !scale || !numbers) return [];
  const inCell = (/** @type {number} */ x) => cellNumber(x, Math.max(-scale.low, scale.high));
  return board.explanation.marks.flatMap(({ slot, colour, value }) => {
    const now = tables.shown[slot];
    if (value == null || Number.isNaN(now) || inCell(Math.fround(value)) === inCell(now)) return [];
    return [{ slot, colour, text: number(value) }];
  });
}

/**
 * A number in a pill, in the colour of its term.
 * @param {import("./pens.js").Pen} pen @param {string} text @param {number} x @param {number} y
 * @param {number} size Of the type. @param {string} colour @param {import("../lib/theme.js").Theme} theme
 */
export function drawPill(pen, text, x, y, size, colour, theme) {
  const ink = termColour(theme, colour);
  const width = size * (0.9 + 0.56 * text.length);
  const height = size * 1.4;
  pen.box(x - width / 2, y - height / 2, width, height, height / 2, {
    fill: mix(theme.card, ink, 0.14),
    stroke: ink,
    width: 1.25,
  });
  pen.text(text, x, y, { size, fill: ink, weight: 700 });
}
