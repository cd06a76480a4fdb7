// What is on show, whichever source it comes from, and the ways to ask that source for something.
import { computed, signal } from "@preact/signals";
import { steady } from "../lib/signals.js";
import { tell } from "../lib/toasts.js";
import { algorithm } from "./catalog.js";
import { editsOf } from "./core/snapshot.js";
import { ServerSource } from "./server-source.js";

/** The user's own run. It is the source of every page but those of a script and a room. */
export const ownRun = new ServerSource();
const source = signal(/** @type {import("./source.js").Source} */ (ownRun));

/** For the page's root, before it shows anything. @param {import("./source.js").Source} other */
export function showFrom(other) {
  source.value = other;
}

const shown = computed(() => source.value.shown.value);

export const experimentId = computed(() => shown.value.id);
export const frame = computed(() => shown.value.frame);
export const view = steady(() => shown.value.view);
export const busy = computed(() => shown.value.busy);
export const outage = computed(() => shown.value.outage);
export const offline = computed(() => outage.value !== null);
export const leaving = computed(() => shown.value.leaving);
export const unsent = computed(() => shown.value.unsent);
/** Something that was asked for is not on show yet. */
export const waiting = computed(() => shown.value.waiting);
/** The board is not yet where it will come to rest. */
export const unsettled = computed(() => waiting.value || !frame.value || frame.value.hurrying);
/** The experiment as it stands, with the changes that are still on their way. */
export const snapshot = computed(() => shown.value.history?.present ?? null);
export const scene = steady(() => snapshot.value?.scene ?? null);
export const edits = computed(() => snapshot.value && editsOf(snapshot.value));
export const canUndo = computed(() => Boolean(shown.value.history?.past.length));
export const canRedo = computed(() => Boolean(shown.value.history?.future.length));

const GLANCE = 200; // ms
/** @type {{frame: Wire.Frame | null, time: number}} */
let glanced = { frame: null, time: 0 };
/** The frame for words and charts. Nobody can read a racing run at the board's pace, so they follow less often. */
export const readable = computed(() => {
  const next = frame.value;
  const now = performance.now();
  const { speed } = view.peek();
  const racing = next?.playing && (next.hurrying || !speed || speed > 100);
  const usual = racing && !next.scene && next.id === glanced.frame?.id;
  if (!usual || now > glanced.time + GLANCE) glanced = { frame: next, time: now };
  return glanced.frame;
});

export const methods = computed(() => scene.value?.methods ?? []);
/** The board whose parameters and updates the panels show. */
export const focus = computed(() => Math.max(0, Math.min(view.value.board, methods.value.length - 1)));
export const board = computed(() => readable.value?.boards[focus.value]);
export const described = computed(() => algorithm(methods.value[focus.value]?.algorithm));

/** @param {Partial<Wire.View>} changes */
export const look = (changes) => source.peek().look(changes);

/** @param {import("./core/work.js").Wish} wish */
const ask = (wish) => source.peek().ask(wish);

/** Moves along the timeline. Resolves to whether it did. @param {Ask.Command} command */
export const move = (command) => ask({ type: "move", command }).then(Boolean);

/** A move that the page makes by itself. It does not make a preset the user's own. @param {Ask.Command} command */
export const moveUnasked = (command) => ask({ type: "move", command, automatic: true });

/** A table or a program as text, or null. @param {Ask.Export["what"]} what @param {Ask.Export["format"]} [format] */
export async function exported(what, format) {
  const text = await ask({ type: "move", command: { type: "export", what, format } });
  return typeof text === "string" ? text : null;
}

/** Changes the experiment, in a way that Undo takes back. Resolves to whether it did. @param {import("./core/work.js").Change} what */
export const change = (what) => ask({ type: "change", ...what }).then(Boolean);

/** @param {import("./core/work.js").RunChange} command */
export function changeRun(command) {
  const unseen = command.type !== "edit" && command.type !== "tune";
  if (unseen && offline.peek()) tell("That will happen once the connection is back.");
  return change({ command });
}

export const undo = () => ask({ type: "undo" });
export const redo = () => ask({ type: "redo" });

/** Resolves once all that was asked for is on show, or cannot be for now. @returns {Promise<void>} */
export function settled() {
  return new Promise((resolve) => {
    const stop = waiting.subscribe((still) => {
      if (still) return;
      resolve();
      queueMicrotask(() => stop());
    });
  });
}
