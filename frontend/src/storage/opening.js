// Putting an experiment on the board. The one that leaves it stays in the library.
import { catalog } from "../experiment/catalog.js";
import { sceneOf } from "../experiment/core/snapshot.js";
import { onPreset } from "../experiment/documents.js";
import { ownRun } from "../experiment/store.js";
import { complain } from "../lib/toasts.js";
import { keeper } from "./stored.js";

/** @typedef {import("../experiment/core/work.js").Work} Work */

/** The opening that was asked for last. Reading a record takes a moment, in which another may overtake it. @type {unknown} */
let latest;
/** The server's refusal of this one leaves nothing else to try. */
let lastResort = "";

/** Resolves to whether it has taken the board. @param {() => Work | Promise<Work>} find */
async function open(find) {
  latest = find;
  try {
    const found = find();
    const work = found instanceof Promise ? await found : found;
    return latest === find && ownRun.open(work);
  } catch (error) {
    complain(/** @type {Error} */ (error));
    return false;
  }
}

/** A link, a file or a new world. @param {string} document */
export const openExperiment = (document) => open(() => keeper.imported(document));

/** @param {Wire.PresetCard} preset */
export const openPreset = (preset) => open(() => presetWork(preset));

/** @param {import("./cards.js").Card} card @param {(work: Work) => Work} [amend] */
export const openCard = (card, amend = (work) => work) => open(() => keeper.open(card).then(amend));

/** Opens a lesson's scene, which the library does not keep. @param {string} document */
export const borrow = (document) => open(() => keeper.sample(document, "borrowed"));

/** Back to what this tab had open last, as after a reload or a lesson. */
export const resume = () => open(async () => (await keeper.latest().catch(complain)) ?? firstPreset());

/** With nothing on the board, something has to be. @param {Work} refused */
export function openInstead(refused) {
  if (refused.id === lastResort) return;
  if (refused.history.present.scene) open(firstPreset);
  else resume();
}

function firstPreset() {
  const work = presetWork(catalog.presets[0]);
  lastResort = work.id;
  return work;
}

/** @param {Wire.PresetCard} preset */
function presetWork(preset) {
  const document = onPreset(preset);
  return keeper.sample(document, "copy", sceneOf(document));
}
