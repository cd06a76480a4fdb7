// Which boards show a study's curves side by side.

/** @typedef {{algorithm: string, parameters: Record<string, unknown>}} Method */

/**
 * One method for each curve, with its value of the varied parameter. A method without that parameter has one curve.
 * @param {Pick<Studies.Design, "methods" | "vary" | "values">} design
 * @param {(algorithm: string, parameter: string) => boolean} takes
 * @returns {Method[]}
 */
export function curvesOf({ methods, vary, values }, takes) {
  return methods.flatMap(({ algorithm, parameters }) => {
    if (!vary || !values.length || !takes(algorithm, vary)) return [{ algorithm, parameters }];
    return values.map((value) => ({ algorithm, parameters: { ...parameters, [vary]: value } }));
  });
}

/** All of them if there is room, and otherwise the first and the last few. @template T @param {T[]} curves @param {number} room */
export const fitting = (curves, room) => curves.toSpliced(room / 2, Math.max(0, curves.length - room));
