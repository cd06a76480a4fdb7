// A run's edits, as a list that never changes. A longer list shares all of the shorter one that it was made
// from, so adding an edit, or keeping the old list for Undo, costs the same however long it is.

/**
 * The last edit of a list stands for the whole list, and null for an empty one.
 * `leap` skips far back, so that a search takes logarithmic time (Myers's random-access stack).
 * @typedef {(Wire.EditText & {count: number, earlier: Edits, leap: Edits}) | null} Edits
 */

/** @param {Edits} edits */
export const countOf = (edits) => edits?.count ?? 0;

/** @param {Edits} edits @param {Wire.EditText} edit @returns {Edits} */
export function append(edits, { step, kind, text }) {
  const once = edits?.leap ?? null;
  const twice = once?.leap ?? null;
  const equalLeaps = countOf(edits) - countOf(once) === countOf(once) - countOf(twice);
  return { step, kind, text, count: countOf(edits) + 1, earlier: edits, leap: equalLeaps ? twice : edits };
}

/** The list without the edits at its end that are `late`. @param {Edits} edits @param {(edit: NonNullable<Edits>) => boolean} late */
function without(edits, late) {
  let left = edits;
  while (left && late(left)) left = left.leap && late(left.leap) ? left.leap : left.earlier;
  return left;
}

/** @param {Edits} edits @param {number} count */
export const firstOf = (edits, count) => without(edits, (edit) => edit.count > count);

/** @param {Edits} edits @param {number} step */
export const upToStep = (edits, step) => without(edits, (edit) => edit.step > step);

/** How many edits two lists share at their beginning. @param {Edits} one @param {Edits} other */
export function sharedCount(one, other) {
  let a = firstOf(one, countOf(other));
  let b = firstOf(other, countOf(one));
  while (a && b && a !== b) {
    const way = a.leap === b.leap ? "earlier" : "leap";
    a = a[way];
    b = b[way];
  }
  return countOf(a);
}

/** The JSON of each edit after the first `skipped`, oldest first. @param {Edits} edits */
export function textsOf(edits, skipped = 0) {
  const texts = [];
  for (let edit = edits; edit && edit.count > skipped; edit = edit.earlier) texts.push(edit.text);
  return texts.reverse();
}
