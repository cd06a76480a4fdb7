// IndexedDB may not finish a write for a page that is closing, and it may be full. What it lacks at that moment
// waits in localStorage, which writes at once, for the next page to put on the shelf.

const PREFIX = "bellmaze.rescued.";

/** @typedef {import("./library.js").Write} Write */

export class Rescue {
  #storages;

  /** @param {Storage[]} storages The first that has room is used. */
  constructor(storages) {
    this.#storages = storages;
  }

  /** @returns {Write[]} */
  get writes() {
    const notes = this.#storages.flatMap((storage) =>
      Object.entries(storage).filter(([key]) => key.startsWith(PREFIX)),
    );
    return notes.map(([, note]) => JSON.parse(note));
  }

  /** @param {Write} write */
  keep(write) {
    const { id, revision } = write.card;
    for (const storage of this.#storages) {
      try {
        // Another tab may be passing on an older note of the same record.
        if (revisionIn(storage, id) < revision) storage.setItem(PREFIX + id, JSON.stringify(write));
        return;
      } catch {
        // This one is full too.
      }
    }
  }

  /** Drops the notes that a card on the shelf has made needless. @param {import("./cards.js").Card} card */
  settle({ id, revision }) {
    for (const storage of this.#storages)
      if (revisionIn(storage, id) <= revision) storage.removeItem(PREFIX + id);
  }
}

/** @param {Storage} storage @param {string} id @returns {number} */
const revisionIn = (storage, id) => JSON.parse(storage.getItem(PREFIX + id) ?? "null")?.card.revision ?? 0;
