// The user's experiments, in the browser's storage. What that has no room for waits in the tab's own.
import { signal } from "@preact/signals";
import { newId } from "../lib/id.js";
import { put } from "../lib/settings.js";
import { storageFull } from "../lib/toasts.js";

/**
 * @typedef {object} Entry
 * @property {string} id
 * @property {string} name
 * @property {string} about
 * @property {number} time When it was written. A tab that finds another time here has been overtaken.
 * @property {boolean} saved Kept by the user, and never written over.
 * @property {boolean} [spare] A run that was reset. Only the latest few are kept.
 * @property {string} packed The experiment document.
 * @property {string} [picture] The packed world as it was last seen, where edits have changed it.
 * @property {Record<string, any> | null} [draft] An edit that the server had not confirmed.
 * @property {[string, Ask.Tune][]} [tunings] Likewise, changes of parameters.
 */

const PREFIX = "bellmaze.experiment.";
/** Counts the changes to the library, so that a list of it can follow. */
export const revision = signal(0);
addEventListener("storage", () => revision.value++);

/** @param {string | null} id @returns {Entry | null} */
export function readEntry(id) {
  try {
    return JSON.parse(sessionStorage.getItem(PREFIX + id) ?? localStorage.getItem(PREFIX + id) ?? "null");
  } catch {
    return null;
  }
}

/** @param {Storage} storage */
const keysIn = (storage) => Object.keys(storage).filter((key) => key.startsWith(PREFIX));

/** Newest first. */
export function entries() {
  return [localStorage, sessionStorage]
    .flatMap(keysIn)
    .flatMap((key) => readEntry(key.slice(PREFIX.length)) ?? [])
    .sort((a, b) => b.time - a.time);
}

/** Gives the id that it is kept under, or null if there is no room anywhere. @param {Entry} entry */
export function writeEntry(entry) {
  let { id } = entry;
  let written = put(localStorage, PREFIX + id, JSON.stringify(entry));
  if (written) sessionStorage.removeItem(PREFIX + id);
  else {
    // Other tabs cannot see this copy, and may go on with the stored one.
    if (localStorage.getItem(PREFIX + id)) id = newId();
    written = put(sessionStorage, PREFIX + id, JSON.stringify({ ...entry, id }));
  }
  storageFull.value = !shelveWaiting() || !written;
  revision.value = revision.peek() + 1;
  return written ? id : null;
}

/** @param {string} id */
export function removeEntry(id) {
  for (const storage of [localStorage, sessionStorage]) storage.removeItem(PREFIX + id);
  if (keysIn(sessionStorage).length) storageFull.value = !shelveWaiting();
  revision.value++;
}

/** Moves what waits in this tab to the browser's storage. Returns whether all of it fits. */
export function shelveWaiting() {
  for (const key of keysIn(sessionStorage)) {
    if (put(localStorage, key, sessionStorage.getItem(key) ?? "")) sessionStorage.removeItem(key);
  }
  return !keysIn(sessionStorage).length;
}
