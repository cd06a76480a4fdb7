// The cells that give a maze its purpose. No edit removes one unless the user has pointed at it.
import { isCliff, meanReward } from "../../board/tiles.js";

/** @typedef {Pick<import("../../experiment/world.js").Maze, "cells" | "palette" | "fields">} Layout */

/**
 * The characters of a layout's starts, goals, exits, and both ends of its portals and jumps.
 * @param {Layout} layout @returns {Set<string>}
 */
export function landmarksOf({ cells, palette, fields }) {
  const used = [...new Set(cells)];
  const pay = (/** @type {string} */ character) => meanReward(palette[character]) ?? fields.step_reward;
  const endings = used.filter((character) => palette[character].terminal);
  const bestPay = Math.max(fields.step_reward, ...endings.map(pay));
  // An ending that pays nothing is a goal if it beats walking on, or if nothing beats it. A lake's hole does neither.
  const goals = endings.filter((end) => pay(end) > Math.min(0, fields.step_reward) || pay(end) === bestPay);
  const others = used.filter((character) => {
    const tile = palette[character];
    const portal = tile.send_to != null && !isCliff(tile);
    return tile.start || tile.exit_reward != null || tile.jump || portal || (character === "G" && !tile.wall);
  });
  const targets = used.flatMap(
    (character) => palette[character].send_to ?? palette[character].jump?.to ?? [],
  );
  return new Set([...goals, ...others, ...targets.filter((target) => target !== ".")]);
}

/**
 * Says which cells a stroke may paint over: the one that it begins on, and any that is no landmark.
 * @param {Layout} layout As the stroke finds it. @param {number} first
 */
export function paintable(layout, first) {
  const landmarks = landmarksOf(layout);
  return (/** @type {number} */ slot) => slot === first || !landmarks.has(layout.cells[slot]);
}
