// Which records the library lists.
//
// A record has one writer, so no tab can write over another's work. A tab that goes on with an experiment writes
// a new record, whose card names the old one as an ancestor, and the new one takes its place in the list.
// If the old record's writer goes on too, its revision passes the one that was named, and both are listed.

export const FORMAT = 2;
const DAY = 86_400_000; // ms
const SUPERSEDED_DAYS = 7; // for a tab that was asleep, and wakes to look for its own record
export const DELETED_DAYS = 30;

/**
 * @typedef {object} Label What the list says of a record.
 * @property {"experiment" | "lesson" | "deletion"} kind A deletion has no content. It deletes its ancestors.
 * @property {boolean} listed An unchanged copy is not. It only keeps a tab's place.
 * @property {string} name
 * @property {number} [time] Of the last change, if that was not just now.
 * @property {string[]} [sources] They name the links and files that it still equals.
 * @property {boolean} [amendment] This revision was made in the list, and changes only a name or the versions.
 * @property {string[]} [algorithms]
 * @property {number} [step]
 * @property {string[]} [formerNames] Those of its versions.
 * @property {number} [scenes]
 *
 * @typedef {object} Lineage
 * @property {string} id
 * @property {number} revision
 * @property {number} born
 * @property {Record<string, number>} ancestors The revision of each, by id.
 * @property {string | null} parent The latest of them.
 *
 * @typedef {Label & Lineage & {format: number, time: number}} Card
 */

/** The ancestry of a record that goes on from `card`. @param {Card | null} card */
export function descentFrom(card) {
  if (!card?.listed) return { ancestors: card?.ancestors ?? {}, parent: card?.parent ?? null };
  return { ancestors: { ...card.ancestors, [card.id]: card.revision }, parent: card.id };
}

/** Whether `heir` takes the place of `card`. @param {Card} heir @param {Pick<Card, "id" | "revision">} card */
export function supersedes(heir, card) {
  return (heir.listed || heir.kind === "deletion") && heir.ancestors[card.id] >= card.revision;
}

/** Whether `copy` is `card`, or an unchanged copy of it. @param {Card} copy @param {Card} card */
export function standsFor(copy, card) {
  if (copy.id === card.id) return true;
  return !copy.listed && copy.parent === card.id && copy.ancestors[card.id] === card.revision;
}

/**
 * Sorts out the cards. Those that are `current` or `deleted` come newest first.
 * @param {Map<string, Card>} cards @param {number} now
 * @returns {{current: Card[], deleted: Card[], expired: Card[]}}
 */
export function sortOut(cards, now) {
  /** @type {Map<string, Card[]>} */
  const heirs = new Map();
  for (const heir of cards.values())
    for (const id of Object.keys(heir.ancestors)) {
      const card = cards.get(id);
      if (card && supersedes(heir, card)) heirs.set(id, [...(heirs.get(id) ?? []), heir]);
    }
  /** @type {ReturnType<typeof sortOut>} */
  const piles = { current: [], deleted: [], expired: [] };
  for (const card of [...cards.values()].sort((a, b) => b.time - a.time)) {
    const own = heirs.get(card.id) ?? [];
    const heir = own.find(({ listed }) => listed);
    const isOld = (/** @type {number} */ time, /** @type {number} */ days) => time < now - days * DAY;
    if (card.kind === "deletion") continue;
    if (!card.listed || heir) {
      if (isOld(heir?.born ?? card.time, SUPERSEDED_DAYS)) piles.expired.push(card);
    } else if (!own.length) piles.current.push(card);
    else piles[isOld(own[0].born, DELETED_DAYS) ? "expired" : "deleted"].push(card);
  }
  return piles;
}

/** Whether a record, or the one that it is an unchanged copy of, was deleted. @param {Map<string, Card>} cards @param {Card} card */
export function isDeleted(cards, card) {
  const { parent, ancestors } = card;
  const original = card.listed || !parent ? card : { id: parent, revision: ancestors[parent] };
  return [...cards.values()].some((other) => other.kind === "deletion" && supersedes(other, original));
}
