// The graph in the editor: the world's own, with the actions whose chances do not add up to 1 yet.
// Those are part of the view, so links, files, the library and Undo all hold them.
import { computed, signal } from "@preact/signals";
import { change, view } from "../../experiment/store.js";
import { readWorld, world, worldText } from "../../experiment/world.js";
import { parseOrdered, writeObject, writeOrdered } from "../../lib/json.js";
import { tell } from "../../lib/toasts.js";
import { completeObservations, faultsOf } from "./changes.js";
import { splitSketch, withUnfinished } from "./unfinished.js";

/** @typedef {import("./changes.js").Sketch} Sketch */

/** Whether the editor stands beside the board. */
export const editing = signal(false);
/** The next tap on the board says where the selected state goes. */
export const moving = signal(false);

/** @type {import("@preact/signals").ReadonlySignal<Map<string, any>>} */
const document = computed(() => (world.value.kind === "graph" ? parseOrdered(worldText()) : new Map()));
/** @type {import("@preact/signals").ReadonlySignal<Sketch>} */
const inForce = computed(() => ({
  states: document.value.get("states") ?? new Map(),
  start: document.value.get("start"),
  observations: document.value.get("observations"),
}));
const unfinished = computed(() => view.value.unfinished);

export const sketch = computed(() => withUnfinished(inForce.value, unfinished.value));

/** The actions that the run does not have as they are drawn. */
export const faults = computed(() => (sketch.value === inForce.value ? [] : faultsOf(sketch.value)));

/** The graph as it is drawn, where that is not the one in force. */
export const sketched = computed(() =>
  faults.value.length
    ? readWorld(JSON.parse(writeObject(sketch.value)), 0, [...sketch.value.states.keys()])
    : null,
);

/** Gives the unfinished actions the chances that are in force. */
export const discard = () => change({ made: { unfinished: [] } });

/**
 * Changes names and nothing else, not even in an unfinished action. By that the server knows it for a rename, and
 * keeps what was learned.
 * @param {(sketch: Sketch) => void} rename
 */
export function editNames(rename) {
  const before = structuredClone(inForce.value);
  rename(before);
  edit(rename, before);
}

/** @param {(sketch: Sketch) => void} alter @param {Sketch} before Where unfinished actions find their chances. */
export function edit(alter, before = inForce.value) {
  const next = structuredClone(sketch.value);
  alter(next);
  if (![...next.states.values()].some((actions) => actions.size))
    return tell("One state at least needs an action, or there is nowhere to start.", true);
  const { sound, waiting } = splitSketch(next, before);
  completeObservations(sound);
  const text = writeOrdered(new Map([...document.value, ...Object.entries(sound)]));
  const made = { unfinished: waiting };
  if (text !== writeOrdered(document.value))
    change({
      command: { type: "edit", document: text },
      preview: { world: text, states: [...sound.states.keys()] },
      made,
    });
  else if (JSON.stringify(waiting) !== JSON.stringify(unfinished.value)) change({ made });
}
