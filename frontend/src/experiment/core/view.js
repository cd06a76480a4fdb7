// A view holds two kinds of thing: where the user is looking, and what the user has made there.
// Only what was made takes part in Undo.

/** The parts that are made, as paths into the view. */
const MADE = [
  "painted",
  "unfinished",
  "set_aside",
  "chains.places",
  "fog.moves",
  "fog.seed",
  ..."methods seeds seed unit length measure action vary values points smooth"
    .split(" ")
    .map((name) => `study.${name}`),
];

/** @typedef {Record<string, unknown>} Made By path. */

/** @param {any} view @param {string} path */
const partOf = (view, path) => path.split(".").reduce((part, name) => part?.[name], view);

/** @param {Wire.View} view @returns {Made} */
export const madeIn = (view) => Object.fromEntries(MADE.map((path) => [path, partOf(view, path)]));

/** The made parts in which `next` differs from `view`, or null. @param {Wire.View} view @param {Wire.View} next @returns {Made | null} */
export function madeChanges(view, next) {
  const differs = (/** @type {unknown} */ a, /** @type {unknown} */ b) =>
    a !== b && JSON.stringify(a) !== JSON.stringify(b);
  const paths = MADE.filter((path) => differs(partOf(view, path), partOf(next, path)));
  return paths.length ? Object.fromEntries(paths.map((path) => [path, partOf(next, path)])) : null;
}

/** @param {Wire.View} view @param {Made} made @returns {Wire.View} */
export function withMade(view, made) {
  /** @type {any} */
  let whole = view;
  for (const [path, value] of Object.entries(made)) {
    if (partOf(whole, path) === value) continue;
    const [outer, inner] = path.split(".");
    whole = { ...whole, [outer]: inner ? { ...whole[outer], [inner]: value } : value };
  }
  return whole;
}

/** A view with all that it leaves out filled in. @param {Partial<Wire.View> | undefined} given @param {Wire.View} defaults @returns {Wire.View} */
export function completeView(given, defaults) {
  /** @type {any} */
  const whole = { ...defaults, ...given };
  for (const [name, part] of Object.entries(defaults)) {
    if (part?.constructor === Object) whole[name] = { ...Object(part), ...whole[name] };
  }
  return whole;
}
