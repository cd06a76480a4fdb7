// The terms γᵏ × R of a return, written so that they add up to the return on show.
import { number, significant } from "../../lib/format.js";

const FEWEST_DIGITS = 4;
const MOST_DIGITS = 12;

/** @typedef {{weight: number | null, reward: number}} Step A step before the return begins has no weight. */

/** @param {Step[]} steps @param {(x: number) => number} round */
const sum = (steps, round) =>
  steps.reduce((total, { weight, reward }) => total + round(weight ?? 0) * round(reward), 0);

/** The text of each step's term, with as many digits as it takes for their sum to read right. @param {Step[]} steps */
export function termsOf(steps) {
  const exact = number(sum(steps, (x) => x));
  let digits = FEWEST_DIGITS;
  const round = (/** @type {number} */ x) => Number(x.toPrecision(digits));
  while (digits < MOST_DIGITS && number(sum(steps, round)) !== exact) digits += 1;
  return steps.map(({ weight, reward }) =>
    weight === null ? "" : `${significant(weight, digits)} × ${significant(reward, digits)}`,
  );
}
