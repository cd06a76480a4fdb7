// Files and text from outside, by picker, drop or paste. One that cannot be read leaves the board alone.
import { signal } from "@preact/signals";
import { catalog } from "../../experiment/catalog.js";
import { onWorld, openExperiment } from "../../experiment/opening.js";
import { described } from "../../experiment/store.js";
import { unpack } from "../../lib/packing.js";
import { complain, dismiss, patiently } from "../../lib/toasts.js";
import { call } from "../../transport/http.js";
import { closeDialog, openDialog } from "../../ui/dialogs.js";
import { bringLesson } from "../lessons/index.js";

/** A file with two readings, for the user to choose from. @type {import("@preact/signals").Signal<Wire.Import | null>} */
export const doubt = signal(null);
export const dropping = signal(false);

/** Closes the dialog and shows the experiment. @param {string} text */
export function show(text) {
  dismiss();
  closeDialog();
  return openExperiment(text);
}

/** @param {string} document */
export function showWorld(document) {
  const foggy = Boolean(JSON.parse(document).observations);
  return show(
    onWorld(
      document,
      foggy ? { algorithm: "point-based", view: { page: "fog" } } : { algorithm: described.value.name },
    ),
  );
}

/** @param {File | string} source */
export async function bringIn(source) {
  dismiss();
  try {
    if (await bringLesson(source)) return;
    if (typeof source === "string" && /^\s*\S*#e=\S+\s*$/.test(source))
      return void show(unpack(source.split("#e=")[1].trim()));
    const [name, size] = typeof source === "string" ? ["", source.length] : [source.name, source.size];
    if (size > catalog.max_bytes)
      throw new Error(`That is larger than the limit of ${catalog.max_bytes / 1e6} MB.`);
    /** @type {Wire.Import | null} */
    const found = await patiently(`Reading ${name || "the text"}`, (signal) =>
      call("read", { name }, source, signal),
    );
    if (!found) return;
    if (found.experiment) show(found.experiment);
    else if (!found.question) showWorld(found.readings[0].world);
    else {
      doubt.value = found;
      openDialog("doubt");
    }
  } catch (error) {
    const what = typeof source === "string" ? "the text" : source.name;
    complain(new Error(`Could not read ${what}: ${/** @type {Error} */ (error).message}`));
  }
}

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
    const source = data?.files[0] ?? (typing(event) ? "" : data?.getData("text"));
    // A spreadsheet puts a picture of the cells on the clipboard beside their text.
    const wanted =
      source instanceof File && source.type.startsWith("image/") && event.type === "paste"
        ? !typing(event) && data?.getData("text")
        : source;
    if (!wanted) return;
    event.preventDefault();
    bringIn(wanted);
  }
  addEventListener("drop", (event) => take(event, event.dataTransfer));
  addEventListener("paste", (event) => take(event, event.clipboardData));
}
