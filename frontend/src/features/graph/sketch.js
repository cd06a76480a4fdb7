// The graph as it is being edited. A sound edit goes to the server at once; any other waits here to be finished.
import { batch, computed, effect, signal } from "@preact/signals";
import { replaceWorld } from "../../experiment/history.js";
import { opened } from "../../experiment/opening.js";
import { serving } from "../../experiment/store.js";
import { readWorld, world, worldText } from "../../experiment/world.js";
import { parseOrdered, writeOrdered } from "../../lib/json.js";
import { put } from "../../lib/settings.js";
import { Dropped } from "../../transport/line.js";
import { completeObservations, faultsOf } from "./changes.js";

/** @typedef {import("./changes.js").Sketch} Sketch */

/** Whether the editor stands beside the board. */
export const editing = signal(false);
/** The next tap on the board says where the selected state goes. */
export const moving = signal(false);
/** @type {import("@preact/signals").Signal<Sketch | null>} */
const unsent = signal(null);
const refusal = signal("");
let underWay = 0;
const WAITING = "bellmaze.sketch.";

/** @type {import("@preact/signals").ReadonlySignal<Map<string, any>>} */
const document = computed(() => (world.value.kind === "graph" ? parseOrdered(worldText()) : new Map()));
const inForce = computed(() =>
  writeOrdered(
    new Map(["states", "start", "observations"].map((field) => [field, document.value.get(field)])),
  ),
);

/** @type {import("@preact/signals").ReadonlySignal<Sketch>} */
export const sketch = computed(
  () => unsent.value ?? { states: new Map(), ...Object.fromEntries(parseOrdered(inForce.value)) },
);

/** The graph with the edits that are not in force yet, if there are any. */
export const sketched = computed(() => {
  if (!unsent.value) return null;
  const fields = JSON.parse(writeOrdered(new Map(Object.entries(unsent.value))));
  return readWorld(fields, 0, [...unsent.value.states.keys()]);
});

/** What keeps the sketch from taking effect. @type {import("@preact/signals").ReadonlySignal<import("./changes.js").Fault[]>} */
export const faults = computed(() =>
  refusal.value ? [{ text: refusal.value }] : unsent.value ? faultsOf(unsent.value) : [],
);

export function discard() {
  sessionStorage.removeItem(WAITING + inForce.value);
  batch(() => {
    unsent.value = null;
    refusal.value = "";
  });
}

// An undo, or another experiment, leaves nothing for the sketch to build on. It waits in the tab's storage,
// with the graph that it was made from, until that graph is back.
effect(() => {
  if (!inForce.value || !opened.value || underWay) return;
  const waiting = sessionStorage.getItem(WAITING + inForce.value);
  refusal.value = "";
  unsent.value = waiting ? /** @type {Sketch} */ (Object.fromEntries(parseOrdered(waiting))) : null;
});

/** @param {(sketch: Sketch) => void} change */
export async function edit(change) {
  const next = structuredClone(sketch.value);
  change(next);
  completeObservations(next);
  batch(() => {
    unsent.value = next;
    refusal.value = "";
  });
  const place = WAITING + inForce.value;
  const keep = () => put(sessionStorage, place, writeOrdered(new Map(Object.entries(next))));
  if (faults.value.length) return void keep();
  sessionStorage.removeItem(place);
  const text = writeOrdered(new Map([...document.value, ...Object.entries(next)]));
  if (!underWay && text === writeOrdered(document.value)) return discard();
  underWay++;
  try {
    await replaceWorld(text);
    if (unsent.value === next) discard();
  } catch (error) {
    if (unsent.value !== next) return;
    if (error instanceof Dropped) keep();
    else refusal.value = /** @type {Error} */ (error).message;
  } finally {
    underWay--;
  }
}

// A sound sketch that could not be sent goes once the server is there.
serving.subscribe((there) => there && unsent.value && !faults.value.length && edit(() => {}));
