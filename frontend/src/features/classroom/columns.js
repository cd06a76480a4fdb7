// A poll's answers, gathered into the few columns of a histogram.
import { GLYPHS } from "../../board/geometry.js";
import { stateName } from "../../experiment/world.js";
import { number } from "../../lib/format.js";
import { isRight } from "../lessons/index.js";

/** @typedef {Rooms.Tally["counts"]} Counts The commonest answer first. */
/** @typedef {{label: string, name?: string, counts: Counts}} Group */

const MOST = 6;

/** @param {Counts} counts */
export const total = (counts) => counts.reduce((sum, [, n]) => sum + n, 0);

/**
 * @param {Lessons.Question} question @param {Lessons.Truth | null} truth @param {Counts} counts
 * @param {import("../../experiment/world.js").World} world
 */
export function columnsOf(question, truth, counts, world) {
  const groups =
    question.kind === "number"
      ? byNumber(counts)
      : question.kind === "action"
        ? byAction(question.actions, counts)
        : commonest(counts, (slot) => stateName(world, Number(slot)) ?? "?");
  return groups.map(({ label, name = label, counts }) => {
    const right = truth ? counts.filter(([guess]) => isRight(question, truth, guess)) : [];
    return { label, name, all: total(counts), right: total(right), correct: right.length > 0 };
  });
}

/** @param {string[]} actions @param {Counts} counts @returns {Group[]} */
function byAction(actions, counts) {
  if (actions.length > Object.keys(GLYPHS).length) return commonest(counts, String);
  const drawn = actions.every((action) => Object.hasOwn(GLYPHS, action));
  return actions.map((name) => ({
    label: drawn ? GLYPHS[name] : name,
    name,
    counts: [counts.find(([guess]) => guess === name) ?? [name, 0]],
  }));
}

/** @param {Counts} counts @param {(guess: string | number) => string} nameOf @returns {Group[]} */
function commonest(counts, nameOf) {
  const own = counts.length > MOST ? MOST - 1 : MOST;
  const groups = counts.slice(0, own).map((entry) => ({ label: nameOf(entry[0]), counts: [entry] }));
  return counts.length > own ? [...groups, { label: "others", counts: counts.slice(own) }] : groups;
}

/** Many different numbers go to the nearest round one. The end columns take the wild guesses. @param {Counts} counts @returns {Group[]} */
function byNumber(counts) {
  const sorted = counts.toSorted(([a], [b]) => Number(a) - Number(b));
  if (sorted.length <= MOST) return commonest(sorted, (guess) => number(Number(guess)));
  const spared = Math.ceil(sorted.length / 10);
  const [low, high] = [Number(sorted[spared][0]), Number(sorted[sorted.length - 1 - spared][0])];
  const rough = high / (MOST - 1) - low / (MOST - 1);
  const unit = 10 ** Math.floor(Math.log10(rough));
  const width = unit * ([1, 2, 5].find((times) => times * unit >= rough) ?? 10);
  const first = Math.round(low / width);
  const last = Math.max(1, Math.min(Math.round(high / width) - first, MOST));
  const place = (/** @type {Counts[0]} */ [guess]) => Math.round(Number(guess) / width) - first;
  return Array.from({ length: last + 1 }, (_, column) => {
    const held = sorted.filter((entry) => Math.max(0, Math.min(place(entry), last)) === column);
    const middle = (first + column) * width;
    if (held.every((entry) => place(entry) === column)) return { label: `≈${number(middle)}`, counts: held };
    return {
      label: column ? `≥${number(middle - width / 2)}` : `<${number(middle + width / 2)}`,
      counts: held,
    };
  });
}
