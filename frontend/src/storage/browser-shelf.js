// The library's shelf in the browser's IndexedDB.
import { openDB, unwrap } from "idb";

/** @param {string} id */
const rowsOf = (id, from = 0) => IDBKeyRange.bound([id, from], [id, Infinity]);

/** @returns {import("./library.js").Shelf} */
export function browserShelf(name = "bellmaze") {
  /** @type {Promise<import("idb").IDBPDatabase> | null} */
  let opening = null;
  // The browser closes the database when its user clears the site's data, and it is then opened again.
  const forget = () => {
    opening = null;
  };

  /** @template {"readonly" | "readwrite"} Mode @param {Mode} mode */
  async function begin(mode) {
    opening ??= openDB(name, 1, {
      upgrade(database) {
        database.createObjectStore("cards", { keyPath: "id" });
        database.createObjectStore("rows");
      },
      blocking() {
        opening?.then((database) => database.close());
        forget();
      },
      terminated: forget,
    });
    opening.catch(forget);
    const transaction = (await opening).transaction(["cards", "rows"], mode);
    // A failure also rejects the request that met it, which is where it is handled.
    transaction.done.catch(() => {});
    return { cards: transaction.objectStore("cards"), rows: transaction.objectStore("rows"), transaction };
  }

  return {
    cards: async () => (await begin("readonly")).cards.getAll(),

    async read(id) {
      const stores = await begin("readonly");
      const [card, rows] = await Promise.all([stores.cards.get(id), stores.rows.getAll(rowsOf(id))]);
      return card && { card, rows };
    },

    async write({ card, start, rows }) {
      const stores = await begin("readwrite");
      const { id } = card;
      const [known, lastKept] = await Promise.all([
        stores.cards.get(id),
        stores.rows.getKey([id, start - 1]),
      ]);
      if (known?.revision > card.revision) return true;
      if (start && !lastKept) return false;
      // One request that fails undoes them all, so only the transaction is waited for.
      try {
        unwrap(stores.rows).delete(rowsOf(id, start));
        for (const [index, row] of rows.entries()) unwrap(stores.rows).put(row, [id, start + index]);
        unwrap(stores.cards).put(card);
      } catch {
        stores.transaction.abort();
      }
      await stores.transaction.done;
      return true;
    },

    async remove(id) {
      const { cards, rows, transaction } = await begin("readwrite");
      await Promise.all([cards.delete(id), rows.delete(rowsOf(id)), transaction.done]);
    },
  };
}
