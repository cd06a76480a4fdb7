// The board's colours. Blue and orange stay apart for every kind of colour blindness.

import { computed, effect, signal } from "@preact/signals";
import { keepSetting } from "../present/storage.js";

const LIGHT = {
  bold: 1, // how heavy lines and type are drawn
  page: "#f4f5f8",
  card: "#ffffff",
  ink: "#1b2130",
  soft: "#566076",
  line: "#dde1e9",
  wall: "#2b3246",
  floor: "#ffffff",
  goal: "#ffd554",
  onGoal: "#1b2130",
  pit: "#c9cfdc",
  hole: "#2b3246",
  bad: "#b91c24",
  good: "#0b6b3f",
  prize: "#a87900",
  cliff: "#fbdcdc",
  portal: "#e9defc",
  trail: "#1b2130",
  low: "#eba05e",
  high: "#62a3dd",
  much: "#a58be6",
  terms: {
    old: "#6428d0",
    reward: "#8a4b00",
    next: "#047447",
    next1: "#b01e6e",
    next2: "#0b63b5",
    next3: "#6b6100",
  },
  series: ["#1f68b5", "#d1651a", "#0b8a5a", "#9b3fbf", "#b3304a", "#7a6a00", "#566076", "#0d7f8c"],
};
/** @typedef {typeof LIGHT} Theme */

/** @type {Theme} */
const DARK = {
  bold: 1,
  page: "#0f121a",
  card: "#181c27",
  ink: "#f1f3f8",
  soft: "#a3acc0",
  line: "#2c3343",
  wall: "#717c96",
  floor: "#212736",
  goal: "#f7cb45",
  onGoal: "#1b2130",
  pit: "#3a4257",
  hole: "#07090e",
  bad: "#ff9c9c",
  good: "#7ee2ad",
  prize: "#f7cb45",
  cliff: "#4d2029",
  portal: "#372a5c",
  trail: "#f1f3f8",
  low: "#8f4b12",
  high: "#1b5c9f",
  much: "#5d41ad",
  terms: {
    old: "#c3a6ff",
    reward: "#ffc478",
    next: "#62dfa6",
    next1: "#ff9ccf",
    next2: "#86c5ff",
    next3: "#e2d566",
  },
  series: ["#6fb3f7", "#f7a05c", "#55d3a0", "#d297f0", "#ff8fa3", "#d9c84f", "#a3acc0", "#56cfdd"],
};
export const PRINT = LIGHT;

const system = matchMedia("(prefers-color-scheme: dark)");
const stored = localStorage.getItem("bellmaze.theme");
export const dark = signal(stored ? stored === "dark" : system.matches);
/** A projector washes colours out, and the back row is far away. */
export const projecting = signal(false);
const PROJECTED = {
  light: {
    ...LIGHT,
    bold: 1.6,
    ink: "#000000",
    soft: "#2c3345",
    line: "#8f98ab",
    wall: "#11151f",
    low: "#f2953f",
    high: "#4f9fe6",
  },
  dark: {
    ...DARK,
    bold: 1.6,
    ink: "#ffffff",
    soft: "#d5dae6",
    line: "#5b657d",
    wall: "#98a3bd",
    page: "#000000",
  },
};
export const theme = computed(() =>
  projecting.value ? PROJECTED[dark.value ? "dark" : "light"] : dark.value ? DARK : LIGHT,
);

export function toggleTheme() {
  dark.value = !dark.value;
  keepSetting("bellmaze.theme", dark.value ? "dark" : "light");
}

// The style sheet takes these colours from here, so that the page and its canvases cannot disagree.
effect(() => {
  const { style } = document.documentElement;
  style.colorScheme = dark.value ? "dark" : "light";
  style.setProperty("--reward", theme.value.terms.reward);
  for (const [name, colour] of Object.entries(theme.value)) {
    if (typeof colour === "string") style.setProperty(`--${name}`, colour);
  }
});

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

/** One scale for all of `tables`. @param {Float32Array[]} tables @param {Scale["kind"]} kind @param {Theme} colours @returns {Scale} */
export function scaleFor(tables, kind, colours) {
  let [least, most] = [0, 0];
  for (const table of tables) {
    for (let i = 0; i < table.length; i++) {
      const value = table[i];
      if (value < least && value > -Infinity) least = value;
      else if (value > most && value < Infinity) most = value;
    }
  }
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
