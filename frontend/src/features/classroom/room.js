// What presenter and followers alike know of their room.
import { signal } from "@preact/signals";

/** @template T @typedef {import("@preact/signals").Signal<T>} Signal */

export const DIGITS = 8;
/** @type {Signal<Rooms.Status | null>} */
export const status = signal(null);
/** @type {Signal<Rooms.Tally | null>} */
export const tally = signal(null);
/** Why there is no connection. @type {Signal<import("./socket.js").Parting | null>} */
export const parting = signal(null);

/** @param {Partial<Rooms.News>} news */
export function hear(news) {
  if (news.status) status.value = news.status;
  if (news.tally !== undefined) tally.value = news.tally;
}

/** @param {string} text */
export const isCode = (text) => new RegExp(`^\\d{${DIGITS}}$`).test(text);

/** In two halves, as it would be read aloud. @param {string} code */
export const spaced = (code) => `${code.slice(0, DIGITS / 2)} ${code.slice(DIGITS / 2)}`.trim();

/** A question is waiting for its answers. @param {Lessons.Card | null} card */
export const isAsking = (card) => Boolean(card?.question && !card.truth);
