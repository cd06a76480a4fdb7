// The scene on show, and how an answer to its question is judged.
import { signal } from "@preact/signals";

/** @typedef {number | string} Guess A number, an action's name, or the slot of a cell. */

/** Null outside a lesson. @type {import("@preact/signals").Signal<Lessons.Card | null>} */
export const card = signal(null);

/** @param {Lessons.Question} question @param {Lessons.Truth} truth @param {Guess} guess */
export function isRight({ kind }, truth, guess) {
  if (kind === "action") return truth.actions.includes(String(guess));
  if (kind === "cell") return truth.slots.includes(Number(guess));
  return truth.number !== null && Math.abs(Number(guess) - truth.number) <= truth.tolerance;
}
