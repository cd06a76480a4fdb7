// An action whose chances do not add up to 1 cannot be part of a world. It waits, and holds up no other edit.
import { isWhole, normalise, totalOf } from "./changes.js";

/** @typedef {import("./changes.js").Sketch} Sketch */
/** @typedef {import("./changes.js").Outcome} Outcome */
/** @typedef {{state: string, action: string, outcomes: Outcome[]}} Unfinished */

/** @param {Sketch["states"]} states @param {Outcome[]} outcomes */
const staysWithin = (states, outcomes) => outcomes.every(([, to]) => states.has(to));

/**
 * Parts a sketch into a sound graph and the actions that wait. Such an action keeps the outcomes that it had in
 * `before`, or where those no longer fit, has its chances scaled to 1.
 * @param {Sketch} sketch @param {Sketch} before
 */
export function splitSketch(sketch, before) {
  const sound = structuredClone(sketch);
  /** @type {Unfinished[]} */
  const waiting = [];
  for (const [state, actions] of sound.states)
    for (const [action, outcomes] of actions) {
      if (isWhole(totalOf(outcomes))) continue;
      waiting.push({ state, action, outcomes: structuredClone(outcomes) });
      const earlier = before.states.get(state)?.get(action);
      if (earlier && staysWithin(sound.states, earlier)) actions.set(action, earlier);
      else normalise(outcomes);
    }
  return { sound, waiting };
}

/** The sketch that was parted, as far as its waiting actions still fit the graph. @param {Sketch} sound @param {Unfinished[]} waiting */
export function withUnfinished(sound, waiting) {
  const fitting = waiting.filter(
    ({ state, action, outcomes }) =>
      sound.states.get(state)?.has(action) && staysWithin(sound.states, outcomes),
  );
  if (!fitting.length) return sound;
  const states = new Map(sound.states);
  for (const { state, action, outcomes } of fitting)
    states.set(state, new Map(states.get(state)).set(action, outcomes));
  return { ...sound, states };
}
