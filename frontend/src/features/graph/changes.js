// Changes to a graph that reach further than one number, and what can be left unfinished.
import { renameKey } from "../../lib/json.js";

/**
 * @typedef {[number, string, number]} Outcome
 * @typedef {Map<string, number>} Chances
 * @typedef {object} Sketch
 * @property {Map<string, Map<string, Outcome[]>>} states
 * @property {string | Chances} [start]
 * @property {Map<string, Map<string, Chances>>} [observations]
 *
 * @typedef {{state?: string, action?: string, text: string}} Fault
 */

const TOLERANCE = 1e-5;

/** @param {number} x */
export const rounded = (x) => Number(x.toPrecision(12));
/** @param {Outcome[]} outcomes */
export const totalOf = (outcomes) => rounded(outcomes.reduce((sum, [p]) => sum + p, 0));
/** @param {number} total */
export const isWhole = (total) => Math.abs(total - 1) <= TOLERANCE;
/** With just enough digits to tell it from 1. @param {number} total */
export const briefly = (total) => Number(total.toPrecision(6));

/** @param {Sketch} sketch @returns {Fault[]} */
export function faultsOf({ states }) {
  return [...states].flatMap(([state, actions]) =>
    [...actions]
      .filter(([, outcomes]) => !isWhole(totalOf(outcomes)))
      .map(([action, outcomes]) => ({
        state,
        action,
        text: `The chances of “${action}” in “${state}” add up to ${briefly(totalOf(outcomes))}, not 1.`,
      })),
  );
}

/** `stem`, or else the first of "stem 2", "stem 3"… that is free. @param {Map<string, unknown>} taken @param {string} stem */
export function freeName(taken, stem) {
  let n = 1;
  const name = () => (n > 1 ? `${stem} ${n}` : stem);
  while (taken.has(name())) n++;
  return name();
}

/** @param {Outcome[]} outcomes */
export function normalise(outcomes) {
  const total = totalOf(outcomes);
  for (const outcome of outcomes) outcome[0] = rounded(total ? outcome[0] / total : 1 / outcomes.length);
}

/** @param {Sketch} sketch @param {string} from @param {string} to */
export function renameState(sketch, from, to) {
  const { states, start, observations } = sketch;
  for (const map of [states, start, ...(observations?.values() ?? [])])
    if (map instanceof Map) renameKey(map, from, to);
  if (start === from) sketch.start = to;
  for (const actions of states.values())
    for (const outcome of [...actions.values()].flat()) if (outcome[1] === from) outcome[1] = to;
}

/** What led there now stays where it is, so that all chances still add up. @param {Sketch} sketch @param {string} name */
export function deleteState(sketch, name) {
  sketch.states.delete(name);
  for (const seen of sketch.observations?.values() ?? []) seen.delete(name);
  for (const [state, actions] of sketch.states)
    for (const outcome of [...actions.values()].flat()) if (outcome[1] === name) outcome[1] = state;
  dropStart(sketch, name);
}

/** The other starts share its chance. With none left, an episode starts anywhere. @param {Sketch} sketch @param {string} name */
function dropStart(sketch, name) {
  const { start } = sketch;
  if (!(start instanceof Map)) {
    if (start === name) sketch.start = undefined;
    return;
  }
  const left = [...start].filter(([state, p]) => state !== name && p > 0);
  const total = left.reduce((sum, [, p]) => sum + p, 0);
  sketch.start = total ? new Map(left.map(([state, p]) => [state, rounded(p / total)])) : undefined;
}

/** @param {Sketch} sketch @param {string} state @param {string} from @param {string} to */
export function renameAction({ states, observations }, state, from, to) {
  renameKey(states.get(state) ?? new Map(), from, to);
  const seen = observations?.get(from);
  if (!observations || !seen) return;
  // Observations are numbered by their order, so the new name stands where the old one does.
  const entries = [...observations];
  const joined = new Map([...seen, ...(observations.get(to) ?? [])]);
  observations.clear();
  for (const [action, byState] of entries) {
    observations.set(action, action === to ? joined : byState);
    if (action === from) observations.set(to, joined);
  }
}

/** @typedef {import("../../experiment/policy.js").Painted} Policy */

/** The old name keeps its chances too, for the steps before the edit. @param {Policy} policy @param {string} from @param {string} to */
export const withStateRenamed = (policy, from, to) =>
  Object.hasOwn(policy, from) ? { ...policy, [to]: policy[from] } : policy;

/** @param {Policy} policy @param {string} state @param {string} from @param {string} to */
export function withActionRenamed(policy, state, from, to) {
  if (!Object.hasOwn(policy, state) || !Object.hasOwn(policy[state], from)) return policy;
  const { [from]: chance, ...others } = policy[state];
  return { ...policy, [state]: { ...others, [to]: chance } };
}

/** @param {Sketch} sketch @param {string} state @param {string} action */
export function deleteAction(sketch, state, action) {
  sketch.states.get(state)?.delete(action);
  if (!sketch.states.get(state)?.size) dropStart(sketch, state);
}

/**
 * Drops what is said of actions that are gone. Where a move newly arrives, the state looks as it does after
 * another action, or else shows its own name.
 * @param {Sketch} sketch
 */
export function completeObservations({ states, observations }) {
  if (!observations?.size) return;
  const moves = [...states.values()].flatMap((actions) => [...actions]);
  for (const [action, outcomes] of moves) {
    const seen = observations.get(action) ?? new Map();
    observations.set(action, seen);
    for (const [p, to] of outcomes) {
      if (!p || seen.has(to) || !states.get(to)?.size) continue;
      const usual = [...observations.values()].find((other) => other.has(to))?.get(to);
      seen.set(to, usual ?? new Map([[to, 1]]));
    }
  }
  const used = new Set(moves.map(([action]) => action));
  for (const action of observations.keys()) if (!used.has(action)) observations.delete(action);
}
