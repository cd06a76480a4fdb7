// What the list of experiments can do. The experiment on the board is changed there, and any other in the library.
import { useEffect } from "preact/hooks";
import { catalog } from "../../experiment/catalog.js";
import { amended } from "../../experiment/core/queue.js";
import { experimentId, ownRun } from "../../experiment/store.js";
import { nameFault } from "../../experiment/world.js";
import { download } from "../../lib/download.js";
import { count } from "../../lib/format.js";
import { newId } from "../../lib/id.js";
import { complain, dismiss, offerUndo, tell, toast } from "../../lib/toasts.js";
import { backupOf, isBackup, MAX_BACKUP, restoreBackup } from "../../storage/backup.js";
import { openCard, resume } from "../../storage/opening.js";
import { keeper, library } from "../../storage/stored.js";
import { closeDialog, openDialog } from "../../ui/dialogs.js";
import { useUndoKeys } from "../../ui/UndoRedo.jsx";

/** @typedef {import("../../storage/cards.js").Card} Card */
/** @typedef {import("../../experiment/core/work.js").Wish} Wish */
/** @typedef {import("../../experiment/core/work.js").Version} Version */

const LONG_NAME = 50; // characters

/** @param {Wish} wish */
const stamped = (wish) => ({ ...wish, gesture: newId(), time: Date.now() });

/** @param {Card} card */
export const isOnBoard = (card) => library.standsFor(experimentId.value, card);

/** @param {Card} card @param {Wish} wish */
async function amend(card, wish) {
  if (isOnBoard(card)) await ownRun.ask(wish);
  else await keeper.amend(card, stamped(wish)).catch(complain);
  library.flush();
}

/** @param {Card} card */
export function open(card) {
  closeDialog();
  openCard(card);
}

/** The experiment goes back to a version, and what it was until now becomes one. @param {Card} card @param {Version} version */
export function openVersion(card, version) {
  /** @type {Wish} */
  const wish = { type: "change", version };
  closeDialog();
  if (isOnBoard(card)) ownRun.ask(wish);
  else openCard(card, (work) => amended(work, stamped(wish)));
}

/** @param {Card} card @param {Version} version */
export function deleteVersion(card, version) {
  amend(card, { type: "forget", version });
  offerUndo("The version is deleted.", () =>
    amend(library.successorOf(card.id) ?? card, { type: "recall", version }),
  );
}

/** An empty name changes nothing. Returns whether the name will do. @param {Card} card @param {string} name */
export function renameCard(card, name) {
  const fault = nameFault(name);
  if (fault) tell(fault, true);
  else if (toast.value?.bad) dismiss();
  if (!fault && name.trim() && name.trim() !== card.name) amend(card, { type: "change", name: name.trim() });
  return !fault;
}

/** Resolves to the id of the copy. @param {Card} card */
export function duplicate(card) {
  const ending = " (copy)";
  const stem = Array.from(card.name)
    .slice(0, catalog.max_name - ending.length)
    .join("");
  return keeper.duplicate(card, stamped({ type: "change", name: stem + ending })).catch(complain);
}

/** The experiment on the board leaves it first, or the next click there would bring it back. @param {Card} card */
export function deleteCard(card) {
  const onBoard = isOnBoard(card);
  if (onBoard) ownRun.dispatch({ type: "close" });
  library.delete(card.id);
  if (onBoard) resume();
  offerUndo(card.name.length > LONG_NAME ? `The ${card.kind} is deleted.` : `Deleted “${card.name}”.`, () =>
    restore(card),
  );
}

/** @param {Card} card */
export const restore = (card) => library.restore(card).catch(complain);

export async function downloadLibrary() {
  const day = new Date().toISOString().slice(0, 10);
  await backupOf(library).then(
    (text) => download(text, `bellmaze ${day}`, ".library.json", "application/json"),
    complain,
  );
}

/** Takes a library's file. Resolves to false for anything else. @param {File | string} source */
export async function bringLibrary(source) {
  if (typeof source === "string" || !isBackup(await source.slice(0, 200).text())) return false;
  if (source.size > MAX_BACKUP) throw new Error(`a library file may have ${MAX_BACKUP / 1e6} MB at most`);
  const { added, known, beside } = restoreBackup(library, await source.text());
  openDialog("mine");
  const already = known ? ` ${count(known)} ${known === 1 ? "was" : "were"} here already.` : "";
  const twins = beside ? ` ${count(beside)} had changed since, so both are listed.` : "";
  if (await library.flush())
    tell(`Restored ${count(added)} of the file's experiments and lessons.${already}${twins}`);
  return true;
}

/** For a list that can delete: Ctrl+Z takes up the offer to undo that, and the offer ends with the list. */
export function useDeletionUndo() {
  useUndoKeys({ undo: toast.value?.action?.act ?? null, redo: null });
  useEffect(() => () => toast.value?.action?.label === "Undo" && dismiss(), []);
}
