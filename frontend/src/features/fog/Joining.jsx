// Bringing a planner or a learner into the experiment, beside the boards that it has.
import { titles } from "../../board/shown.js";
import { look, methods, scene } from "../../experiment/store.js";
import { joining, MOST_BOARDS, recast } from "../panels/index.js";

const LIST = new Intl.ListFormat("en-GB");

/** Turns to the board that has `algorithm`, which is made if need be. @param {string} algorithm @param {string[]} [replaceable] */
export async function bringIn(algorithm, replaceable) {
  const boardOf = () => methods.value.findIndex((method) => method.algorithm === algorithm);
  const cast = joining(methods.value, algorithm, replaceable);
  if (boardOf() < 0 && cast) await recast(cast);
  if (boardOf() >= 0) look({ board: boardOf() });
}

export const hasRoom = () => methods.value.length < MOST_BOARDS;

/** What one more method would mean for the boards that are there. */
export function Joining() {
  if (!hasRoom()) return "There is no room for another board. Remove one under Compare first.";
  const others = methods.value.length > 1 ? "which stay and run" : "which stays and runs";
  const parting = scene.value?.same_episodes ? " They will no longer be fed the same episodes." : "";
  return `It gets a board beside ${LIST.format(new Set(titles.value))}, ${others} on the same timeline.${parting}`;
}
