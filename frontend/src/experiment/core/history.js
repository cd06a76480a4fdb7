// An undo history. It serves experiments and lessons alike, and knows nothing of what it holds.

/**
 * @template T
 * @typedef {object} History
 * @property {T[]} past Oldest first.
 * @property {T} present
 * @property {T[]} future Redo takes the last.
 * @property {string} gesture The press, drag or stretch of typing that made the present.
 */

export const DEPTH = 200;

/** @template T @param {T} present @returns {History<T>} */
export const beginHistory = (present) => ({ past: [], present, future: [], gesture: "" });

/**
 * All changes of one gesture are undone together.
 * @template T @param {History<T>} history @param {T} next @param {string} gesture @returns {History<T>}
 */
export function commit(history, next, gesture, depth = DEPTH) {
  const past = gesture === history.gesture ? history.past : [...history.past, history.present].slice(-depth);
  return { past, present: next, future: [], gesture };
}

/** @template T @param {History<T>} history @returns {History<T>} */
export function undo(history) {
  const { past, present, future } = history;
  if (!past.length) return history;
  return {
    past: past.slice(0, -1),
    present: past[past.length - 1],
    future: [...future, present],
    gesture: "",
  };
}

/** @template T @param {History<T>} history @returns {History<T>} */
export function redo(history) {
  const { past, present, future } = history;
  if (!future.length) return history;
  return {
    past: [...past, present],
    present: future[future.length - 1],
    future: future.slice(0, -1),
    gesture: "",
  };
}
