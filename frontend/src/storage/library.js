// The library of experiments and lessons: records, each a card and its content, on one or two shelves.
// The browser's shelf is always there. The folder's is for the user of the server's own computer.
import { signal } from "@preact/signals";
import { newId } from "../lib/id.js";
import { descentFrom, FORMAT, sortOut, standsFor, supersedes } from "./cards.js";
import { RowWriter, readRows } from "./rows.js";

/** @typedef {import("./cards.js").Card} Card */
/** @typedef {{label: import("./cards.js").Label, content: object}} Entry */
/** @typedef {{card: Card, start: number, rows: string[]}} Write It keeps a record's first `start` rows, and replaces the rest. */

/**
 * @typedef {object} Shelf
 * @property {() => Promise<Card[] | null>} cards Null if this page may not use it.
 * @property {(id: string) => Promise<{card: Card, rows: string[]} | undefined>} read
 * @property {(write: Write) => Promise<boolean>} write False if it has fewer than `start` rows. An older revision is ignored.
 * @property {(id: string) => Promise<unknown>} remove
 *
 * @typedef {object} Draft A record that this tab is writing.
 * @property {Card} card
 * @property {string[]} rows
 * @property {RowWriter} [writer]
 * @property {() => Entry} [entry] The latest, for as long as the record is open.
 * @property {Map<Shelf, {rows: string[], count: number, revision: number}>} stored What each shelf has of it.
 */

export class Library {
  /** By id. @type {import("@preact/signals").Signal<Map<string, Card>>} */
  cards = signal(new Map());
  /** Some of the user's work is on no shelf. */
  unsafe = signal(false);
  /** The records that this browser holds, and not only the folder. @type {Set<string>} */
  local = new Set();
  /** The records that this tab is the writer of. @type {Map<string, import("./cards.js").Lineage>} */
  #own = new Map();
  /** @type {Map<string, Draft>} */
  #drafts = new Map();
  /** Changes that are not in rows yet. @type {Map<string, () => Entry>} */
  #changed = new Map();
  /** The shelves in use, each with its latest write. @type {Map<Shelf, Promise<unknown>>} */
  #turns = new Map();
  #browser;
  #folder;
  #surroundings;

  /**
   * @param {Shelf | null} browser @param {Shelf | null} folder
   * @param {{now: () => number, changed: () => void, stored: (card: Card) => void, listChanged: (id: string, heir: Card) => void}} surroundings
   *   `changed` should lead to a `flush` soon, and `stored` should reach `hear` in the other tabs.
   *   `listChanged` tells of a record that is open here, and was renamed or deleted in another tab's list.
   */
  constructor(browser, folder, surroundings) {
    this.#browser = browser;
    this.#folder = folder;
    this.#surroundings = surroundings;
    if (browser) this.#turns.set(browser, Promise.resolve());
  }

  now() {
    return this.#surroundings.now();
  }

  get piles() {
    return sortOut(this.cards.value, this.now());
  }

  /** The listed record that has this id, or that has gone on from it. @param {string} id */
  successorOf(id) {
    this.#writeRows();
    const { current } = this.piles;
    return (
      current.find((card) => card.id === id) ?? current.find((card) => Object.hasOwn(card.ancestors, id))
    );
  }

  /** Whether the record `id` is the listed one, or an unchanged copy of it. @param {string} id @param {Card} card */
  standsFor(id, card) {
    const own = this.cards.value.get(id);
    return Boolean(own && standsFor(own, card));
  }

  /** Reads the browser's cards. @param {Write[]} rescued What pages that were closing had no time to write. */
  async load(rescued = []) {
    const cards = (await this.#browser?.cards().catch(() => null)) ?? [];
    for (const { id } of cards) this.local.add(id);
    this.hear(cards);
    for (const { card, start, rows } of rescued) {
      const known = cards.find(({ id }) => id === card.id);
      if (known && known.revision >= card.revision) this.#surroundings.stored(known); // its page had time after all
      if ((this.cards.peek().get(card.id)?.revision ?? 0) >= card.revision) continue;
      const before = start ? ((await this.#browser?.read(card.id).catch(() => null))?.rows ?? []) : [];
      if (before.length >= start) this.add(card, [...before.slice(0, start), ...rows]);
    }
  }

  /** Reads the folder's cards, and gives it what it lacks. */
  async sync() {
    const folder = this.#folder;
    const theirs = await folder?.cards().catch(() => null);
    if (!folder || !theirs) return;
    this.hear(theirs);
    if (!this.#turns.has(folder)) this.#turns.set(folder, Promise.resolve());
    const revisions = new Map(theirs.map(({ id, revision }) => [id, revision]));
    const { current } = this.piles;
    const deletions = [...this.cards.peek().values()].filter(({ kind }) => kind === "deletion");
    for (const { id, revision } of [...current, ...deletions]) {
      if (this.#drafts.has(id) || revision <= (revisions.get(id) ?? 0)) continue;
      const record = await this.#browser?.read(id).catch(() => null);
      if (record) await folder.write({ ...record, start: 0 }).catch(() => {});
    }
    await this.flush();
  }

  /** Takes in cards that others have written. @param {Card[]} cards */
  hear(cards) {
    const known = new Map(this.cards.peek());
    const news = cards.filter(({ id, revision }) => revision > (known.get(id)?.revision ?? 0));
    for (const card of news) known.set(card.id, card);
    if (news.length) this.cards.value = known;
    for (const { card, entry } of this.#drafts.values()) {
      const heirs = news.filter((heir) => !this.#own.has(heir.id) && Object.hasOwn(heir.ancestors, card.id));
      if (card.listed && entry) for (const heir of heirs) this.#answer(card, entry, heir);
    }
  }

  /** Another tab has gone on from a record that is open here. @param {Card} card @param {() => Entry} entry @param {Card} heir */
  #answer(card, entry, heir) {
    const lineage = /** @type {import("./cards.js").Lineage} */ (this.#own.get(card.id));
    // A new name from that tab's list is taken over, so that there is still one experiment.
    const renamed = heir.amendment && heir.revision === 1 && heir.parent === card.id;
    if (renamed) lineage.ancestors = { ...lineage.ancestors, [heir.id]: heir.revision };
    // Writing it again keeps it in the list, beside what the other tab has made of it.
    const overtaken = renamed || (heir.listed && supersedes(heir, card));
    if (overtaken && !this.#changed.has(card.id)) this.keep(card.id, entry);
    if (renamed || (heir.kind === "deletion" && supersedes(heir, card)))
      this.#surroundings.listChanged(card.id, heir);
  }

  /** A record's content as it stands. @param {string} id @returns {Promise<any>} */
  async read(id) {
    const entry = this.#changed.get(id) ?? this.#drafts.get(id)?.entry;
    if (entry) return entry().content;
    const card = this.cards.peek().get(id);
    if (!card) throw new Error("That is no longer in the library.");
    if (card.format > FORMAT)
      throw new Error("That was saved by a newer bellmaze. Reload, or upgrade this one.");
    const draft = this.#drafts.get(id);
    if (draft && draft.card.revision === card.revision) return readRows(draft.rows);
    for (const shelf of this.#turns.keys()) {
      const record = await shelf.read(id).catch(() => null);
      if (record && record.card.revision >= card.revision) return readRows(record.rows);
    }
    throw new Error(
      "That is kept in this computer's folder, which is out of reach until the connection is back.",
    );
  }

  /** The id under which this tab can go on with a record. @param {Card} card */
  idFor(card) {
    return this.#own.has(card.id) ? card.id : this.branch(card);
  }

  /** The id of a new record, which goes on from `card` or from nothing. @param {Card | null} card */
  branch(card) {
    const id = newId();
    this.#own.set(id, { id, revision: 0, born: this.now(), ...descentFrom(card) });
    return id;
  }

  /** Goes on writing a record of this very tab's, after a reload. @param {Card} card */
  reclaim({ id, revision, born, ancestors, parent }) {
    this.#own.set(id, { id, revision, born, ancestors, parent });
  }

  /** @param {string} id */
  owns(id) {
    return this.#own.has(id);
  }

  /** Notes a change. `entry` is only called when the record is written. @param {string} id From `idFor` or `branch`. @param {() => Entry} entry */
  keep(id, entry) {
    this.#changed.set(id, entry);
    this.#surroundings.changed();
  }

  /** The record is no longer open here, so its memory can go once it is stored. @param {string} id */
  release(id) {
    this.#writeRows();
    const draft = this.#drafts.get(id);
    if (draft) draft.entry = undefined;
    this.#surroundings.changed();
  }

  /** Adds a record that was written elsewhere. @param {Card} card @param {string[]} rows */
  add(card, rows) {
    this.#drafts.set(card.id, { card, rows, stored: new Map() });
    this.local.add(card.id);
    this.hear([card]);
    this.#surroundings.changed();
  }

  /** It can be brought back with `restore` for some weeks. @param {string} id */
  delete(id) {
    this.release(id);
    const card = /** @type {Card} */ (this.cards.peek().get(id));
    const now = this.now();
    const lineage = { id: newId(), revision: 1, born: now, ...descentFrom(card) };
    this.add({ format: FORMAT, kind: "deletion", listed: false, name: "", time: now, ...lineage }, []);
  }

  /** @param {Card} card */
  async restore(card) {
    const content = await this.read(card.id);
    const id = this.idFor(card);
    this.keep(id, () => ({ label: { ...card, amendment: false }, content }));
    this.release(id);
  }

  /** Frees the room of deleted records at once. @param {Card[]} cards */
  async erase(cards) {
    const all = this.cards.peek();
    const earlier = [...all.values()].filter((other) => cards.some((card) => supersedes(card, other)));
    await this.#remove([...cards, ...earlier]);
    await this.flush();
  }

  /** Frees the room of what nobody can want any more. */
  sweep() {
    return this.#remove(this.piles.expired.filter(({ id }) => !this.#own.has(id)));
  }

  /** @param {Card[]} cards */
  async #remove(cards) {
    const left = new Map(this.cards.peek());
    for (const { id } of cards) for (const map of [left, this.#drafts, this.#own]) map.delete(id);
    this.cards.value = left;
    for (const shelf of this.#turns.keys())
      for (const { id } of cards) await shelf.remove(id).catch(() => {});
  }

  /** Writes all that has changed. Resolves to whether the user's work is safe. */
  async flush() {
    this.#writeRows();
    const wanted = [...this.#drafts.values()].map((draft) => ({ draft, card: draft.card }));
    for (const [shelf, turn] of this.#turns)
      this.#turns.set(
        shelf,
        turn.then(() => this.#store(shelf)),
      );
    await Promise.all(this.#turns.values());
    const isSafe = (/** @type {(typeof wanted)[0]} */ { draft, card }) =>
      !card.listed || [...draft.stored.values()].some(({ revision }) => revision >= card.revision);
    const safe = wanted.every(isSafe);
    this.unsafe.value = this.#browser !== null && !safe;
    for (const [id, draft] of this.#drafts)
      if (!draft.entry && !this.#lacking(this.#browser, draft)) this.#drafts.delete(id);
    return safe;
  }

  /** What the browser's shelf lacks, for a page that is closing to put somewhere at once. */
  unwritten() {
    this.#writeRows();
    return [...this.#drafts.values()].flatMap((draft) => this.#lacking(this.#browser, draft) ?? []);
  }

  #writeRows() {
    const cards = [];
    for (const [id, entry] of this.#changed) {
      const lineage = /** @type {import("./cards.js").Lineage} */ (this.#own.get(id));
      lineage.revision++;
      const { label, content } = entry();
      const card = { time: this.now(), ...label, ...lineage, format: FORMAT };
      /** @type {Draft} */
      const draft = this.#drafts.get(id) ?? { card, rows: [], stored: new Map() };
      const writer = draft.writer && !draft.writer.bloated ? draft.writer : new RowWriter();
      this.#drafts.set(id, Object.assign(draft, { card, entry, writer, rows: writer.write(content).rows }));
      this.local.add(id);
      cards.push(card);
    }
    this.#changed.clear();
    this.hear(cards);
  }

  /** @param {Shelf | null} shelf @param {Draft} draft @returns {Write | null} */
  #lacking(shelf, { card, rows, stored }) {
    const had = shelf ? stored.get(shelf) : undefined;
    if (had?.revision === card.revision) return null;
    const start = had?.rows === rows ? had.count : 0;
    return { card, start, rows: rows.slice(start) };
  }

  /** @param {Shelf} shelf */
  async #store(shelf) {
    for (const draft of [...this.#drafts.values()]) {
      const write = this.#lacking(shelf, draft);
      const { card, rows } = draft;
      const count = rows.length;
      if (!write || (shelf === this.#folder && !card.listed && card.kind !== "deletion")) continue;
      try {
        if (!(await shelf.write(write))) await shelf.write({ card, start: 0, rows: rows.slice(0, count) });
      } catch {
        continue; // the next flush tries again, and `unsafe` tells the user meanwhile
      }
      draft.stored.set(shelf, { rows, count, revision: card.revision });
      if (shelf === this.#browser) this.#surroundings.stored(card);
    }
  }
}
