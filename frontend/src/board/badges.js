// A term's number, on a state that shows another one.

import { cellNumber, number } from "../lib/format.js";
import { mix, termColour } from "./colours.js";
import { GLYPHS } from "./geometry.js";
import { around, overlap, textWidth, within } from "./ink.js";

/** @typedef {import("./picture.js").Picture} Picture */
/** @typedef {import("./ink.js").Area} Area */
/** @typedef {{mark: Wire.Mark, wordings: string[]}} Badge Its wordings go from the fullest to the shortest. */

const SMALLEST_TYPE = 7; // px
// In cell sizes from a cell's middle: the rows above and below its number, and places along a row.
const ROWS = [-0.215, 0.215, -0.19, 0.19];
const SHIFTS = [0, -0.06, 0.06, -0.12, 0.12, -0.18, 0.18];

/**
 * A badge for each marked state that does not show its term's number.
 * @param {Picture} picture
 * @returns {Badge[]}
 */
export function badgesOf({ world, board, tables, scale, numbers, racing }) {
  if (!board || !tables?.ofValues || !scale || !numbers || racing) return [];
  const inCell = (/** @type {number} */ x) => cellNumber(x, Math.max(-scale.low, scale.high));
  const wedges = world.kind === "maze" ? tables.q : null;
  return board.explanation.marks.flatMap((mark) => {
    const { slot, value, action, note } = mark;
    const shown =
      wedges && action
        ? wedges[slot * tables.actions.length + tables.actions.indexOf(action)]
        : tables.shown[slot];
    if (value == null || Number.isNaN(shown) || inCell(Math.fround(value)) === inCell(shown)) return [];
    const arrow = action && ((world.kind === "maze" && GLYPHS[action]) || action);
    const text = asWritten(value, mark.colour, board.explanation.numbers);
    const wordings = [
      [arrow, note, text],
      [arrow, text],
      [arrow, inCell(value)],
    ].map((words) => words.filter(Boolean).join(" "));
    return [{ mark, wordings }];
  });
}

/**
 * A value with the digits that the equation gives it, which may be more than usual.
 * @param {number} value @param {string} colour @param {Wire.Term[]} terms
 */
function asWritten(value, colour, terms) {
  const texts = terms.filter((term) => term.colour === colour).map(({ text }) => text.replace(/[()]/g, ""));
  return (
    texts.find((text) => Math.abs(Number(text.replaceAll("−", "-")) / value - 1) < 0.005) ?? number(value)
  );
}

/**
 * The fullest wording and the largest type that fit in a cell, clear of the areas that are `taken`.
 * @param {string[]} wordings @param {{x: number, y: number}} centre @param {number} size Of the cell.
 * @param {Area[]} taken
 */
export function placeBadge(wordings, centre, size, taken) {
  const usual = Math.min(Math.max(8, size * 0.125), 20);
  const types = [usual, Math.max(SMALLEST_TYPE, usual * 0.85)];
  const spots = ROWS.flatMap((row) =>
    SHIFTS.map((shift) => ({ x: centre.x + shift * size, y: centre.y + row * size })),
  );
  return firstFit(wordings, types, spots, around(centre.x, centre.y, size * 0.91, size), taken);
}

/**
 * The first wording, size of type and spot at which a pill is within `bounds` and clear of what is `taken`.
 * @param {string[]} wordings @param {number[]} types @param {{x: number, y: number}[]} spots
 * @param {Area} bounds @param {Area[]} taken
 */
export function firstFit(wordings, types, spots, bounds, taken) {
  for (const text of wordings)
    for (const type of types)
      for (const { x, y } of spots) {
        const area = pillArea(text, x, y, type);
        if (within(area, bounds) && !taken.some((other) => overlap(area, other)))
          return { text, x, y, type, area };
      }
  return null;
}

/** @param {string} text @param {number} x @param {number} y @param {number} size Of the type. */
const pillArea = (text, x, y, size) => around(x, y, textWidth(text, size) + size * 0.7, size * 1.3);

/**
 * A number in a pill, in the colour of its term.
 * @param {import("../ui/pens.js").Pen} pen @param {string} text @param {number} x @param {number} y
 * @param {number} size Of the type. @param {string} colour @param {import("../lib/theme.js").Theme} theme
 */
export function drawPill(pen, text, x, y, size, colour, theme) {
  const ink = termColour(theme, colour);
  const { left, top, right, bottom } = pillArea(text, x, y, size);
  pen.box(left, top, right - left, bottom - top, (bottom - top) / 2, {
    fill: mix(theme.card, ink, 0.14),
    stroke: ink,
    width: Math.min(size / 10, 1.25),
  });
  pen.text(text, x, y, { size, fill: ink, weight: 700 });
}
