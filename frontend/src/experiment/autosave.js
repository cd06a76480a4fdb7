// Keeping the experiment on the board safe in the library, through reloads, restarts and rewritten history.
import { effect, signal } from "@preact/signals";
import { count } from "../lib/format.js";
import { newId } from "../lib/id.js";
import { pack } from "../lib/packing.js";
import { hidden } from "../lib/settings.js";
import { storageFull, tell } from "../lib/toasts.js";
import { entries, readEntry, removeEntry, shelveWaiting, writeEntry } from "../storage/library.js";
import { algorithm } from "./catalog.js";
import { described, frame, methods, recipe, scene, tunings, view } from "./store.js";
import { draft, world, worldText } from "./world.js";

/** @typedef {import("../storage/library.js").Entry} Entry */

const TAB = "bellmaze.tab";
const LONG_RUN = 1000; // steps
const SPARES = 10;
/** The board holds a lesson's scene, which the library does not keep. */
export const borrowed = signal(false);
/** The library entry that this tab writes to, and what it last knew to be there. */
let kept = { id: newId(), time: 0, text: "" };

/** The document that was opened last, and what the library said of it. */
let given = { text: "", about: "" };

/** The experiment document of the frame on show, if any. Its recipe stays the server's text, untouched. */
export function momentText() {
  if (!frame.value || !recipe.value) return "";
  const { step, update, reached, checksum } = frame.value;
  const moment = JSON.stringify({ step, update, reached, checksum, view: view.value });
  return `${recipe.value.document.slice(0, -1)},${moment.slice(1)}`;
}

/** What this tab last worked on, or else any tab. */
export function latestEntry() {
  return readEntry(sessionStorage.getItem(TAB)) ?? entries().find(({ saved, spare }) => !saved && !spare);
}

/** Another experiment takes the board. @param {{text: string, entry?: Entry, lent?: boolean}} next */
export function keepInstead({ text, entry, lent = false }) {
  kept =
    entry && !entry.saved && !entry.spare
      ? { id: entry.id, time: entry.time, text }
      : { id: newId(), time: 0, text: "" };
  given = { text, about: entry?.about ?? "" };
  borrowed.value = lent;
  if (!lent) sessionStorage.setItem(TAB, kept.id);
}

/** Makes the borrowed experiment the user's own. It is stored once it changes. */
export function keepBorrowed() {
  borrowed.value = false;
  kept.text = momentText();
}

/** Keeps this moment as it is now, whatever happens to the experiment later. */
export function saveCopy() {
  writeEntry({ ...entryNow(newId(), unconfirmed()), saved: true });
  if (storageFull.value)
    tell("The browser's storage is full. Download the experiment file to keep it.", true);
  else tell("Saved in this browser, under Open.");
}

/** The changes that the page shows and the run lacks. @returns {Pick<Entry, "draft" | "tunings"> | null} */
function unconfirmed() {
  return draft.value || tunings().length ? { draft: draft.value, tunings: tunings() } : null;
}

export function autosave(changes = unconfirmed()) {
  const text = momentText() + (changes ? JSON.stringify(changes) : "");
  if (!(frame.value || changes) || borrowed.value || text === kept.text) return;
  // Another tab has gone on with the same experiment, so this one carries on under a new entry.
  const overtaken = (readEntry(kept.id)?.time ?? kept.time) !== kept.time;
  const entry = entryNow(overtaken ? newId() : kept.id, changes);
  if (!overtaken && !kept.time) entry.id = twinOf(entry)?.id ?? entry.id;
  const id = writeEntry(entry);
  if (!id) return;
  kept = { id, time: entry.time, text };
  sessionStorage.setItem(TAB, id);
}

/** Keeps the run as it stands if `next` cuts it short, and without the edit that does so. @param {Wire.Frame} next */
export function keepWhatIsDropped(next) {
  if (borrowed.value) return;
  if (dropsEdits(next)) {
    autosave(null);
    kept = { id: newId(), time: 0, text: "" };
    tell("The run with its earlier edits is kept under Open.");
  } else if (dropsRun(next)) {
    // Its world lives on in this tab, so old copies can make room.
    const spares = entries().filter((entry) => entry.spare);
    for (const { id } of spares.slice(SPARES - 1)) removeEntry(id);
    if (writeEntry({ ...entryNow(newId(), null), spare: true })) tell("The earlier run is kept under Open.");
  }
}

/** Whether a frame's recipe has lost edits, other than one taken back on the spot. @param {Wire.Frame} next */
function dropsEdits(next) {
  const staying = new Set(next.recipe?.marks.map((mark) => mark.step)).add(next.step);
  return Boolean(next.recipe && recipe.value?.marks.some((mark) => !staying.has(mark.step)));
}

/** Whether a frame has lost much of the timeline, as by Reset or another algorithm. @param {Wire.Frame} next */
function dropsRun(next) {
  const { reached = 0, over = false } = frame.value ?? {};
  // A planner that has converged can simply be run to its end again.
  const solved = over && described.value.unit === "sweep";
  return !hidden && !solved && reached - next.reached >= LONG_RUN;
}

/** @param {string} id @param {ReturnType<typeof unconfirmed>} changes @returns {Entry} */
function entryNow(id, changes) {
  const titles = methods.value.map((method) => algorithm(method.algorithm).title).join(" · ");
  const seen = changes ? worldText() : scene.value?.world;
  return {
    id,
    name: world.value.fields.name ?? "Untitled",
    about: (!frame.value && given.about) || `${titles}, step ${count(frame.value?.step ?? 0)}`,
    time: Date.now(),
    saved: false,
    packed: pack(momentText() || given.text),
    picture: seen && (changes || recipe.value?.marks.length) ? pack(seen) : undefined,
    ...changes,
  };
}

/** An entry that holds just the same, so that browsing presets does not fill the list. @param {Entry} entry */
function twinOf(entry) {
  return entries().find(
    (other) =>
      !other.saved && !other.spare && !other.draft && !other.tunings && other.packed === entry.packed,
  );
}

export function startAutosaving() {
  storageFull.value = !shelveWaiting();
  addEventListener("pagehide", () => autosave());
  document.addEventListener("visibilitychange", () => autosave());
  addEventListener("beforeunload", (event) => storageFull.value && event.preventDefault());
  let due = false;
  effect(() => {
    void [frame.value, view.value, draft.value];
    if (due) return;
    due = true;
    const save = () => {
      due = false;
      autosave();
    };
    // Packing a huge maze takes a while, so it is done less often.
    setTimeout(save, 300 + (recipe.peek()?.document.length ?? 0) / 100);
  });
}
