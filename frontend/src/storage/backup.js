// The whole library as one file, and back.
import { fingerprint } from "../lib/hash.js";
import { newId } from "../lib/id.js";
import { FORMAT } from "./cards.js";
import { RowWriter } from "./rows.js";

/** @typedef {{card: import("./cards.js").Card, rows: string[]}} Stored */

export const MAX_BACKUP = 400e6; // bytes, below the longest string that a browser can hold

/** @param {string} beginning Of a file. */
export const isBackup = (beginning) => /^\s*\{\s*"bellmaze"\s*:\s*"library"/.test(beginning);

/** @param {Stored} record */
const sealOf = ({ card, rows }) => fingerprint(JSON.stringify([card, rows]));

/** @param {import("./library.js").Library} library */
export async function backupOf(library) {
  await library.flush();
  const records = [];
  for (const card of library.piles.current) {
    const { rows } = new RowWriter().write(await library.read(card.id));
    records.push({ card, rows, seal: sealOf({ card, rows }) });
  }
  return JSON.stringify({ bellmaze: "library", format: FORMAT, records });
}

/**
 * Adds what the library lacks, and replaces nothing. A damaged file adds nothing at all.
 * @param {import("./library.js").Library} library @param {string} text
 * @returns {{added: number, known: number, beside: number}} So many of those added stand beside a newer self.
 */
export function restoreBackup(library, text) {
  const records = recordsIn(text);
  const cards = library.cards.peek();
  const { current } = library.piles;
  const superseded = new Set([...cards.values()].flatMap(({ ancestors }) => Object.keys(ancestors)));
  let added = 0;
  let beside = 0;
  for (const { card, rows } of records) {
    const source = `${card.id} ${card.revision}`;
    const isListed = current.some(
      (other) => other.sources?.includes(source) || `${other.id} ${other.revision}` === source,
    );
    if (isListed) continue;
    // What has been changed or deleted since the file was made comes back beside its successor.
    const taken = cards.has(card.id) || superseded.has(card.id);
    library.add(
      taken
        ? { ...card, id: newId(), ancestors: {}, parent: null, sources: [source], amendment: false }
        : card,
      rows,
    );
    added++;
    if (library.successorOf(card.id) && taken) beside++;
  }
  return { added, known: records.length - added, beside };
}

/** @param {string} text @returns {Stored[]} */
function recordsIn(text) {
  const damaged = new Error("the library file is damaged or cut short, so nothing was restored");
  let file;
  try {
    file = JSON.parse(text);
  } catch {
    throw damaged;
  }
  if (file.format > FORMAT) throw new Error("the library file is from a newer bellmaze. Upgrade this one");
  if (!Array.isArray(file.records) || !file.records.every(isSound)) throw damaged;
  return file.records;
}

/** @param {any} record */
function isSound(record) {
  const { id, revision, name, ancestors } = record?.card ?? {};
  const listable =
    typeof id === "string" && revision >= 1 && typeof name === "string" && ancestors?.constructor === Object;
  return listable && record.seal === sealOf(record);
}
