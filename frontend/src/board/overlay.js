// What moves on top of a maze: trouble spots, the last update's cells, the agent and its trail.

import { signed } from "../lib/format.js";
import { badgesOf, drawPill, placeBadge } from "./badges.js";
import { termColour } from "./colours.js";
import { around, inkOf } from "./ink.js";
import { boxSize, drawCell, isCrowded, isPixels } from "./maze.js";
import { lookOf } from "./tiles.js";

/** @typedef {import("../ui/pens.js").Pen} Pen */
/** @typedef {import("./picture.js").Picture} Picture */
/** @typedef {import("./geometry.js").Grid} Grid */
/** @typedef {{x: number, y: number}} Point */

/** @param {Point} a @param {Point} b @param {number} share */
const between = (a, b, share) => ({ x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share });

/**
 * @param {Pen} pen @param {Picture} picture @param {Grid} grid
 * @param {number} [arrived] How much of its last move the agent has made.
 */
export function drawOverlay(pen, picture, grid, arrived = 1) {
  const { theme, board } = picture;
  const size = boxSize(grid);
  const real = (/** @type {number} */ slot) => slot < grid.maze.cells.length;
  for (const slot of new Set(picture.notices?.flatMap((notice) => notice.slots).filter(real))) {
    const { x, y } = grid.centre(slot);
    const half = size / 2;
    const side = size * (size >= 16 ? 0.3 : 0.8);
    pen.shapes([[x + half, y + half, x + half - side, y + half, x + half, y + half - side]], {
      fill: theme.bad,
    });
    if (size >= 44)
      pen.text("!", x + half - side * 0.27, y + half - side * 0.33, {
        size: side * 0.46,
        fill: theme.card,
        weight: 800,
      });
  }
  drawBeacons(pen, grid, theme);
  if (!board) return;

  const crowded = isCrowded(picture, grid) || (picture.tables?.q && grid.cell >= 36);
  const shift = crowded ? size * 0.325 : 0;
  /** Where the agent stands in a cell: in a corner, when the middle holds a number. @param {number} slot */
  const spot = (slot) => ({ x: grid.centre(slot).x + shift, y: grid.centre(slot).y - shift });
  if (board.edges) drawEdges(pen, board.edges, grid, theme);
  const trail = board.walker?.trail.filter(real).map(spot) ?? [];
  const from = trail.at(-2) ?? trail.at(-1);
  const to = trail.at(-1);
  if (from && to) trail[trail.length - 1] = between(from, to, arrived);
  for (let i = 1; i < trail.length; i++) {
    // Between wedges there is only room where one cell meets the next.
    const shares =
      picture.tables?.q && crowded
        ? trail[i].x > trail[i - 1].x || trail[i].y < trail[i - 1].y
          ? [0, 0.35]
          : [0.65, 1]
        : [0, 1];
    const [a, b] = shares.map((share) => between(trail[i - 1], trail[i], share));
    const alpha = 0.4 * 0.86 ** (trail.length - 1 - i);
    const width = Math.max(1.5, Math.min(size * 0.04, 4.5));
    if (alpha > 0.03)
      pen.shapes([[a.x, a.y, b.x, b.y]], {
        stroke: theme.trail,
        width,
        alpha,
        dash: crowded ? [0.1, width * 2] : undefined,
      });
  }
  drawMarks(pen, board, grid, theme);
  const radius = crowded ? size * 0.13 : Math.max(4.5, size * 0.3);
  if (isCrowded(picture, grid)) {
    const stands = board.walker ? [board.walker.slot, board.walker.next_slot].filter(real).map(spot) : [];
    const agent = stands.map(({ x, y }) => around(x, y, 2 * radius, 2 * radius));
    drawBadges(pen, picture, board, grid, agent);
  }
  const here = trail.at(-1);
  if (!board.walker || !here) return;
  const { slot, next_slot: next } = board.walker;
  if (next !== slot && real(next))
    pen.disc(spot(next).x, spot(next).y, radius, { stroke: theme.ink, width: 1.5, dash: [3, 4] });
  drawAgent(pen, here.x, here.y, radius, theme);
}

/** Starts and goals stay visible however small the cells are. @param {Pen} pen @param {Grid} grid @param {import("../lib/theme.js").Theme} theme */
function drawBeacons(pen, grid, theme) {
  for (const [character, tile] of isPixels(grid) ? Object.entries(grid.maze.palette) : []) {
    const look = lookOf(character, tile, theme);
    if (look.kind !== "goal" && !look.start) continue;
    let slot = -1;
    for (let shown = 0; shown < 12; shown++) {
      slot = grid.maze.cells.indexOf(character, slot + 1);
      if (slot < 0) break;
      const { x, y } = grid.centre(slot);
      pen.disc(x, y, 4, { fill: look.fill ?? theme.card, stroke: theme.ink, width: 1.5 });
    }
  }
}

/** @param {Pen} pen @param {number} x @param {number} y @param {number} radius @param {import("../lib/theme.js").Theme} theme */
export function drawAgent(pen, x, y, radius, theme) {
  pen.disc(x, y, radius, { fill: theme.ink, stroke: theme.card, width: Math.max(1.5, radius / 6) });
  if (radius < 6) return;
  for (const side of [-1, 1])
    pen.disc(x + side * radius * 0.34, y - radius * 0.12, radius * 0.19, { fill: theme.card });
}

/** @param {Pen} pen @param {Grid} grid @param {number} slot @param {import("../ui/pens.js").Paint} paint */
export function outline(pen, grid, slot, paint) {
  const { x, y } = grid.centre(slot);
  const side = Math.max(5, boxSize(grid));
  pen.box(x - side / 2, y - side / 2, side, side, side * 0.09, paint);
}

/** @param {Pen} pen @param {Wire.Board} board @param {Grid} grid @param {import("../lib/theme.js").Theme} theme */
function drawMarks(pen, { explanation, walker }, grid, theme) {
  const size = boxSize(grid);
  const marks = explanation.marks.filter(({ slot }) => slot < grid.maze.cells.length);
  /** @type {Map<number, number>} How many marks each cell has had. */
  const worn = new Map();
  for (const { slot, colour, label } of marks) {
    const stroke = termColour(theme, colour);
    const { x, y } = grid.centre(slot);
    const earlier = worn.get(slot) ?? 0;
    worn.set(slot, earlier + 1);
    if (earlier > 1) continue;
    const width = Math.max(2, Math.min(size / (label ? 24 : 56), 5)) * theme.bold;
    const side = Math.max(5, size - 2 * earlier * width);
    pen.box(x - side / 2, y - side / 2, side, side, side * 0.09, {
      stroke,
      width,
      dash: explanation.imagined || colour === "imagined" ? [width * 2, width * 2] : undefined,
    });
    const type = { size: Math.min(size * 0.19, 24), fill: stroke, maths: true };
    // The reward's badge is on the edge between the two cells, so the right-hand one has its label on the far side.
    const far =
      walker &&
      marks.some((other) => other.slot === slot - 1) &&
      !marks.some((other) => other.slot === slot + 1);
    if (size >= 48 && (label.length < 3 || !grid.maze.palette[grid.maze.cells[slot]]?.terminal))
      pen.text(
        label,
        x + size * (far ? 0.33 - earlier * 0.14 : earlier * 0.14 - 0.33),
        y + size * 0.33,
        type,
      );
  }
  const reward = walker && explanation.numbers.find((term) => term.colour === "reward");
  const ends = ["old", "next"].flatMap((colour) => marks.find((mark) => mark.colour === colour) ?? []);
  if (!reward || ends[1]?.label !== "s′" || size < 64) return;
  // The reward sits on the edge that was crossed, clear of the arrow and the agent there.
  const [a, b] = ends.map(({ slot }) => grid.centre(slot));
  const near = Math.hypot(b.x - a.x, b.y - a.y) < 1.5 * grid.cell && ends[0].slot !== ends[1].slot;
  const sideways = a.x !== b.x;
  const x = near ? (a.x + b.x) / 2 + (sideways ? 0 : size * 0.28) : a.x + size * 0.28;
  const y = near
    ? (a.y + b.y) / 2 + (sideways && a.y === b.y ? size * 0.24 : -size * 0.045)
    : a.y + size * 0.36;
  const text = signed(Number(reward.text.replace(/[()]/g, "").replaceAll("−", "-")));
  const type = Math.min(Math.max(11, size * 0.125), 17) * Math.sqrt(theme.bold);
  drawPill(pen, text, x, y, type, "reward", theme);
}

/**
 * Each goes where its cell has room. A cell that has none goes without.
 * @param {Pen} pen @param {Picture} picture @param {Wire.Board} board @param {Grid} grid
 * @param {import("./ink.js").Area[]} agent Where the agent stands, and where it will start again.
 */
function drawBadges(pen, picture, board, grid, agent) {
  const { theme } = picture;
  const { cells, palette } = grid.maze;
  const size = boxSize(grid);
  const ground = size * 0.48; // a wedge reaches from the middle to the rim
  const taken = [...agent, ...inkOf((ruler) => drawMarks(ruler, board, grid, theme), ground)];
  for (const { mark, wordings } of badgesOf(picture).filter(({ mark }) => mark.slot < cells.length)) {
    const { slot, colour } = mark;
    const centre = grid.centre(slot);
    const look = lookOf(cells[slot], palette[cells[slot]], theme);
    if (look.kind !== "floor") continue;
    taken.push(...inkOf((ruler) => drawCell(ruler, picture, grid, look, slot, centre.x, centre.y), ground));
    const placed = placeBadge(wordings, centre, size, taken);
    if (!placed) continue;
    taken.push(placed.area);
    drawPill(pen, placed.text, placed.x, placed.y, placed.type, colour, theme);
  }
}

/** The learned model: a link across each edge that the agent knows can be crossed. @param {Pen} pen @param {Uint8Array} bytes @param {Grid} grid @param {import("../lib/theme.js").Theme} theme */
function drawEdges(pen, bytes, grid, theme) {
  const pairs = new Int32Array(bytes.slice().buffer);
  const lines = [];
  for (let i = 0; i < pairs.length; i += 2) {
    if (pairs[i] === pairs[i + 1] || pairs[i + 1] >= grid.maze.cells.length) continue;
    const [a, b] = [grid.centre(pairs[i]), grid.centre(pairs[i + 1])];
    const length = Math.hypot(b.x - a.x, b.y - a.y);
    const ux = ((b.x - a.x) / length) * grid.cell;
    const uy = ((b.y - a.y) / length) * grid.cell;
    const x0 = a.x + ux * 0.3 - uy * 0.17;
    const y0 = a.y + uy * 0.3 + ux * 0.17;
    const x1 = b.x - ux * 0.3 - uy * 0.17;
    const y1 = b.y - uy * 0.3 + ux * 0.17;
    lines.push([x0, y0, x1, y1, x1 - ux * 0.1 - uy * 0.07, y1 - uy * 0.1 + ux * 0.07]);
  }
  pen.shapes(lines, { stroke: theme.ink, width: Math.max(1, grid.cell / 45), alpha: 0.75 });
}
