// Which boards an experiment has, as a method joins them or as they are set aside and brought back.

export const MOST_BOARDS = 4;

/** @typedef {(number | Wire.Method)[]} Cast A number stands for a present board. */

/**
 * The cast with `algorithm` on a board, or null if there is no room. It takes the place of the
 * first board that has one of the `replaceable` algorithms, or else joins the others.
 * @param {Wire.Method[]} methods @param {string} algorithm @param {string[]} [replaceable]
 * @returns {Cast | null}
 */
export function joining(methods, algorithm, replaceable = []) {
  const replaced = methods.findIndex((method) => replaceable.includes(method.algorithm));
  const board = replaced < 0 ? methods.length : replaced;
  if (board >= MOST_BOARDS) return null;
  /** @type {Cast} */
  const cast = [...methods.keys()];
  cast[board] = { algorithm, parameters: {} };
  return cast;
}

/** All that is set aside once only board `kept` is left. @param {Wire.Method[]} methods @param {number} kept @param {Wire.Method[]} earlier */
export const setAside = (methods, kept, earlier) => [...methods.toSpliced(kept, 1), ...earlier];

/** The cast of a single board with those that were set aside, and those for which there is no room. @param {Wire.Method[]} aside */
export const broughtBack = (aside) => ({
  cast: [0, ...aside.slice(0, MOST_BOARDS - 1)],
  left: aside.slice(MOST_BOARDS - 1),
});
