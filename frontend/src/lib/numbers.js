// Numbers as people type them: 2.5, 2,5, −1/3, 1e-6, 25%, 10,000. What cannot be read for sure is refused.

/**
 * What a field takes, beyond any plain number.
 * @typedef {object} Kind
 * @property {boolean} [whole] Only whole numbers.
 * @property {boolean} [percent] Percentages too, as the field holds a chance or a share.
 */

/** Its message tells the user why a text was not taken for a number. */
export class Unreadable extends Error {}

const DECIMAL = /^(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i;
/** Digits in threes, with one mark between them and perhaps another before the decimals. */
const GROUPED =
  /^(?<units>[1-9]\d{0,2}(?<mark>[,. '’])\d{3}(\k<mark>\d{3})*)((?!\k<mark>)[.,](?<decimals>\d+))?$/;
/** A thousand in some countries, and one in others. */
const TWO_WAYS = /^[1-9]\d{0,2}[.,]\d{3}$/;
const SIGNED = /^(?<sign>[+-]?) ?(?<digits>.*)$/;
const LONGEST = 400; // characters, which is enough to write out any float
const LARGEST_DENOMINATOR = 100; // of a fraction that is shown as one

/** With plain minus signs and spaces, and no space inside a fraction or a percentage. @param {string} text */
const tidy = (text) =>
  text
    .replace(/[−–‒‐‑]/g, "-")
    .replace(/\s+/g, " ")
    .replace(/ ?[/⁄] ?/g, "/")
    .replaceAll(" %", "%")
    .trim();

/** @param {string} text */
const quoted = (text) => `“${text.length > 30 ? `${text.slice(0, 30)}…` : text}”`;

/** A signed number with no fraction bar and no percent sign, or NaN. @param {string} text */
function plainValue(text) {
  const { sign = "", digits = "" } = SIGNED.exec(text)?.groups ?? {};
  const grouped = GROUPED.exec(digits)?.groups;
  // 1.250 is how this page itself writes one and a quarter.
  const pointed = TWO_WAYS.test(digits) && digits.includes(".");
  if (grouped && !pointed)
    return Number(`${sign}${grouped.units.replace(/\D/g, "")}.${grouped.decimals ?? 0}`);
  return DECIMAL.test(digits) ? Number(sign + digits.replace(",", ".")) : Number.NaN;
}

/** The numerator and denominator of a tidy text, or null if it is no number. @param {string} text */
function termsOf(text) {
  const terms = text.replace(/%$/, "").split("/");
  const sound = text.length <= LONGEST && terms.length <= 2 && !terms.map(plainValue).some(Number.isNaN);
  return sound ? terms : null;
}

/** Refuses 1,250 where it could be 1.25, and 1.000 where only whole numbers go. @param {string} term @param {Kind} kind */
function checkOneMeaning(term, { whole }) {
  const digits = term.replace(/^[+-] ?/, "");
  if (!TWO_WAYS.test(digits) || !digits.includes(whole ? "." : ",")) return;
  const large = term.replace(/[.,]/, "");
  const small = plainValue(term.replace(",", "."));
  throw new Unreadable(`${quoted(term)} could mean ${large} or ${small}. Type the one that you mean.`);
}

/** Whether a text is written as a number, even one that a field may refuse. @param {string} text */
const looksNumeric = (text) => termsOf(tidy(text)) !== null;

/** @param {string} typed @param {Kind} [kind] @returns {number} @throws {Unreadable} */
export function readNumber(typed, kind = {}) {
  const text = tidy(typed);
  const terms = termsOf(text);
  if (!terms) {
    const hint = `Type one such as ${kind.whole ? "12" : kind.percent ? "0.25, 1/4 or 25%" : "2.5 or 1/3"}.`;
    throw new Unreadable(text ? `${quoted(text)} is not a number. ${hint}` : `A number is needed. ${hint}`);
  }
  const inPercent = text.endsWith("%");
  if (inPercent && !kind.percent)
    throw new Unreadable(`${quoted(text)} is a percentage. Type a plain number.`);
  for (const term of terms) checkOneMeaning(term, kind);

  const [numerator, denominator = 1] = terms.map(plainValue);
  if (denominator === 0) throw new Unreadable(`${quoted(text)} divides by zero.`);
  const quotient = numerator / denominator;
  const value = inPercent ? withoutNoise(quotient / 100) : quotient;
  if (!(Math.abs(value) <= (kind.whole ? 2 ** 53 : Number.MAX_VALUE)))
    throw new Unreadable(`${quoted(text)} is too large.`);
  if (kind.whole && !Number.isInteger(value)) throw new Unreadable(`${quoted(text)} is not a whole number.`);
  return value || 0; // never −0
}

/**
 * The items of a list: words, and lists in brackets. Spaces, semicolons and commas part them, but a comma inside
 * a number belongs to it when something else parts the items, as in `0,1; 0,5`.
 * @param {string} typed @param {Kind} [kind] @returns {string[]} @throws {Unreadable}
 */
export function splitList(typed, { whole } = {}) {
  const pieces = (tidy(typed).match(/\[[^\]]*\]|[^ ;[\]]+/g) ?? [])
    .map((piece) => piece.replace(/^,|,$/g, ""))
    .filter(Boolean);
  return pieces.flatMap((piece) => {
    const items = piece.split(",").filter(Boolean);
    if (piece.startsWith("[") || items.length < 2) return [piece];
    if (!looksNumeric(piece)) return items;
    // No item of a list begins with a needless zero, so 0,05 and 1,000 are one number each.
    if (pieces.length > 1 || /,0\d/.test(piece)) return [piece];
    if (whole || items.length > 2) return items;
    throw new Unreadable(
      `${quoted(piece)} could be one number or two. Type ${items.join(".")} for one, or ${items.join("; ")} for two.`,
    );
  });
}

/** A list of numbers, with or without brackets round it. @param {string} typed @param {Kind} [kind] @throws {Unreadable} */
export function readNumbers(typed, kind = {}) {
  return splitList(typed.replace(/[[\]()]/g, " "), kind).map((item) => readNumber(item, kind));
}

/** A number as a field shows it: a decimal, or a simple fraction where the decimal would never end. @param {number} x */
export function writeNumber(x) {
  if (Number(x.toPrecision(10)) === x) return String(x);
  for (let denominator = 3; denominator <= LARGEST_DENOMINATOR && Math.abs(x) < 1000; denominator++) {
    const numerator = Math.round(x * denominator);
    if (Math.abs(numerator / denominator - x) > 1e-11 * Math.abs(x)) continue;
    const exact = numerator / denominator;
    return Number(exact.toPrecision(10)) === exact ? String(exact) : `${numerator}/${denominator}`;
  }
  return String(x);
}

/** 0.1 + 0.2 as 0.3. Whole numbers keep all their digits. @param {number} x */
export const withoutNoise = (x) => (Number.isInteger(x) ? x : Number(x.toPrecision(15)));
