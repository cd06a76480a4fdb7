const GROUPED = new Intl.NumberFormat("en-US");
/** @param {string} text */
const typeset = (text) => text.replace("e+", "e").replaceAll("-", "−").replace("Infinity", "∞");

/** A number in a table or a sentence. @param {number | null | undefined} x */
export function number(x) {
  if (x == null || Number.isNaN(x)) return "–";
  const size = Math.abs(x);
  if (size && size < Infinity && (size < 0.001 || size >= 1e7)) return typeset(x.toExponential(1));
  return typeset(String(Number(size >= 1 ? x.toFixed(2) : x.toPrecision(3))));
}

/** With up to so many significant digits. @param {number} x @param {number} digits */
export function significant(x, digits) {
  const rounded = Number(x.toPrecision(digits));
  return typeset(rounded && Math.abs(rounded) < 0.0001 ? rounded.toExponential() : String(rounded));
}

/** The half-width of a sampled value's 95% interval. @param {{margin: number}} sampling */
export const margin = (sampling) => `± ${number(Number(sampling.margin.toPrecision(2)))}`;

/** A policy's value, which may be sampled. @param {number} x @param {{margin: number} | null} sampling */
export const withMargin = (x, sampling) => (sampling ? `${number(x)} ${margin(sampling)}` : number(x));

/** @param {number} x */
export const signed = (x) => (x > 0 ? "+" : "") + number(x);

/** @param {number} n */
export const count = (n) => GROUPED.format(n);

const COMPACT = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });
/** 1.2K, 35M. @param {number} n */
export const compact = (n) =>
  Math.abs(n) < 1000 || Math.abs(n) >= 1e15 ? number(n) : typeset(COMPACT.format(n));

/** @param {number} p */
export const percent = (p) => `${Number((100 * p).toPrecision(3))}%`;

/**
 * A number in a cell: at most five characters, with the decimals that suit a board of values up to `scale`.
 * @param {number} x
 * @param {number} scale
 */
export function cellNumber(x, scale) {
  const size = Math.abs(x);
  if (size === 0) return "0";
  if (size >= 999.5) return size < 1e15 ? compact(Number(x.toPrecision(2))) : typeset(x.toExponential(0));
  if (size < 0.0995) {
    // A small value gets all the decimals that fit, so that it does not pass for zero.
    const rounded = Number(x.toFixed(x < 0 ? 2 : 3));
    return rounded ? typeset(String(rounded)) : "≈0";
  }
  return typeset(x.toFixed(size >= 99.95 ? 0 : scale > 2 || size >= 9.995 ? 1 : 2));
}

/** A field's name at the start stays as it must be typed, and so does a symbol. @param {string} text */
export const capitalised = (text) =>
  /^(\S+: |\p{Script=Greek}|[b-z][ (])/u.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1);

const WHEN = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
});
const LONG_AGO = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
/** @param {number} time */
export const when = (time) => (Date.now() - time < 300 * 86_400_000 ? WHEN : LONG_AGO).format(time);
