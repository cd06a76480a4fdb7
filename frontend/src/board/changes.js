// One step or one stroke changes a few cells, and only those need painting again.

/** @typedef {import("./picture.js").Picture} Picture */
/** @typedef {import("./geometry.js").Grid} Grid */
/** @typedef {{x: number, y: number, width: number, height: number}} Area */

/** All that every cell's look depends on. @param {Picture} picture @param {Grid} grid */
function common({ tables, scale, numbers, arrows }, { maze, left, top, cell, width, height }) {
  const present = [tables?.q, tables?.mistakes, tables?.guessed].map(Boolean);
  const { wind, gusts } = maze.fields;
  const heat = [scale?.low, scale?.high, scale?.kind, tables?.actions, present, numbers, arrows];
  return JSON.stringify([
    heat,
    maze.palette,
    wind,
    gusts,
    maze.width,
    maze.height,
    left,
    top,
    cell,
    width,
    height,
  ]);
}

/**
 * The part of the canvas in which two pictures differ, in whole pixels. Null is all of it.
 * @param {Picture} old @param {Grid} oldGrid @param {Picture} next @param {Grid} grid
 * @returns {Area | null}
 */
export function changedArea(old, oldGrid, next, grid) {
  if (old.theme !== next.theme || common(old, oldGrid) !== common(next, grid)) return null;
  const { width, cells } = grid.maze;
  let [top, bottom, left, right] = [Infinity, -1, Infinity, -1];
  /** @param {ArrayLike<unknown> | null | undefined} a @param {typeof a} b */
  function compare(a, b, perSlot = 1) {
    for (let i = 0; a && b && a !== b && i < cells.length * perSlot; i++) {
      if (Object.is(a[i], b[i])) continue;
      const slot = Math.floor(i / perSlot);
      const [row, column] = [Math.floor(slot / width), slot % width];
      [top, bottom, left, right] = [
        Math.min(top, row),
        Math.max(bottom, row),
        Math.min(left, column),
        Math.max(right, column),
      ];
    }
  }
  compare(oldGrid.maze.cells, cells);
  for (const name of /** @type {const} */ (["shown", "guessed"]))
    compare(old.tables?.[name], next.tables?.[name]);
  for (const name of /** @type {const} */ (["policy", "q", "mistakes"])) {
    compare(old.tables?.[name], next.tables?.[name], next.tables?.actions.length);
  }
  if (bottom < 0) return { x: 0, y: 0, width: 0, height: 0 };
  const spill = 7; // of a beacon, or an outline
  const [x, y] = [
    Math.floor(grid.left + left * grid.cell - spill),
    Math.floor(grid.top + top * grid.cell - spill),
  ];
  const extent = (/** @type {number} */ count) => Math.ceil(count * grid.cell + 2 * spill) + 1;
  return { x, y, width: extent(right - left + 1), height: extent(bottom - top + 1) };
}
