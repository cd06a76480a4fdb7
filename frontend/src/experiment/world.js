// The world on the board. An edit shows at once, as a draft, while the server compiles it.
import { computed, signal } from "@preact/signals";
import { steady } from "../lib/signals.js";
import { tell } from "../lib/toasts.js";
import { catalog } from "./catalog.js";
import { withFields } from "./core/snapshot.js";
import { change, changeRun, experimentId, scene, snapshot } from "./store.js";

/**
 * @typedef {object} Tile
 * @property {boolean} [wall]
 * @property {boolean} [start]
 * @property {number | [number, number][]} [reward]
 * @property {boolean} [terminal]
 * @property {number} [exit_reward]
 * @property {string} [send_to]
 * @property {{to: string, reward?: number}} [jump]
 * @property {Record<string, string>} [swap]
 *
 * @typedef {Record<string, any>} Fields The fields of a world document.
 * @typedef {Record<string, Record<string, [number, string, number][]>>} States
 *
 * @typedef {object} Maze
 * @property {"maze"} kind
 * @property {Fields} fields With every default filled in.
 * @property {number} layout 0 for `rows`, or one more than the index in `changes`.
 * @property {number} height
 * @property {number} width
 * @property {string[]} cells The character of each slot.
 * @property {Record<string, Tile>} palette
 *
 * @typedef {object} Graph
 * @property {"graph"} kind
 * @property {Fields} fields
 * @property {string[]} names The state of each slot.
 * @property {States} states
 *
 * @typedef {Maze | Graph} World
 */

/**
 * @param {Fields} document
 * @param {number} [layout]
 * @param {string[] | null} [names] The order of a graph's states, which an object may not keep.
 * @returns {World}
 */
export function readWorld(document, layout = 0, names = null) {
  const given = Object.fromEntries(Object.entries(document).filter(([, value]) => value !== null));
  const fields = { ...catalog.maze_defaults, ...given };
  if (fields.states)
    return { kind: "graph", fields, names: names ?? Object.keys(fields.states), states: fields.states };
  const change = fields.changes[layout - 1];
  /** @type {string[]} */
  const rows = change?.rows ?? fields.rows;
  const cells = Array.from(rows.join(""));
  const palette = { ...catalog.tiles, ...fields.tiles };
  return {
    kind: "maze",
    fields,
    layout: change ? layout : 0,
    height: rows.length,
    width: cells.length / rows.length,
    cells,
    palette,
  };
}

/** @param {World} world @param {number} slot */
export function stateName(world, slot) {
  return world.kind === "graph"
    ? world.names[slot]
    : `${Math.floor(slot / world.width)},${slot % world.width}`;
}

/** A layout that is being drawn although it is not in force. @type {import("@preact/signals").Signal<number | null>} */
export const openLayout = signal(null);

experimentId.subscribe(() => {
  openLayout.value = null;
});

/** The world document that the run has, without the draft. */
const runningWorld = computed(() => scene.value?.world ?? catalog.presets[0].world);
const running = computed(() => JSON.parse(runningWorld.value));
const draft = steady(() => snapshot.value?.draft);
const layout = computed(() => openLayout.value ?? scene.value?.layout ?? 0);
const namesText = computed(() => JSON.stringify(scene.value?.states ?? null));
export const world = computed(() =>
  readWorld({ ...running.value, ...draft.value }, layout.value, JSON.parse(namesText.value)),
);

const name = computed(() => snapshot.value?.name ?? null);
/** The name of the experiment on the board. */
export const title = computed(() => name.value ?? running.value.name ?? "Untitled");

/** The world document as it stands. It keeps the name that it began with. */
export const worldText = () => withFields(runningWorld.value, draft.value ?? {});

/** The same, named as the experiment is. */
export const namedWorldText = () => withFields(worldText(), name.value === null ? {} : { name: name.value });

/** Sets fields of the world from this step on; null removes one. @param {Fields} fields */
export const changeWorld = (fields) => changeRun({ type: "edit", fields });

/** Why an experiment cannot have this name, if it cannot. @param {string} name */
export function nameFault(name) {
  const { length } = Array.from(name.trim());
  const limit = catalog.max_name;
  return length > limit ? `A name has at most ${limit} characters, and this one has ${length}.` : null;
}

/** An empty name gives the experiment its world's again. @param {string} name */
export const rename = (name) => change({ name: name.trim() || null });

/**
 * The fields that put `cells` in the layout on the board.
 * @param {Maze} maze
 * @param {string[]} cells
 * @returns {Fields}
 */
export function withCells(maze, cells) {
  /** @type {string[]} */
  const before = (maze.fields.changes[maze.layout - 1] ?? maze.fields).rows;
  const rows = before.slice();
  for (let slot = 0; slot < cells.length; slot++) {
    if (cells[slot] === maze.cells[slot]) continue;
    const row = Math.floor(slot / maze.width);
    if (rows[row] === before[row]) rows[row] = cells.slice(row * maze.width, (row + 1) * maze.width).join("");
  }
  if (maze.layout === 0) return { rows };
  /** @type {Fields[]} */
  const changes = maze.fields.changes;
  return { changes: changes.with(maze.layout - 1, { ...changes[maze.layout - 1], rows }) };
}

/** Replaces the world by a document. Its name names the experiment. Resolves to whether it did. @param {string} text */
export async function replaceWorld(text) {
  let name;
  try {
    name = JSON.parse(text).name ?? null;
  } catch {
    return change({ command: { type: "edit", document: text }, typed: null }); // the server says where the fault is
  }
  const fault =
    name === null ? null : typeof name === "string" ? nameFault(name) : "The name should be text in quotes.";
  if (fault) tell(fault, true);
  if (fault) return false;
  const document = withFields(text, { name: running.value.name ?? null });
  return change({ command: { type: "edit", document }, typed: null, ...(name !== title.value && { name }) });
}
