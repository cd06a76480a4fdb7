// The experiment in this tab: opening one, and keeping it safe through reloads and restarts.
import { batch, effect, signal } from "@preact/signals";
import { Dropped } from "../connection/line.js";
import { hidden } from "../present/storage.js";
import { algorithm, catalog } from "../state/catalog.js";
import {
  ask,
  connect,
  described,
  frame,
  hooks,
  lastCommand,
  look,
  methods,
  recipe,
  scene,
  view,
} from "../state/run.js";
import { complain, storageFull, tell } from "../state/toasts.js";
import { draft, openLayout, setFields, world, worldText } from "../state/world.js";
import { count } from "../ui/format.js";
import { entries, newId, readEntry, removeEntry, writeEntry } from "./library.js";
import { pack, unpack } from "./packing.js";

/** @typedef {import("./library.js").Entry} Entry */
/** @typedef {{text: string, entry?: Entry, resumed?: boolean, lent?: boolean, command?: number}} Opening */

const TAB = "bellmaze.tab";
const LONG_RUN = 1000; // steps
const SPARES = 10;
/** Counts the experiments opened in this tab. */
export const opened = signal(0);
/** The board holds a lesson's scene, which the library does not keep. */
export const borrowed = signal(false);
/** The library entry that this tab writes to, and what it last knew to be there. */
let kept = { id: newId(), time: 0, text: "" };
/** Asked for, and not on the board yet. @type {Opening | null} */
let opening = null;

/** The experiment document of this moment. Its recipe stays the server's text, untouched. */
export function experimentText() {
  if (!frame.value || !recipe.value) return opening?.text ?? "";
  const { step, update, reached, checksum } = frame.value;
  const moment = JSON.stringify({ step, update, reached, checksum, view: view.value });
  return `${recipe.value.document.slice(0, -1)},${moment.slice(1)}`;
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

/** @param {Entry} entry */
export function openEntry(entry) {
  return open({ text: unpack(entry.packed), entry });
}

/** Opens a lesson's scene. @param {string} text */
export const borrow = (text) => open({ text, lent: true });

/** Makes the borrowed experiment the user's own. It is stored once it changes. */
export function keepBorrowed() {
  borrowed.value = false;
  kept.text = experimentText();
}

/** Back to what was on the board before the lesson. */
export const giveBack = () => open(lastOpened());

/** Resolves to whether it opened. @param {Opening} wanted */
async function open(wanted) {
  autosave();

  opening = wanted;
  const answer = ask({ type: "open", experiment: wanted.text });
  wanted.command = lastCommand();
  try {
    await answer;
    return true;
  } catch (error) {
    if (error instanceof Dropped) return false;
    complain(/** @type {Error} */ (error));
    if (opening !== wanted) return false;
    opening = null;
    forgetLink();
    // With nothing on the board yet, something has to be.
    if (!frame.value)
      open(wanted.entry || wanted.resumed ? { text: onPreset(catalog.presets[0]) } : lastOpened());
    return false;
  }
}

/** @param {Opening} wanted */
function adopt({ text, entry, resumed, lent = false }) {
  opening = null;
  if (!resumed) {
    kept =
      entry && !entry.saved && !entry.spare
        ? { id: entry.id, time: entry.time, text }
        : { id: newId(), time: 0, text: "" };
    borrowed.value = lent;
    if (!lent) sessionStorage.setItem(TAB, kept.id);
    draft.value = entry?.draft ?? (frame.value || lent ? null : draft.value);
    openLayout.value = null;
    if (frame.value || lent) view.value = viewOf(text);
    opened.value++;
  }
  // What was changed while the server was away, or busy opening, reaches it now.
  queueMicrotask(() => {
    look(view.value);
    if (draft.value) setFields(draft.value);
    if (!resumed) autosave();
    forgetLink();
  });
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

/** @param {string} id @param {boolean} saved @returns {Entry} */
function entryNow(id, saved) {
  const titles = methods.value.map((method) => algorithm(method.algorithm).title).join(" · ");
  return {
    id,
    name: world.value.fields.name ?? "Untitled",
    about: `${titles}, step ${count(frame.value?.step ?? 0)}`,
    time: Date.now(),
    saved,
    packed: pack(experimentText()),
    picture: recipe.value?.marks.length ? pack(worldText()) : undefined,
    draft: draft.value,
  };
}

/** @param {Entry} entry */
function store(entry) {
  try {
    writeEntry(entry);
    storageFull.value = false;
  } catch {
    storageFull.value = true;
  }
  return !storageFull.value;
}

/** Keeps this moment as it is now, whatever happens to the experiment later. */
export function saveCopy() {
  if (store(entryNow(newId(), true))) tell("Saved in this browser, under Open.");
}

function autosave() {
  const text = experimentText() + (draft.value ? JSON.stringify(draft.value) : "");
  if (!frame.value || borrowed.value || text === kept.text) return;
  // Another tab has gone on with the same experiment, so this one carries on under a new entry.
  const overtaken = (readEntry(kept.id)?.time ?? kept.time) !== kept.time;
  const entry = entryNow(overtaken ? newId() : kept.id, false);
  if (!overtaken && !kept.time) entry.id = twinOf(entry)?.id ?? entry.id;
  if (!store(entry)) return;
  kept = { id: entry.id, time: entry.time, text };
  sessionStorage.setItem(TAB, entry.id);
}

/** An entry that holds just the same, so that browsing presets does not fill the list. @param {Entry} entry */
function twinOf(entry) {
  return entries().find(
    (other) => !other.saved && !other.spare && !other.draft && other.packed === entry.packed,
  );
}

/** @returns {Opening} */
function lastOpened() {
  const entry =
    readEntry(sessionStorage.getItem(TAB)) ?? entries().find(({ saved, spare }) => !saved && !spare);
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

/** Shows the first world at once, as the server may be compiling for a while. @param {Opening} first */
function preview({ text, entry }) {
  const given = JSON.parse(text);
  const trusted = entry || !location.hash.startsWith("#e=");
  const method = { algorithm: given?.algorithm, parameters: {} };
  batch(() => {
    view.value = trusted ? viewOf(text) : catalog.view;
    if (!trusted) return;
    scene.value = {
      world: JSON.stringify(given.world),
      layout: 0,
      states: null,
      methods: [method],
      seed: 0,
      same_episodes: false,
    };
  });
}

/** Whether a frame's recipe has lost edits, other than one taken back on the spot. @param {Wire.Frame} next */
function dropsEdits(next) {
  const staying = new Set(next.recipe?.marks.map((mark) => mark.step)).add(next.step);
  return Boolean(
    next.recipe && !borrowed.value && recipe.value?.marks.some((mark) => !staying.has(mark.step)),
  );
}

/** Whether a frame has lost much of the timeline, as by Reset or another algorithm. @param {Wire.Frame} next */
function dropsRun(next) {
  const { reached = 0, over = false } = frame.value ?? {};
  // A planner that has converged can simply be run to its end again.
  const solved = over && described.value.unit === "sweep";
  return !borrowed.value && !hidden && !solved && reached - next.reached >= LONG_RUN;
}

/** Copies the run to the library. Its world lives on in this tab, so old copies can make room. */
function keepSpare() {
  const spares = entries().filter((entry) => entry.spare);
  for (const { id } of spares.slice(SPARES - 1)) removeEntry(id);
  if (store({ ...entryNow(newId(), false), spare: true })) tell("The earlier run is kept under Open.");
}

export function start() {
  opening = linked() ?? lastOpened();
  preview(opening);
  hooks.connected = () => open(opening ?? { text: experimentText(), resumed: true });
  hooks.arriving = (next) => {
    if (opening?.command && next.id >= opening.command) {
      if (!scene.value) view.value = viewOf(opening.text);
      adopt(opening);
    } else if (dropsEdits(next)) {
      autosave();
      kept = { id: newId(), time: 0, text: "" };
      tell("The run with its earlier edits is kept under Open.");
    } else if (dropsRun(next)) keepSpare();
  };
  connect();

  addEventListener("hashchange", () => {
    const wanted = linked();
    if (wanted) open(wanted);
  });
  addEventListener("pagehide", autosave);
  document.addEventListener("visibilitychange", autosave);
  let due = false;
  effect(() => {
    const changing = [frame.value, view.value, draft.value];
    if (due || !changing[0]) return;
    due = true;
    const save = () => {
      due = false;
      autosave();
    };
    // Packing a huge maze takes a while, so it is done less often.
    setTimeout(save, 300 + (recipe.peek()?.document.length ?? 0) / 100);
  });
}
