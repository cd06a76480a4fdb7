// Turning numbers into the board's colours.

/** @typedef {import("../lib/theme.js").Theme} Theme */

/** The colour of an equation's term and of its cell. @param {Theme} colours @param {string} name */
export function termColour({ terms, soft }, name) {
  if (name === "trace" || name === "imagined") return name === "trace" ? terms.old : soft;
  if (name === "old" || name === "reward") return terms[name];
  return [terms.next, terms.next1, terms.next2, terms.next3][(Number(name.slice(4)) || 0) % 4];
}

/** @param {string} hex */
export const channels = (hex) => [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));

/** @param {string} from @param {string} to @param {number} share */
export function mix(from, to, share) {
  const [a, b] = [channels(from), channels(to)];
  return `#${a
    .map((part, i) =>
      Math.round(part + (b[i] - part) * share)
        .toString(16)
        .padStart(2, "0"),
    )
    .join("")}`;
}

const SHADES = 64;

/**
 * @typedef {object} Scale
 * @property {number} low
 * @property {number} high
 * @property {"signed" | "amount" | "category"} kind
 * @property {string[]} shades
 * @property {(value: number) => number} shade Index into `shades`.
 */

/** Rounds up to a figure that a legend can show, and that seldom changes as values do. @param {number} x */
function roundUp(x) {
  const unit = 10 ** Math.floor(Math.log10(x));
  return (
    x && Number((unit * ([1, 1.5, 2, 3, 5, 7.5].find((m) => m * unit >= x * 0.9999) ?? 10)).toPrecision(2))
  );
}

/** The least and the greatest finite entry, with 0 between them. @param {Float32Array[]} tables */
function spanOf(tables) {
  let least = 0;
  let most = 0;
  for (const table of tables) {
    for (let i = 0; i < table.length; i++) {
      const value = table[i];
      if (value < least && value > -Infinity) least = value;
      else if (value > most && value < Infinity) most = value;
    }
  }
  return [least, most];
}

/** Differences of these values that are below this size come from rounding alone. @param {Float32Array[]} values */
export const noiseIn = (values) => 1e-10 * (Math.max(...spanOf(values).map(Math.abs)) || 1);

/**
 * One scale for all of `tables`. Entries within `noise` of 0 do not stretch it, and so stay blank.
 * @param {Float32Array[]} tables @param {Scale["kind"]} kind @param {Theme} colours @returns {Scale}
 */
export function scaleFor(tables, kind, colours, noise = 0) {
  const [least, most] = spanOf(tables).map((end) => (Math.abs(end) > noise ? end : 0));
  if (kind === "category") {
    const shades = [0.3, 0.5].flatMap((share) =>
      colours.series.map((colour) => mix(colours.floor, colour, share)),
    );
    return {
      low: 0,
      high: most,
      kind,
      shades,
      shade: (value) => (Math.abs(Math.round(value)) * 3) % shades.length,
    };
  }
  const low = -roundUp(-least) || (most || kind === "amount" ? 0 : -1);
  const high = roundUp(most) || (least ? 0 : 1);
  if (
    latest?.colours !== colours ||
    `${latest.low} ${latest.high} ${latest.kind}` !== `${low} ${high} ${kind}`
  )
    latest = { colours, ...ramp(low, high, kind, colours) };
  return latest;
}
/** Most frames keep the scale of the one before. @type {(Scale & {colours: Theme}) | undefined} */
let latest;

/** @param {number} low @param {number} high @param {Scale["kind"]} kind @param {Theme} colours @returns {Scale} */
function ramp(low, high, kind, colours) {
  const reach = Math.max(-low, high);
  const shades = Array.from({ length: 2 * SHADES + 1 }, (_, i) =>
    mix(
      colours.floor,
      i < SHADES ? colours.low : kind === "amount" ? colours.much : colours.high,
      Math.abs(i - SHADES) / SHADES,
    ),
  );
  // Amounts such as visits span orders of magnitude, and a square root lets the small ones show.
  const spread = kind === "amount" ? (/** @type {number} */ x) => Math.sqrt(Math.max(x, 0)) : Number;
  return {
    low,
    high,
    kind,
    shades,
    shade: (value) => SHADES + Math.round(SHADES * spread(Math.max(-1, Math.min(1, value / reach)))),
  };
}
