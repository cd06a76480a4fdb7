import { signal } from "@preact/signals";
import { WHOLE } from "../board/geometry.js";
import { zoom } from "../board/Zoom.jsx";
import * as playback from "../experiment/playback.js";
import { frame, look, redo, undo, view } from "../experiment/store.js";
import { world } from "../experiment/world.js";
import { abandon, COMMON, KEY_MOVES, pick, tool } from "../features/editor/index.js";
import { guided } from "../features/lessons/index.js";
import { clickerAction, onShow, present, stopPresenting } from "../features/present/index.js";
import { keepSetting } from "../lib/settings.js";
import { projecting } from "../lib/theme.js";
import { openDialog } from "../ui/dialogs.js";
import { wayOf } from "../ui/UndoRedo.jsx";

/** Keys that type a character can be switched off, for people whose speech input would trip them. */
export const lettersOn = signal(localStorage.getItem("bellmaze.letters") !== "off");

/** @param {boolean} on */
export function setLetters(on) {
  lettersOn.value = on;
  keepSetting("bellmaze.letters", on ? "on" : "off");
}

/** @param {number} share Of the whole timeline. */
function leap(share) {
  const { step = 0, reached = 0 } = frame.value ?? {};
  playback.seek(
    Math.max(0, Math.min(reached, step + Math.sign(share) * Math.ceil(Math.abs(share) * reached))),
  );
}

/** @type {{keys: string[], shown: string, does: string, act: (key: string) => unknown}[]} */
export const SHORTCUTS = [
  { keys: [" "], shown: "Space", does: "Play or pause", act: playback.togglePlay },
  { keys: ["ArrowRight", "."], shown: "→ or .", does: "One update on", act: playback.step },
  { keys: ["ArrowLeft", ","], shown: "← or ,", does: "One update back", act: playback.back },
  { keys: ["e"], shown: "E", does: "One episode or sweep", act: playback.round },
  {
    keys: ["[", "]"],
    shown: "[ ]",
    does: "Along the timeline",
    act: (key) => leap(key === "[" ? -0.05 : 0.05),
  },
  {
    keys: ["Home", "End"],
    shown: "Home End",
    does: "The timeline's ends",
    act: (key) => leap(key === "Home" ? -1 : 1),
  },
  {
    keys: ["ArrowUp", "ArrowDown"],
    shown: "↑ ↓",
    does: "Faster, slower",
    act: (key) => playback.setNotch(playback.notch() + (key === "ArrowUp" ? 1 : -1)),
  },
  { keys: ["r"], shown: "R", does: "Reset", act: playback.reset },
  {
    keys: [..."12345"],
    shown: "1 – 5",
    does: "Wall, red, goal, start, erase",
    act: (key) => world.value.kind === "maze" && pick(COMMON[Number(key) - 1]),
  },
  {
    keys: [..."ipd"],
    shown: "I P D",
    does: "Inspect, policy, drive",
    act: (key) => pick(key === "i" ? "inspect" : key === "p" ? "policy" : "drive"),
  },
  {
    keys: [..."+=-0"],
    shown: "+ − 0",
    does: "Zoom in, out, to fit",
    act: (key) => (key === "0" ? look({ camera: WHOLE }) : zoom(key === "-" ? 1 / 1.6 : 1.6)),
  },
  {
    keys: ["Escape"],
    shown: "Escape",
    does: "Drop a shape or the selection",
    act: () => [abandon(), look({ selected: null })],
  },
  {
    keys: ["f"],
    shown: "F",
    does: "Present, or stop",
    act: () => (projecting.value ? stopPresenting() : present()),
  },
  { keys: ["?"], shown: "?", does: "This list", act: () => openDialog("help") },
];

/** These also work in a scene, and on pages that have no transport. */
const EVERYWHERE = ["Escape", "f", "?"];

/** The keys that a focused control needs for itself. @param {Element} target @param {string} key */
function isTaken(target, key) {
  if (target.closest("textarea, input[type=text]")) return true;
  // A control that was clicked keeps the focus, but only one reached by keyboard keeps its keys.
  if (target.contains(clicked) && target.matches("select, input[type=range]")) return false;
  if (target.closest("select")) return true;
  if (target.closest("input[type=range], .scroll:focus-visible, ol:focus-visible")) return key in KEY_MOVES;
  return key === " " && Boolean(target.closest("button, input, a")) && !clicked;
}

const CLICKER = ["PageDown", "PageUp", "F5"];
/** What the pointer last pressed, until Tab is used. @type {Node | null} */
let clicked = null;

/** @param {typeof ownAction} actionFor What a key does on this page. */
export function listenToKeys(actionFor) {
  addEventListener("pointerdown", ({ target }) => {
    clicked = target instanceof Node ? target : null;
  });
  addEventListener("keydown", (event) => {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (key === "Tab") clicked = null;
    const covered = document.querySelector("dialog[open], :popover-open");
    const taken = event.target instanceof Element && isTaken(event.target, key);
    // A clicker's keys type nothing, so they work wherever the focus is.
    if (
      event.defaultPrevented ||
      (covered && key !== "F5") ||
      (taken && !(onShow.value && CLICKER.includes(key)))
    )
      return;
    const act = actionFor(event, key);
    if (!act) return;
    event.preventDefault();
    event.stopImmediatePropagation(); // a page with keys of its own must not act on this one too
    act();
  });
}

/** Whether a key is left to the browser or to speech input. @param {KeyboardEvent} event @param {string} key */
const isLeftAlone = ({ altKey }, key) =>
  (altKey && key.length > 1) || (key.length === 1 && key !== " " && !lettersOn.value);

/** @param {string} key */
function shortcutFor(key) {
  const shortcut = SHORTCUTS.find(({ keys }) => keys.includes(key));
  return shortcut && (() => shortcut.act(key));
}

/** A watched script only goes forward, and its world is not ours to edit. */
const LOOKING = [..."+=-0", "Escape"];
const FORWARD = [" ", "ArrowRight", ".", "e", "ArrowUp", "ArrowDown"];

/** @type {typeof ownAction} */
export function watcherAction(event, key) {
  if (event.ctrlKey || event.metaKey || isLeftAlone(event, key) || !frame.value) return undefined;
  return LOOKING.includes(key) || (FORWARD.includes(key) && !frame.value.over) ? shortcutFor(key) : undefined;
}

/** @param {KeyboardEvent} event @param {string} key @returns {(() => unknown) | undefined} */
export function ownAction(event, key) {
  const { ctrlKey, metaKey, altKey } = event;
  if ((ctrlKey || metaKey) && !altKey) {
    const way = wayOf(event);
    return way && !guided.value ? { undo, redo }[way] : undefined;
  }
  if (isLeftAlone(event, key)) return undefined;
  const { page, fog } = view.value;
  const running = !guided.value && (page === "board" || (page === "fog" && fog.tab === "state"));
  const forClicker = clickerAction(key);
  if (forClicker || !(running || EVERYWHERE.includes(key))) return forClicker;
  const legal = frame.value?.boards.find((board) => board.walker)?.walker?.actions;
  if (tool.value === "drive" && legal && key in KEY_MOVES) {
    const action = [KEY_MOVES[key], "exit"].find((candidate) => legal.includes(candidate));
    return () => action && playback.drive(action);
  }
  return shortcutFor(key);
}
