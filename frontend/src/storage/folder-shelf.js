// The library's shelf in a folder of the server's computer. The server offers it only to that computer's user.
import { request } from "../transport/http.js";

const PATIENCE = 60_000; // ms
const PARTING_WORDS = 15_000; // characters that a closing page may still send

/** @param {string} path @param {RequestInit} [options] */
const ask = (path, options) =>
  request(`library${path}`, { ...options, signal: AbortSignal.timeout(PATIENCE) });

/** @type {import("./library.js").Shelf} */
export const folderShelf = {
  cards: async () => (await ask("")).cards,
  read: (id) => ask(`/${encodeURIComponent(id)}`),
  async write(write) {
    const body = JSON.stringify(write);
    const options = { method: "PUT", body, keepalive: body.length < PARTING_WORDS };
    return (await ask(`/${encodeURIComponent(write.card.id)}`, options)).stored;
  },
  remove: (id) => ask(`/${encodeURIComponent(id)}`, { method: "DELETE" }),
};
