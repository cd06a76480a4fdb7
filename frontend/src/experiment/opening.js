// The experiment in this tab: opening one, and opening it again after a reload or a lost connection.
import { batch, signal } from "@preact/signals";
import { pack, unpack } from "../lib/packing.js";
import { hidden } from "../lib/settings.js";
import { complain } from "../lib/toasts.js";
import { Dropped } from "../transport/line.js";
import {
  autosave,
  keepInstead,
  keepWhatIsDropped,
  latestEntry,
  momentText,
  startAutosaving,
} from "./autosave.js";
import { catalog } from "./catalog.js";
import {
  abandonUnsettled,
  ask,
  connect,
  frame,
  hooks,
  lastCommand,
  look,
  methods,
  resendTunings,
  scene,
  sendLatest,
  serving,
  superseded,
  view,
} from "./store.js";
import { draft, openLayout, setFields } from "./world.js";

/**
 * @typedef {object} Opening
 * @property {string} text
 * @property {import("../storage/library.js").Entry} [entry]
 * @property {boolean} [resumed] It is the run on the board, on a new connection.
 * @property {boolean} [previewed] Its world is on the board ahead of its run.
 * @property {boolean} [lent]
 * @property {number} [command]
 */

/** Counts the experiments opened in this tab. */
export const opened = signal(0);
/** Asked for, and not on the board yet. The server takes them in turn, and may show each. @type {Opening[]} */
let openings = [];
/** The server has had no run on this connection yet. */
let fresh = true;

export function experimentText() {
  return momentText() || (openings.at(-1)?.text ?? "");
}

export function link() {
  return `${location.href.split("#")[0]}#e=${pack(experimentText())}`;
}

/**
 * A new experiment on a world document, seen much as the present one is.
 * @param {string} text @param {{algorithm: string, parameters?: object, rivals?: object[], view?: object}} fields
 */
export function onWorld(text, fields) {
  const { numbers, arrows, wedges, page, study } = view.value;
  // A study of the user's own design goes on with the new world. Any other gives way to the board.
  const place = page !== "study" ? { page } : study.shown === "own" ? { page, study } : {};
  const seen = { numbers, arrows, wedges, ...place, ...fields.view };
  return `{"world":${text},${JSON.stringify({ ...fields, view: seen }).slice(1)}`;
}

/** @param {Wire.PresetCard} preset */
export function onPreset({ world, algorithm, parameters, group, view: own }) {
  // The Fog page is for the presets that ask for it.
  const place = view.value.page === "fog" ? { page: "board" } : {};
  // A comparison goes on in the next maze.
  const [first, ...rivals] = methods.value;
  const cast =
    rivals.length && group === catalog.presets[0].group ? { ...first, rivals } : { algorithm, parameters };
  return onWorld(world, { ...cast, view: { ...place, ...own } });
}

/** Opens an experiment document. The one on the board stays in the library. @param {string} text */
export function openExperiment(text) {
  return open({ text });
}

/** @param {import("../storage/library.js").Entry} entry */
export function openEntry(entry) {
  return open({ text: unpack(entry.packed), entry });
}

/** Opens a lesson's scene. @param {string} text */
export const borrow = (text) => open({ text, lent: true });

/** Back to what was on the board before the lesson. */
export function giveBack() {
  autosave();
  return open(lastOpened());
}

/** @param {Opening} wanted */
const replaces = (wanted) => !wanted.resumed && !wanted.previewed;

/** @param {Opening[]} pending */
function awaiting(pending) {
  openings = pending;
  superseded.value = pending.some(replaces);
  serving.value = false;
}

/** Resolves to whether it opened. @param {Opening} wanted */
async function open(wanted) {
  autosave();
  const answer = ask({ type: "open", experiment: wanted.text });
  wanted.command = lastCommand();
  awaiting([...openings, wanted]);
  try {
    await answer;
    return true;
  } catch (error) {
    if (error instanceof Dropped) return false;
    complain(/** @type {Error} */ (error));
    awaiting(openings.filter((other) => other !== wanted));
    if (openings.length) return false;
    forgetLink();
    // With nothing on the board yet, something has to be.
    if (!frame.value)
      open(wanted.entry || wanted.resumed ? { text: onPreset(catalog.presets[0]) } : lastOpened());
    else if (!fresh) catchUp();
    else if (!wanted.resumed) open({ text: momentText(), resumed: true });
    return false;
  }
}

/** Gives a new connection the experiment that was asked for last, or else the one on the board. */
function reopen() {
  const wanted = openings.at(-1) ?? { text: momentText(), resumed: true };
  [openings, fresh] = [[], true];
  open(wanted);
}

/** Before a frame is shown, settles whose it is. @param {Wire.Frame} next */
function receive(next) {
  fresh = false;
  const shown = openings.findLastIndex(({ command = 0 }) => command <= next.id);
  if (shown < 0) return keepWhatIsDropped(next);
  const wanted = openings[shown];
  awaiting(openings.slice(shown + 1));
  if (replaces(wanted)) {
    // What was changed meanwhile belongs to the experiment that leaves.
    autosave();
    abandonUnsettled();
    draft.value = wanted.entry?.draft ?? null;
    view.value = viewOf(wanted.text);
    keepInstead(wanted);
  }
  if (!wanted.resumed) {
    openLayout.value = null;
    opened.value++;
  }
  queueMicrotask(() => {
    if (replaces(wanted)) takeTunings(wanted);
    if (!wanted.resumed) autosave();
    if (!openings.length) catchUp();
  });
}

/** @param {Opening} wanted */
function takeTunings({ entry }) {
  for (const [kind, command] of entry?.tunings ?? []) sendLatest(kind, command);
}

/** What was changed while the server was away, or busy opening, reaches it now. */
function catchUp() {
  resendTunings();
  look(view.value);
  if (draft.value) setFields(draft.value);
  forgetLink();
  serving.value = true;
}

/** @param {string} text @returns {Wire.View} */
function viewOf(text) {
  const whole = { ...catalog.view, ...JSON.parse(text).view };
  for (const [name, part] of Object.entries(catalog.view)) {
    if (part?.constructor === Object) whole[name] = { ...Object(part), ...whole[name] };
  }
  return whole;
}

/** Once the experiment is in the library, a reload should go on from there and not from the link. */
export function forgetLink() {
  // An embedded page has no library, so its link stays.
  if (location.hash.startsWith("#e=") && !hidden) history.replaceState(null, "", location.href.split("#")[0]);
}

/** @returns {Opening} */
function lastOpened() {
  const entry = latestEntry();
  return entry ? { text: unpack(entry.packed), entry } : { text: onPreset(catalog.presets[0]) };
}

/** @returns {Opening | null} */
function linked() {
  try {
    return location.hash.startsWith("#e=") ? { text: unpack(location.hash.slice(3)) } : null;
  } catch (error) {
    complain(/** @type {Error} */ (error));
    forgetLink();
    return null;
  }
}

/** Shows a world that is known to be sound at once, as the server may be compiling for a while. @param {Opening} first */
function previewed(first) {
  const { text, entry } = first;
  const given = JSON.parse(text);
  batch(() => {
    keepInstead(first);
    view.value = viewOf(text);
    draft.value = entry?.draft ?? null;
    scene.value = {
      world: entry?.picture ? unpack(entry.picture) : JSON.stringify(given.world),
      layout: 0,
      states: null,
      methods: [{ algorithm: given.algorithm, parameters: {} }],
      seed: 0,
      same_episodes: false,
    };
  });
  return { ...first, previewed: true };
}

export function start() {
  openings = [linked() ?? previewed(lastOpened())];
  Object.assign(hooks, { connected: reopen, arriving: receive });
  connect();
  takeTunings(openings[0]);
  addEventListener("hashchange", () => {
    const wanted = linked();
    if (wanted) open(wanted);
  });
  startAutosaving();
}
