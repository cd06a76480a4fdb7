// How each kind of tile looks. A tile is told by its shape or its label, never by colour alone.
import { signed } from "../lib/format.js";

/**
 * @typedef {object} Look
 * @property {"floor" | "wall" | "goal" | "pit" | "cliff" | "portal"} kind
 * @property {string} [fill] For a tile that has no value to show.
 * @property {string} [border]
 * @property {string} label
 * @property {boolean} [start]
 */

/** @param {import("../experiment/world.js").Tile} tile */
export function meanReward({ reward }) {
  return Array.isArray(reward) ? reward.reduce((sum, [p, r]) => sum + p * r, 0) : reward;
}

/** A tile that sends the agent away is a portal, unless that hurts. @param {import("../experiment/world.js").Tile} tile */
export const isCliff = (tile) => tile.send_to != null && (meanReward(tile) ?? 0) < -1;

/**
 * @param {string} character
 * @param {import("../experiment/world.js").Tile} tile
 * @param {import("../lib/theme.js").Theme} theme
 * @returns {Look}
 */
export function lookOf(character, tile, theme) {
  const mean = meanReward(tile);
  const pays = mean == null ? "" : `${Array.isArray(tile.reward) ? "≈" : ""}${signed(mean)}`;
  const verdict = (/** @type {number} */ reward) => (reward < 0 ? theme.bad : theme.prize);
  if (tile.wall) return { kind: "wall", fill: theme.wall, label: "" };
  if (tile.terminal) {
    const goal = character === "G" || (mean ?? 0) > 0;
    return { kind: goal ? "goal" : "pit", fill: goal ? theme.goal : theme.pit, label: pays };
  }
  if (tile.send_to != null) {
    return isCliff(tile)
      ? { kind: "cliff", fill: theme.cliff, label: pays }
      : { kind: "portal", fill: theme.portal, label: `to ${tile.send_to} ${pays}`.trim() };
  }
  const start = tile.start;
  if (tile.exit_reward != null)
    return {
      kind: "floor",
      start,
      border: verdict(tile.exit_reward),
      label: `exit ${signed(tile.exit_reward)}`,
    };
  if (tile.jump)
    return {
      kind: "floor",
      start,
      border: theme.soft,
      label: `${character}→${tile.jump.to} ${signed(tile.jump.reward ?? 0)}`,
    };
  if (mean != null) return { kind: "floor", start, border: verdict(mean), label: start ? `S ${pays}` : pays };
  if (Object.keys(tile.swap ?? {}).length) return { kind: "floor", start, border: theme.soft, label: "swap" };
  return { kind: "floor", start, label: start ? "Start" : character === "." ? "" : character };
}

/** @param {number} x @param {number} y @param {number} radius */
function star(x, y, radius) {
  return Array.from({ length: 10 }, (_, i) => {
    const angle = (i * Math.PI) / 5;
    const reach = i % 2 ? 0.46 * radius : radius;
    return [x + reach * Math.sin(angle), y - reach * Math.cos(angle)];
  }).flat();
}

/**
 * What is drawn on top of a cell's colour. `size` is the side of the cell's box.
 * @param {import("../ui/pens.js").Pen} pen @param {Look} look @param {number} x @param {number} y @param {number} size
 * @param {import("../lib/theme.js").Theme} theme
 * @param {"nothing" | "arrows" | "wedges"} [contents] What else the cell holds.
 */
export function decorate(pen, look, x, y, size, theme, contents = "arrows") {
  const worded = size >= 38 && look.label !== "";
  const top = worded ? y - 0.12 * size : y;
  const reach = size * (worded ? 0.21 : size > 38 ? 0.27 : 0.34);
  const half = size / 2;
  if (look.kind === "goal")
    pen.shapes([star(x, top + 0.06 * reach, 1.12 * reach)], {
      fill: theme.onGoal,
      stroke: theme.onGoal,
      width: size / 40,
    });
  if (look.kind === "pit") pen.disc(x, top, reach, { fill: theme.hole });
  if (look.kind === "portal") {
    for (const share of [1, 0.5])
      pen.disc(x, top, share * reach, { stroke: theme.terms.old, width: Math.max(1, size / 22) });
  }
  if (look.kind === "cliff") {
    const teeth = [-1.2, 0.6, -0.6, -0.6, 0, 0.6, 0.6, -0.6, 1.2, 0.6].map(
      (part, i) => (i % 2 ? top : x) + part * reach * 0.9,
    );
    pen.shapes([teeth], { stroke: theme.bad, width: Math.max(1, size / 18) });
  }
  if (look.kind !== "floor") {
    const fill = look.kind === "goal" ? theme.onGoal : look.kind === "cliff" ? theme.bad : theme.ink;
    const type = Math.min(Math.max(11, size * 0.17), (1.6 * size) / look.label.length);
    if (worded) pen.text(look.label, x, y + 0.29 * size, { size: type, fill, weight: 700 });
    return;
  }
  const border = look.border ?? (look.start && size < 56 ? theme.ink : undefined);
  if (border) {
    const width = Math.max(1.5, Math.min(size / 36, 3.5)) * theme.bold;
    pen.box(x - half + width / 2, y - half + width / 2, size - width, size - width, size * 0.08, {
      stroke: border,
      width,
    });
  }
  if (contents === "nothing" && look.start && size >= 11 && size < 38)
    pen.text("S", x, y, { size: size * 0.6, fill: theme.ink, weight: 700 });
  if (size >= 38 && look.label) {
    // A short label fits left of the arrow for up. A long one goes between the number and that for down.
    const label = look.label === "Start" && (size < 76 || contents === "wedges") ? "S" : look.label;
    const long = label.length > 3 && label !== "Start";
    const type = long ? Math.min(size * 0.13, 15) : Math.max(9, Math.min(size * 0.118, 15 * theme.bold));
    const at = long
      ? { x, y: y + 0.215 * size }
      : { x: x - half + size * 0.085, y: y - half + size * 0.06 + type * 0.62 };
    pen.text(label, at.x, at.y, {
      size: Math.max(long ? 7 : 9, type),
      fill: theme.ink,
      weight: 700,
      align: long ? "center" : "left",
    });
  }
}
