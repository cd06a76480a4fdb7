// An experiment at one point of its undo history, and the documents that are made of it.

import { parseOrdered, Raw, writeOrdered } from "../../lib/json.js";
import { append, firstOf, textsOf } from "./edits.js";
import { madeIn, withMade } from "./view.js";

/**
 * @typedef {object} Recipe All that decides a run's numbers.
 * @property {Wire.Start} start
 * @property {import("./edits.js").Edits} edits
 *
 * @typedef {Pick<Wire.Frame, "step" | "update" | "reached"> & {checksum: string | null}} Moment
 *
 * @typedef {object} Snapshot
 * @property {Recipe | string} recipe An experiment document stands for it until the server has read that.
 * @property {Moment} moment
 * @property {Wire.Scene | null} scene The world and the methods in force at that moment.
 * @property {Record<string, any>} [draft] Fields of the world that are set, and that `scene` lacks as yet.
 * @property {string | null} name Null leaves it to the world's own name.
 * @property {string | null} typed A world document that the user has typed, and not applied.
 * @property {import("./view.js").Made} made
 * @property {string} gesture That of the change that led here.
 * @property {number} since How far the run reached just after that change.
 * @property {Impact} impact What that change did to the run.
 * @property {Wire.View["page"]} page Where that change was made.
 *
 * @typedef {"none" | "edit" | "jump"} Impact An edit leaves the run at its step. A jump, such as Reset, does not.
 */

/** @param {Partial<Moment>} source A frame, or an experiment document. @returns {Moment} */
export function momentOf({ step = 0, update = null, reached = 0, checksum = null }) {
  return { step, update, reached: Math.max(reached, step), checksum };
}

/** @param {string} document @param {Wire.View} view @returns {Snapshot} */
export function firstSnapshot(document, view) {
  return {
    recipe: document,
    moment: momentOf({}),
    scene: null,
    name: null,
    typed: null,
    made: madeIn(view),
    gesture: "",
    since: 0,
    impact: "none",
    page: view.page,
  };
}

/** @param {Snapshot} snapshot */
export const editsOf = ({ recipe }) => (typeof recipe === "string" ? null : recipe.edits);

/** A recipe with the difference that a frame brings. @param {Snapshot["recipe"]} recipe @param {Wire.Recipe} difference @returns {Recipe} */
export function revised(recipe, { start, kept, edits }) {
  const known = /** @type {Recipe} */ (recipe);
  return {
    start: start ?? known.start,
    edits: edits.reduce(append, kept ? firstOf(known.edits, kept) : null),
  };
}

/** Null removes a field. @param {string} world @param {Record<string, unknown>} fields */
export function withFields(world, fields) {
  if (!Object.keys(fields).length) return world;
  const merged = [...parseOrdered(world), ...Object.entries(fields)];
  return writeOrdered(new Map([...new Map(merged)].filter(([, value]) => value !== null)));
}

/** The experiment document, as a file and a link hold it. @param {Snapshot} snapshot @param {Wire.View} view */
export function experimentDocument({ recipe, moment, name, made }, view) {
  const document = typeof recipe === "string" ? parseOrdered(recipe) : recipeFields(recipe);
  if (name !== null)
    document.set("world", new Raw(withFields(writeOrdered(document.get("world")), { name })));
  return writeOrdered(new Map([...document, ...Object.entries({ ...moment, view: withMade(view, made) })]));
}

/** @param {Recipe} recipe @returns {Map<string, unknown>} */
function recipeFields({ start: { world, methods, seed, same_episodes }, edits }) {
  const [first, ...rivals] = methods;
  const fields = { format: 1, world: new Raw(world), ...first, seed, rivals, same_episodes };
  return new Map([...Object.entries(fields), ["edits", new Raw(`[${textsOf(edits)}]`)]]);
}

/** @param {Pick<Snapshot, "scene" | "name">} snapshot @returns {string} */
export const titleOf = ({ name, scene }) => name ?? JSON.parse(scene?.world ?? "{}").name ?? "Untitled";

/** A document's scene as far as the page can tell it, to show until the server has read it. @param {string} document @param {string} [world] In place of its first one. @returns {Wire.Scene} */
export function sceneOf(document, world = writeOrdered(parseOrdered(document).get("world"))) {
  const {
    algorithm = "q-learning",
    parameters = {},
    rivals = [],
    seed = 0,
    same_episodes = false,
  } = JSON.parse(document);
  const states = parseOrdered(world).get("states");
  const methods = [{ algorithm, parameters }, ...rivals].map((method) => ({ parameters: {}, ...method }));
  return { world, layout: 0, states: states ? [...states.keys()] : null, methods, seed, same_episodes };
}
