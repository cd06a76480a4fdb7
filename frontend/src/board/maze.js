// A maze with its heat map, numbers, wedges and arrows. Small cells drop the numbers first, then the arrows.

import { cellNumber, compact } from "../lib/format.js";
import { channels } from "./colours.js";
import { DIRECTIONS } from "./geometry.js";
import { decorate, lookOf } from "./tiles.js";

/** @typedef {import("../ui/pens.js").Pen} Pen */
/** @typedef {import("./picture.js").Picture} Picture */
/** @typedef {import("./geometry.js").Grid} Grid */
/** @typedef {import("./tiles.js").Look} Look */

const ROOM_FOR = { arrows: 9, boxes: 16, wedges: 16, numbers: 36, wedgeNumbers: 66 };

/** The side of a cell's box, inside the gap. @param {Grid} grid */
export const boxSize = ({ cell }) =>
  cell < ROOM_FOR.boxes ? cell : cell - Math.max(1, Math.min(cell * 0.045, 6));

/** Whether a cell is too small for anything but its colour. @param {Grid} grid */
export const isPixels = ({ cell }) => cell < ROOM_FOR.arrows;

/** Whether the middles of the cells are taken. @param {Picture} picture @param {Grid} grid */
export const isCrowded = (picture, grid) => Boolean(picture.numbers) && grid.cell >= ROOM_FOR.numbers;

/**
 * @param {Pen} pen @param {Picture} picture @param {Grid} grid
 * @param {(slot: number) => boolean} [changed] The maze is on the canvas already, but for these cells.
 */
export function drawMaze(pen, picture, grid, changed) {
  const { theme } = picture;
  const { maze, cell } = grid;
  const looks = new Map(
    Object.entries(maze.palette).map(([character, tile]) => [character, lookOf(character, tile, theme)]),
  );
  if (cell < ROOM_FOR.boxes && !changed)
    pen.box(grid.left, grid.top, cell * maze.width, cell * maze.height, 0, {
      fill: theme.line,
      stroke: theme.line,
      width: 2,
    });
  if (isPixels(grid)) drawPixels(pen, picture, grid, looks, changed);
  else {
    const plain = lookOf(".", {}, theme);
    const ground = picture.tables?.q ? theme.page : undefined; // the rims of wedges reach across the gaps
    grid.each((slot, x, y) => {
      if (changed && !changed(slot)) return;
      if ((changed || ground) && cell >= ROOM_FOR.boxes)
        pen.patch(x - cell / 2, y - cell / 2, cell, cell, ground);
      drawCell(pen, picture, grid, looks.get(maze.cells[slot]) ?? plain, slot, x, y);
    });
  }
  if (grid.gutter) drawWind(pen, grid, theme);
}

/** @param {Picture} picture @param {Look | undefined} look @param {number} slot */
function fillOf({ tables, scale, theme }, look, slot) {
  const value = tables?.shown[slot] ?? Number.NaN;
  return look?.fill ?? (scale && !Number.isNaN(value) ? scale.shades[scale.shade(value)] : theme.floor);
}

/**
 * It keeps within its own square, so it can be painted again alone.
 * @param {Pen} pen @param {Picture} picture @param {Grid} grid @param {Look} look
 * @param {number} slot @param {number} x @param {number} y
 */
export function drawCell(pen, picture, grid, look, slot, x, y) {
  const { theme, tables } = picture;
  const size = boxSize(grid);
  const fill = fillOf(picture, look, slot);
  if (grid.cell < ROOM_FOR.boxes) pen.patch(x - size / 2, y - size / 2, size, size, fill, 1);
  else {
    const rim = fill === theme.floor || theme.bold > 1 ? theme.bold : 0;
    const side = size - rim;
    pen.box(x - side / 2, y - side / 2, side, side, size * 0.09, {
      fill,
      stroke: rim ? theme.line : undefined,
      width: rim,
    });
  }
  if (look.kind === "floor") drawContents(pen, picture, slot, x, y, size, isCrowded(picture, grid));
  const contents = tables?.q ? "wedges" : tables && picture.arrows ? "arrows" : "nothing";
  if (look.kind !== "wall") decorate(pen, look, x, y, Math.min(size, grid.cell - 2), theme, contents);
}

/**
 * One pixel a cell, scaled up: far quicker than a box each.
 * @param {Pen} pen @param {Picture} picture @param {Grid} grid @param {Map<string, Look>} looks
 * @param {(slot: number) => boolean} [changed]
 */
function drawPixels(pen, picture, grid, looks, changed) {
  const { maze, cell } = grid;
  const { rows, columns, first } = grid.span(changed);
  if (rows < 1) return;
  const image = new ImageData(columns, rows);
  const words = new Uint32Array(image.data.buffer);
  /** @type {Map<string, number>} */
  const known = new Map();
  for (let row = 0, i = 0; row < rows; row++) {
    for (let slot = first + row * maze.width; i < (row + 1) * columns; slot++, i++) {
      const fill = fillOf(picture, looks.get(maze.cells[slot]), slot);
      let word = known.get(fill);
      if (word === undefined) {
        word = new Uint32Array(Uint8Array.of(...channels(fill), 255).buffer)[0];
        known.set(fill, word);
      }
      words[i] = word;
    }
  }
  const { x, y } = grid.centre(first);
  pen.pixels(image, x - cell / 2, y - cell / 2, cell * columns, cell * rows);
}

/** @param {Pen} pen @param {Picture} picture @param {number} slot @param {number} x @param {number} y @param {number} size @param {boolean} crowded */
function drawContents(pen, picture, slot, x, y, size, crowded) {
  const { tables, scale, theme } = picture;
  if (!tables || !scale) return;
  const value = tables.shown[slot];
  const exits =
    tables.actions.at(-1) === "exit" &&
    picture.world.kind === "maze" &&
    picture.world.palette[picture.world.cells[slot]]?.exit_reward != null;
  const wedged = tables.q !== null && size >= ROOM_FOR.wedges - 1 && !exits;
  if (wedged) {
    drawWedges(pen, picture, slot, x, y, size);
    // A rim in the page's colour rounds the wedges' corners off.
    const rim = size * 1.02;
    pen.box(x - rim / 2, y - rim / 2, rim, rim, size * 0.11, { stroke: theme.page, width: size * 0.045 });
  } else if (crowded && !Number.isNaN(value)) {
    const whole = scale.kind !== "signed" && scale.high >= 1 && Number.isInteger(value);
    const text = whole ? compact(value) : cellNumber(value, Math.max(-scale.low, scale.high));
    const row = tables.policy.subarray(slot * tables.actions.length, (slot + 1) * tables.actions.length);
    const unvisited = tables.guessed?.[slot] || (row.length > 0 && !row.some(Boolean));
    const type = Math.min(
      Math.max(size * (0.13 + 0.085 * theme.bold), 10),
      30 * theme.bold,
      (size * 0.98) / text.length,
    );
    pen.text(text, x, y, {
      size: type,
      fill: theme.ink,
      weight: (unvisited ? 380 : 600) + (theme.bold - 1) * 250,
    });
  }
  if (tables.guessed?.[slot] && size >= ROOM_FOR.boxes - 1) {
    const inner = size * 0.9;
    pen.box(x - inner / 2, y - inner / 2, inner, inner, size * 0.06, { stroke: theme.soft, dash: [2, 4] });
  }
  if (picture.arrows)
    drawArrows(pen, picture, slot, x, y, size, wedged ? "inner" : crowded ? "edge" : "free");
}

/** @param {Pen} pen @param {Picture} picture @param {number} slot @param {number} x @param {number} y @param {number} size */
function drawWedges(pen, { tables, scale, theme, numbers }, slot, x, y, size) {
  if (!tables?.q || !scale) return;
  const { actions, q } = tables;
  const diagonal = actions.some((action) => action.includes("-"));
  const half = size / 2;
  const flank = diagonal ? 0.4 : 1;
  const paint = { stroke: theme.page, width: Math.max(0.6, size / 80) };
  // Staying comes last, as its disc lies on top of the wedges.
  for (const action of actions.toSorted((a, b) => Number(a === "stay") - Number(b === "stay"))) {
    const value = q[slot * actions.length + actions.indexOf(action)];
    if (Number.isNaN(value) || !DIRECTIONS[action]) continue;
    const [dx, dy] = DIRECTIONS[action];
    const fill = scale.shades[scale.shade(value)];
    const rim =
      dx && dy
        ? [dx * flank, dy, dx, dy, dx, dy * flank]
        : [dx - dy * flank, dy - dx * flank, dx + dy * flank, dy + dx * flank];
    if (action === "stay") pen.disc(x, y, size * 0.13, { fill, ...paint });
    else pen.shapes([[x, y, ...rim.map((part, i) => (i % 2 ? y : x) + part * half)]], { fill, ...paint });
    if (numbers && size >= ROOM_FOR.wedgeNumbers * (diagonal ? 1.4 : 1) && action !== "stay") {
      const text = cellNumber(value, Math.max(-scale.low, scale.high));
      const type = Math.min(size * (diagonal ? 0.105 : 0.13), (size * 0.52) / text.length, 18);
      pen.text(text, x + dx * size * 0.3, y + dy * size * (dx ? 0.3 : 0.35), {
        size: type,
        fill: theme.ink,
        weight: 550,
      });
    }
  }
}

/**
 * An arrow for each action of the policy, its area in step with its chance.
 * @param {Pen} pen @param {Picture} picture @param {number} slot @param {number} x @param {number} y @param {number} size
 * @param {"edge" | "inner" | "free"} place At the edges round a number, inside wedges, or with the cell to themselves.
 */
function drawArrows(pen, { tables, theme }, slot, x, y, size, place) {
  if (!tables) return;
  const { actions, mistakes } = tables;
  const chances = tables.policy.subarray(slot * actions.length, (slot + 1) * actions.length);
  let most = 0;
  for (const chance of chances) most = Math.max(most, chance);
  for (let a = 0; a < actions.length; a++) {
    const direction = DIRECTIONS[actions[a]];
    if (chances[a] <= 1 || !direction) continue;
    const alone = most === 255;
    const [reach, length] = {
      edge: [0.385, 0.062],
      inner: [0.085, 0.042],
      free: alone ? [0, 0.19] : [0.27, 0.12],
    }[place];
    const half =
      Math.min(size * length, (place === "edge" ? 9 : 22) * theme.bold) *
      Math.max(0.3, Math.sqrt(chances[a] / most));
    const wrong = mistakes?.[slot * actions.length + a];
    const paint = wrong
      ? { fill: theme.card, stroke: theme.bad, width: Math.max(1.2, half / 2.6) }
      : { fill: theme.ink, stroke: size > 30 ? theme.ink : undefined, width: half / 3 };
    const [dx, dy] = direction;
    if (!dx && !dy) {
      pen.disc(x, y + (place === "edge" ? size * 0.21 : 0), half * 0.75, paint);
      continue;
    }
    const slant = dx && dy ? Math.SQRT1_2 : 1;
    const out = size * reach * (dx && dy ? 0.88 : 1);
    const cx = x + dx * out;
    const cy = y + dy * out;
    const ux = dx * slant * half;
    const uy = dy * slant * half;
    pen.shapes(
      [
        [
          cx + ux * 0.9,
          cy + uy * 0.9,
          cx - ux * 0.7 - uy,
          cy - uy * 0.7 + ux,
          cx - ux * 0.7 + uy,
          cy - uy * 0.7 - ux,
        ],
      ],
      paint,
    );
  }
}

/** @param {Pen} pen @param {Grid} grid @param {import("../lib/theme.js").Theme} theme */
function drawWind(pen, grid, theme) {
  const { maze, cell, gutter } = grid;
  const top = Math.min(grid.top + cell * maze.height, grid.height - gutter);
  pen.box(0, top, grid.width, gutter + 4, 0, { fill: theme.page });
  if (cell < 18 || gutter < 14) return;
  /** @type {number[]} */
  const wind = maze.fields.wind;
  wind.forEach((push, column) => {
    const text = `${cell >= 64 ? "wind " : ""}${push > 0 ? "↑" : "↓"}${Math.abs(push)}${maze.fields.gusts && cell >= 40 ? "±1" : ""}`;
    if (push)
      pen.text(text, grid.left + (column + 0.5) * cell, top + gutter / 2 + 1, { size: 13, fill: theme.soft });
  });
}
