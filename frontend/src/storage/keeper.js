// The experiments in the library, and which of them this tab has open.
import { amended } from "../experiment/core/queue.js";
import { titleOf } from "../experiment/core/snapshot.js";
import { completeView } from "../experiment/core/view.js";
import { foresee, lasting, newWork } from "../experiment/core/work.js";
import { fingerprint } from "../lib/hash.js";
import { isDeleted, standsFor } from "./cards.js";

/** @typedef {import("../experiment/core/work.js").Work} Work */
/** @typedef {import("./cards.js").Card} Card */
/** @typedef {{get: (key: string) => string | null, set: (key: string, value: string) => void}} Notes */

const OPEN = "bellmaze.tab";
/** A duplicated tab gets a copy of the tab's notes. This one is set only between a page and its reload. */
const LEFT = "bellmaze.left";
const LATEST = "bellmaze.latest";

/** @param {Work} work @returns {import("./library.js").Entry} */
export function entryOf(work) {
  const { present } = foresee(work);
  const label = {
    kind: /** @type {const} */ ("experiment"),
    listed: work.standing === "own",
    name: titleOf(present),
    sources: work.sources,
    algorithms: present.scene?.methods.map(({ algorithm }) => algorithm) ?? [],
    step: present.moment.step,
    formerNames: [...new Set(work.versions.flatMap(({ snapshot }) => snapshot.name ?? []))],
  };
  return { label, content: lasting(work) };
}

export class Keeper {
  #library;
  #tab;
  #browser;
  #defaults;
  #open = "";
  /** When this tab last closed its page, until it has something open again. */
  #leftAt = Infinity;

  /**
   * @param {import("./library.js").Library} library
   * @param {Notes} tab They last through a reload. @param {Notes} browser All its tabs share these.
   * @param {Wire.View} defaults
   */
  constructor(library, tab, browser, defaults) {
    this.#library = library;
    this.#tab = tab;
    this.#browser = browser;
    this.#defaults = defaults;
  }

  /** Carries out the core's `keep` effect. @param {Work} work */
  keep(work) {
    if (work.id !== this.#open) {
      this.#library.release(this.#open);
      this.#open = work.id;
      this.#leftAt = Infinity;
      this.#tab.set(OPEN, work.id);
    }
    this.#library.keep(work.id, () => {
      this.#browser.set(LATEST, this.#open);
      return entryOf(work);
    });
  }

  /** The page is closing. */
  leave() {
    if (this.#open) this.#tab.set(LEFT, JSON.stringify({ id: this.#open, time: this.#library.now() }));
  }

  /** The page has started, or has come back. */
  arrive() {
    const { id = "", time = Infinity } = JSON.parse(this.#tab.get(LEFT) || "{}");
    const card = this.#library.cards.peek().get(id);
    this.#leftAt = Math.min(this.#leftAt, time);
    this.#tab.set(LEFT, "");
    if (card && !this.#library.owns(card.id)) this.#library.reclaim(card);
  }

  /** What this tab had open last, or else this browser. @returns {Promise<Work | null>} */
  async latest() {
    const library = this.#library;
    library.release(this.#open);
    const cards = library.cards.peek();
    const noted = [
      this.#followed(this.#tab.get(OPEN), this.#leftAt),
      this.#followed(this.#browser.get(LATEST), -Infinity),
    ].flatMap((card) => card ?? []);
    const listed = library.piles.current.filter(
      ({ id, kind }) => kind === "experiment" && library.local.has(id),
    );
    const card = [...noted, ...listed].find((each) => !isDeleted(cards, each));
    return card ? this.open(card) : null;
  }

  /**
   * A record, or the one that has gone on from it since a time, in another tab or under another address.
   * @param {string | null} id @param {number} since
   */
  #followed(id, since) {
    const card = this.#library.cards.peek().get(id ?? "");
    const successor = card && this.#library.successorOf(card.listed ? card.id : (card.parent ?? ""));
    return successor && successor.born > since && !standsFor(card, successor) ? successor : card;
  }

  /** @param {Card} card @returns {Promise<Work>} */
  async open(card) {
    const content = await this.#library.read(card.id);
    const id = this.#library.idFor(card);
    const standing = card.listed && id === card.id ? "own" : "copy";
    return {
      ...content,
      id,
      standing,
      sources: card.sources ?? [],
      view: completeView(content.view, this.#defaults),
    };
  }

  /** A preset, which is listed once it is changed or run, or a lesson's scene. @param {string} document @param {"copy" | "borrowed"} standing @param {Wire.Scene | null} [scene] */
  sample(document, standing, scene = null) {
    return newWork({ id: this.#library.branch(null), standing }, document, this.#defaults, scene);
  }

  /**
   * A link, a file or a new maze. If the library has an experiment that still equals it, this opens that one.
   * @param {string} document @returns {Work | Promise<Work>}
   */
  imported(document) {
    const source = fingerprint(document);
    const twin = this.#library.piles.current.find((card) => card.sources?.includes(source)) ?? null;
    const work = newWork(
      { id: this.#library.branch(twin), standing: "own", sources: twin?.sources ?? [source] },
      document,
      this.#defaults,
    );
    if (!twin) return work;
    return this.#library.read(twin.id).then((known) => {
      const present = { ...known.history.present, moment: work.history.present.moment };
      return { ...work, ...known, standing: "copy", view: work.view, history: { ...known.history, present } };
    });
  }

  /** Changes an experiment that is not on the board. @param {Card} card @param {import("../experiment/core/work.js").Request} request */
  async amend(card, request) {
    this.#store(amended(await this.open(card), request), { amendment: true });
  }

  /** @param {Card} card @param {import("../experiment/core/work.js").Request} naming */
  async duplicate(card, naming) {
    const content = await this.#library.read(card.id);
    return this.#store(
      amended({ ...content, id: this.#library.branch(null), standing: "own", sources: [] }, naming),
    );
  }

  /** @param {Work} work @param {Partial<import("./cards.js").Label>} [more] */
  #store(work, more) {
    const { label, content } = entryOf(work);
    this.#library.keep(work.id, () => ({ label: { ...label, ...more }, content }));
    this.#library.release(work.id);
    return work.id;
  }
}
