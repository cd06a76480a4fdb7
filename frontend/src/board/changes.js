// A step, a stroke or even a million steps change the look of some cells, and only those need painting again.
import { isCrowded } from "./maze.js";

/** @typedef {import("./picture.js").Picture} Picture */
/** @typedef {import("./geometry.js").Grid} Grid */

/** All that every cell's look depends on. @param {Picture} picture @param {Grid} grid */
function common({ tables, scale, numbers, arrows }, { maze, left, top, cell, width, height }) {
  const present = [tables?.q, tables?.mistakes, tables?.guessed].map(Boolean);
  const { wind, gusts } = maze.fields;
  const heat = [scale?.low, scale?.high, scale?.kind, tables?.actions, present, numbers, arrows];
  const place = [maze.width, maze.height, left, top, cell, width, height];
  return JSON.stringify([heat, maze.palette, wind, gusts, place]);
}

/**
 * A test of whether a slot looks different in the two pictures. There is none if all of them may.
 * @param {Picture} old @param {Grid} oldGrid @param {Picture} next @param {Grid} grid
 * @returns {((slot: number) => boolean) | undefined}
 */
export function changesBetween(old, oldGrid, next, grid) {
  if (old.theme !== next.theme || common(old, oldGrid) !== common(next, grid)) return undefined;
  const was = old.tables;
  const is = next.tables;
  const oldCells = oldGrid.maze.cells;
  const cells = grid.maze.cells;
  if (!was || !is || !next.scale) return (slot) => oldCells[slot] !== cells[slot];
  const seen = isCrowded(next, grid) ? Number : next.scale.shade;
  const actions = is.actions.length;
  return (slot) =>
    oldCells[slot] !== cells[slot] ||
    !Object.is(seen(was.shown[slot]), seen(is.shown[slot])) ||
    differ(was.policy, is.policy, slot, actions) ||
    differ(was.mistakes, is.mistakes, slot, actions) ||
    differ(was.guessed, is.guessed, slot, 1) ||
    differ(was.q, is.q, slot, actions);
}

/** @param {ArrayLike<number> | null} a @param {typeof a} b @param {number} row @param {number} length */
function differ(a, b, row, length) {
  for (let i = row * length; a && b && i < (row + 1) * length; i++) if (!Object.is(a[i], b[i])) return true;
  return false;
}
