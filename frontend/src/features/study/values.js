// The values that a study tries for a parameter, as text and back.
import { readNumber, readNumbers, splitList, writeNumber } from "../../lib/numbers.js";

const WORDS = new Map(Object.entries({ none: null, true: true, false: false }));

/** @param {unknown} value */
function written(value) {
  if (typeof value === "number") return writeNumber(value);
  if (typeof value === "string") return value;
  return value === null ? "none" : JSON.stringify(value);
}

/** @param {unknown[]} values */
export const writeValues = (values) => values.map(written).join(", ");

/** Numbers, words and bracketed lists. @param {string} text @param {import("../../lib/numbers.js").Kind} kind */
export function readValues(text, kind) {
  return splitList(text, kind).map((item) => {
    if (item.startsWith("[")) return readNumbers(item, { whole: true });
    if (WORDS.has(item)) return WORDS.get(item);
    const word = /^\p{L}/u.test(item);
    return word ? item : readNumber(item, kind);
  });
}
