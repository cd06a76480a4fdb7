// Experiment documents: that of the board, and new ones to open.

import { Raw, writeObject } from "../lib/json.js";
import { pack } from "../lib/packing.js";
import { catalog } from "./catalog.js";
import { experimentDocument } from "./core/snapshot.js";
import { methods, snapshot, view } from "./store.js";

/** The experiment on the board, at this moment. */
export const experimentText = () => (snapshot.value ? experimentDocument(snapshot.value, view.value) : "");

/** @param {string} [text] An experiment document. */
export const link = (text = experimentText()) => `${location.href.split("#")[0]}#e=${pack(text)}`;

/**
 * A new experiment on a world document, seen much as the present one is.
 * @param {string} text @param {{algorithm: string, parameters?: object, rivals?: object[], view?: object}} fields
 */
export function onWorld(text, fields) {
  const { numbers, arrows, wedges, page, study } = view.value;
  // A study of the user's own design goes on with the new world. Any other gives way to the board.
  const place = page !== "study" ? { page } : study.shown === "own" ? { page, study } : {};
  const seen = { numbers, arrows, wedges, ...place, ...fields.view };
  return writeObject({ world: new Raw(text), ...fields, view: seen });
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
