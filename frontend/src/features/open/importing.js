// Files and text from outside, by picker, drop or paste. One that cannot be read leaves the board alone.
import { signal } from "@preact/signals";
import { catalog } from "../../experiment/catalog.js";
import { onWorld } from "../../experiment/documents.js";
import { methods, view } from "../../experiment/store.js";
import { unpack } from "../../lib/packing.js";
import { complain, dismiss, patiently, tell } from "../../lib/toasts.js";
import { openExperiment, openPreset } from "../../storage/opening.js";
import { call } from "../../transport/http.js";
import { closeDialog, openDialog } from "../../ui/dialogs.js";
import { BELIEF_PLANNERS } from "../fog/index.js";
import { bringLesson } from "../lessons/index.js";
import { bringLibrary } from "../library/index.js";

/** A file with two readings, for the user to choose from. @type {import("@preact/signals").Signal<Wire.Import | null>} */
export const doubt = signal(null);
/** @typedef {{file: File, world: string, tracing: Wire.Tracing}} Traced */
/** A picture and the maze first found in it. @type {import("@preact/signals").Signal<Traced | null>} */
export const traced = signal(null);
export const dropping = signal(false);

/** Closes the dialog and shows the experiment. @param {string} text */
export function show(text) {
  dismiss();
  closeDialog();
  return openExperiment(text);
}

/** @param {Wire.PresetCard} preset */
export function showPreset(preset) {
  dismiss();
  closeDialog();
  openPreset(preset);
}

/** @param {Pick<Wire.Import, "readings" | "wall">} found */
function showReading({ readings: [taken, other], wall }) {
  showWorld(taken.world);
  if (wall === null) return;
  const swap = () => showReading({ readings: [other, taken], wall: wall ? 0 : 1 });
  tell(`Took ${wall} for a wall, and ${1 - wall} for floor.`, false, other && { label: "Swap", act: swap });
}

/** A new world, with the methods that are on the board as the user has set them. @param {string} document */
export function showWorld(document) {
  const fields = JSON.parse(document);
  if (fields.observations && !fields.fully_observed)
    return show(onWorld(document, { algorithm: "point-based", view: { page: "fog" } }));
  const [first = { algorithm: "q-learning" }, ...rivals] = methods.value
    .filter(({ algorithm }) => !BELIEF_PLANNERS.includes(algorithm))
    .map(forAnyWorld);
  // A maze is there to be drawn on, and only the Board page has the tools.
  const { page } = view.value;
  const stays = page === "study" || (page === "chains" && fields.states);
  return show(onWorld(document, { ...first, rivals, view: stays ? {} : { page: "board" } }));
}

/** Without the parameters that only fit the world that it has: a table by state, or Baird's features. @param {Wire.Method} method */
function forAnyWorld({ algorithm, parameters }) {
  const fits = (/** @type {unknown} */ value) => value?.constructor !== Object && value !== "baird";
  return {
    algorithm,
    parameters: Object.fromEntries(Object.entries(parameters).filter(([, value]) => fits(value))),
  };
}

/** @param {File | string} source */
export async function bringIn(source) {
  dismiss();
  try {
    if ((await bringLibrary(source)) || (await bringLesson(source))) return;
    if (typeof source === "string" && /^\s*\S*#e=\S+\s*$/.test(source))
      return void show(unpack(source.split("#e=")[1].trim(), catalog.max_bytes));
    const [name, size] = typeof source === "string" ? ["", source.length] : [source.name, source.size];
    if (size > catalog.max_bytes)
      throw new Error(`That is larger than the limit of ${catalog.max_bytes / 1e6} MB.`);
    /** @type {Wire.Import | null} */
    const found = await patiently(`Reading ${name || "the text"}`, (signal) =>
      call("read", { name }, source, signal),
    );
    if (!found) return;
    if (found.experiment) show(found.experiment);
    else if (found.tracing && source instanceof File) {
      traced.value = { file: source, world: found.readings[0].world, tracing: found.tracing };
      openDialog("picture");
    } else if (!found.question) showReading(found);
    else {
      doubt.value = found;
      openDialog("doubt");
    }
  } catch (error) {
    const what = typeof source === "string" ? "the text" : source.name;
    complain(new Error(`Could not read ${what}: ${/** @type {Error} */ (error).message}`));
  }
}

/**
 * A spreadsheet puts a picture of the cells on the clipboard beside their text. The text is the maze, unless
 * it has only marks, since the walls are painted. The text beside any other picture is its name or address.
 * @param {string} text
 */
const isTypedCells = (text) =>
  /[\t\n]/.test(text.trim()) && /[^\sSG]/i.test(text.replace(/start|goal|end/gi, ""));

export function acceptDropsAndPastes() {
  const typing = (/** @type {Event} */ { target }) =>
    target instanceof Element && target.closest("input, textarea");
  addEventListener("dragover", (event) => {
    if (typing(event) && !event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    dropping.value = true;
  });
  addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) dropping.value = false;
  });
  /** @param {Event} event @param {DataTransfer | null} data */
  function take(event, data) {
    dropping.value = false;
    const file = data?.files[0];
    const text = data?.getData("text") ?? "";
    const isCells = event.type === "paste" && file?.type.startsWith("image/") && isTypedCells(text);
    const wanted = file && !isCells ? file : !typing(event) && text;
    if (!wanted) return;
    event.preventDefault();
    bringIn(wanted);
  }
  addEventListener("drop", (event) => take(event, event.dataTransfer));
  addEventListener("paste", (event) => take(event, event.clipboardData));
}
