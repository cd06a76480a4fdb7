// The light, dark and projected palettes. Blue and orange stay apart for every kind of colour blindness.
import { computed, effect, signal } from "@preact/signals";
import { keepSetting } from "./settings.js";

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
