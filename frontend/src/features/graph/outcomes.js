// Changes to where an action leads, which leave alone what it pays.
import { isWhole, normalise, rounded, totalOf } from "./changes.js";

/** @typedef {import("./changes.js").Outcome} Outcome */
/** @typedef {import("./changes.js").Sketch["states"]} States */

/** The mean reward. Outcomes that all have a chance of 0 count equally. @param {Outcome[]} outcomes */
function expectedReward(outcomes) {
  if (paysAlike(outcomes)) return outcomes[0]?.[2] ?? 0;
  const shares = structuredClone(outcomes);
  normalise(shares);
  return rounded(shares.reduce((sum, [p, , reward]) => sum + p * reward, 0));
}

/** @param {Outcome[]} outcomes */
const paysAlike = (outcomes) => outcomes.every(([, , reward]) => reward === outcomes[0][2]);

/** The reward for entering each state, or null if rewards depend on more than that. @param {States} states */
function entryRewards(states) {
  /** @type {Map<string, number>} */
  const rewards = new Map();
  for (const actions of states.values())
    for (const [, to, reward] of [...actions.values()].flat()) {
      if ((rewards.get(to) ?? reward) !== reward) return null;
      rewards.set(to, reward);
    }
  return rewards;
}

/**
 * Adds an outcome that pays the action's expected reward, so that this stays as it is. Only where the action's
 * rewards differ because the whole graph pays for entering states does it pay what entering `state` pays.
 * @param {States} states @param {Outcome[]} outcomes @param {string} state @param {number} chance
 */
export function addOutcome(states, outcomes, state, chance) {
  const onEntry = paysAlike(outcomes) ? undefined : entryRewards(states)?.get(state);
  outcomes.push([chance, state, onEntry ?? expectedReward(outcomes)]);
}

/**
 * Sets the chance of reaching a state. Its outcomes keep their rewards and their proportions. Chances of 0 cannot
 * hold unequal proportions, so then the outcomes merge into one that pays their mean.
 * @param {States} states @param {Outcome[]} outcomes @param {string} state @param {number} chance
 * @returns {number | null} That mean, if they merged.
 */
export function setChance(states, outcomes, state, chance) {
  const reaching = outcomes.filter(([, to]) => to === state);
  const [first, ...others] = reaching;
  if (!first && chance) addOutcome(states, outcomes, state, chance);
  const merging = !chance && !paysAlike(reaching) && others.some(([p]) => p !== first[0]);
  if (merging) {
    first[2] = expectedReward(reaching);
    for (const other of others) outcomes.splice(outcomes.indexOf(other), 1);
  }
  normalise(reaching);
  for (const outcome of reaching) outcome[0] = rounded(outcome[0] * chance);
  return merging ? first[2] : null;
}

/** The chance that an action's outcomes leave over. @param {Outcome[]} outcomes */
export const chanceLeft = (outcomes) =>
  isWhole(totalOf(outcomes)) ? 0 : Math.max(0, rounded(1 - totalOf(outcomes)));
