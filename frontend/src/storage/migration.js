// Format 1 of the library kept each experiment and lesson under a key of localStorage. This moves them over.
import { beginHistory } from "../experiment/core/history.js";
import { amended } from "../experiment/core/queue.js";
import { sceneOf } from "../experiment/core/snapshot.js";
import { newWork } from "../experiment/core/work.js";
import { fingerprint } from "../lib/hash.js";
import { newId } from "../lib/id.js";
import { unpack } from "../lib/packing.js";
import { FORMAT } from "./cards.js";
import { entryOf } from "./keeper.js";
import { lessonEntry } from "./lessons.js";
import { RowWriter } from "./rows.js";

const KEY = /^bellmaze\.(experiment|lesson)\.(.+)$/;

/**
 * @typedef {object} OldExperiment
 * @property {string} name
 * @property {number} time
 * @property {boolean} saved By the Save button.
 * @property {string} packed The experiment document.
 * @property {string} [picture] The packed world as it was last seen.
 * @property {Record<string, unknown> | null} [draft] Fields of the world that the server had not confirmed.
 * @property {[string, Ask.Tune][]} [tunings] Likewise, changes of parameters.
 */

/**
 * The old keys go only once their records are stored. One that cannot be read is left alone.
 * @param {import("./library.js").Library} library @param {Storage[]} storages @param {Wire.View} defaults
 */
export async function migrate(library, storages, defaults) {
  const items = storages.flatMap((storage) =>
    Object.keys(storage).flatMap((key) => {
      const [, kind, id] = key.match(KEY) ?? [];
      try {
        const old = id && JSON.parse(storage.getItem(key) ?? "");
        const entry =
          old && (kind === "lesson" ? lessonEntry(beginHistory(old)) : experimentEntry(old, defaults));
        return entry ? [{ storage, key, id, old, entry }] : [];
      } catch {
        return [];
      }
    }),
  );
  // Save left a second copy of what was on the board, and one of the two is enough.
  const saved = new Set(items.filter(({ old }) => old.saved).map(({ old }) => old.packed));
  const isTwin = (/** @type {OldExperiment} */ old) =>
    !old.saved && !old.draft && !old.tunings?.length && saved.has(old.packed);
  for (const { id, old, entry } of items) if (!isTwin(old)) adopt(library, id, entry, old.time ?? 0);
  if (items.length && (await library.flush())) for (const { storage, key } of items) storage.removeItem(key);
}

/** A link to a lesson holds its id, so the id stays. @param {import("./library.js").Library} library @param {string} oldId @param {import("./library.js").Entry} entry @param {number} time */
function adopt(library, oldId, { label, content }, time) {
  const { rows } = new RowWriter().write(content);
  const source = fingerprint(rows[0]);
  const known = library.cards.peek().get(oldId);
  if (known?.sources?.includes(source)) return; // another tab has just moved it
  const lineage = { id: known ? newId() : oldId, revision: 1, born: time, ancestors: {}, parent: null };
  library.add({ ...label, ...lineage, format: FORMAT, time: time || Date.now(), sources: [source] }, rows);
}

/** @param {OldExperiment} old @param {Wire.View} defaults */
function experimentEntry({ name, time, saved, packed, picture, draft, tunings = [] }, defaults) {
  const document = unpack(packed, Infinity);
  const scene = sceneOf(document, picture && unpack(picture, Infinity));
  let work = newWork({ id: "", standing: "own" }, document, defaults, scene);
  const present = { ...work.history.present, name: name === "Untitled" ? null : name };
  work = { ...work, history: beginHistory(present) };
  const stamp = { gesture: "before the migration", time };
  if (saved) work = amended(work, { type: "save", ...stamp });
  const { name: _, ...fields } = draft ?? {};
  /** @type {import("../experiment/core/work.js").RunChange[]} */
  const commands = [
    ...(draft ? [{ type: /** @type {const} */ ("edit"), fields }] : []),
    ...tunings.map(([, tune]) => tune),
  ];
  return entryOf({ ...work, queue: commands.map((command) => ({ type: "change", command, ...stamp })) });
}
