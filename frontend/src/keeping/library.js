// The user's experiments, in the browser's storage.
import { signal } from "@preact/signals";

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
 */

const PREFIX = "bellmaze.experiment.";
/** Counts the changes to the library, so that a list of it can follow. */
export const revision = signal(0);
addEventListener("storage", () => revision.value++);

export function newId() {
  return Array.from(crypto.getRandomValues(new Uint32Array(2)), (part) => part.toString(36)).join("");
}

/** @param {string | null} id @returns {Entry | null} */
export function readEntry(id) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + id) ?? "null");
  } catch {
    return null;
  }
}

/** Newest first. */
export function entries() {
  return Object.keys(localStorage)
    .filter((key) => key.startsWith(PREFIX))
    .flatMap((key) => readEntry(key.slice(PREFIX.length)) ?? [])
    .sort((a, b) => b.time - a.time);
}

/** Throws when the storage is full. @param {Entry} entry */
export function writeEntry(entry) {
  localStorage.setItem(PREFIX + entry.id, JSON.stringify(entry));
  revision.value = revision.peek() + 1;
}

/** @param {string} id */
export function removeEntry(id) {
  localStorage.removeItem(PREFIX + id);
  revision.value++;
}
