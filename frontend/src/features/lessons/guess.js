// A student's typed answer.
import { readNumber, withoutNoise } from "../../lib/numbers.js";

/**
 * Where a chance is asked for, the answer is in percent, and 25, 25% and 1/4 are all 25.
 * @param {string} text @param {boolean} percent
 */
export function readGuess(text, percent) {
  const value = readNumber(text, { percent });
  return percent && /[%/⁄]/.test(text) ? withoutNoise(100 * value) : value;
}
