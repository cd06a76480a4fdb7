// Undo and redo. In a running experiment, an undo is one more edit: what was learned stays.
import { computed, effect, signal } from "@preact/signals";
import { tell } from "../lib/toasts.js";
import { opened } from "./opening.js";
import { setPainted } from "./policy.js";
import { ask, frame, NEEDS_CONNECTION, offline, recipe, report, superseded, view } from "./store.js";
import { setFields, world, worldText } from "./world.js";

/** @typedef {{world: string} | {painted: Wire.View["painted"]}} Memento */

const DEPTH = 200;
/** @type {import("@preact/signals").Signal<Memento[]>} */
export const past = signal([]);
/** @type {import("@preact/signals").Signal<Memento[]>} */
export const future = signal([]);

/** The timeline stands before an edit of the world, which cannot be undone from where it has not happened. */
export const rewound = computed(() =>
  Boolean(recipe.value?.marks.some(({ kind, step }) => kind === "world" && step > (frame.value?.step ?? 0))),
);

effect(() => {
  if (opened.value) past.value = future.value = [];
});

/** @param {"world" | "painted"} what @returns {Memento} */
const present = (what) => (what === "world" ? { world: worldText() } : { painted: view.value.painted });

/** Call before a change that should be one undo. @param {"world" | "painted"} [what] */
export function remember(what = "world") {
  past.value = [...past.value.slice(-DEPTH), present(what)];
  future.value = [];
}

/** Sets fields of the world as one undo. @param {import("./world.js").Fields} fields */
export function changeWorld(fields) {
  remember();
  setFields(fields);
}

/** Replaces the world by a document. Rejects if the server refuses it. @param {string} document */
export async function replaceWorld(document) {
  const before = present("world");
  await ask({ type: "edit", document });
  past.value = [...past.value.slice(-DEPTH), before];
  future.value = [];
}

/** @param {typeof past} from @param {typeof past} to */
function travel(from, to) {
  const memento = from.value.at(-1);
  if (!memento || rewound.value || superseded.value) return;
  const fields = "world" in memento && JSON.parse(memento.world);
  const whole = fields && (fields.states || world.value.kind === "graph");
  if (whole && offline.value) return tell(NEEDS_CONNECTION);
  from.value = from.value.slice(0, -1);
  to.value = [...to.value, present("world" in memento ? "world" : "painted")];
  if ("painted" in memento) return setPainted(memento.painted);
  if (whole) ask({ type: "edit", document: memento.world }).catch(report);
  else
    setFields({
      ...Object.fromEntries(Object.keys(JSON.parse(worldText())).map((name) => [name, null])),
      ...fields,
    });
}

export const undo = () => travel(past, future);
export const redo = () => travel(future, past);
