// A browser with tabs, in memory. Each tab runs the page's real core, library and keeper.
import { START, transition } from "../../src/experiment/core/machine.js";
import { sceneOf } from "../../src/experiment/core/snapshot.js";
import { foresee } from "../../src/experiment/core/work.js";
import { Keeper } from "../../src/storage/keeper.js";
import { Library } from "../../src/storage/library.js";
import { Rescue } from "../../src/storage/rescue.js";
import { FakeConnection } from "./server.js";

export const DEFAULT_VIEW = { page: "board", painted: {}, camera: {} };
export const PRESET = JSON.stringify({ world: { name: "Preset" }, algorithm: "sarsa" });

/** Its items are its own properties, as those of localStorage are. */
export class MemoryStorage {
  getItem(key) {
    return this[key] ?? null;
  }

  setItem(key, value) {
    this[key] = value;
  }

  removeItem(key) {
    delete this[key];
  }
}

export class MemoryShelf {
  records = new Map();
  broken = false;

  async cards() {
    return [...this.records.values()].map(({ card }) => card);
  }

  async read(id) {
    return this.records.get(id);
  }

  async write({ card, start, rows }) {
    if (this.broken) throw new Error("full");
    const known = this.records.get(card.id) ?? { card, rows: [] };
    if (known.card.revision > card.revision) return true;
    if (known.rows.length < start) return false;
    this.records.set(card.id, { card, rows: [...known.rows.slice(0, start), ...rows] });
    return true;
  }

  async remove(id) {
    this.records.delete(id);
  }
}

export class Browser {
  shelf = new MemoryShelf();
  notes = new Map();
  rescue = new Rescue([new MemoryStorage()]);
  tabs = [];
  time = 0;

  constructor(folder = null) {
    this.folder = folder;
  }

  /** `notes` are those of a tab that is duplicated. */
  async newTab(notes = []) {
    const tab = new Tab(this, new Map(notes));
    this.tabs.push(tab);
    await tab.load();
    return tab;
  }
}

export class Tab {
  connection = null;
  told = [];
  sent = [];
  #gestures = 0;

  constructor(browser, notes) {
    this.browser = browser;
    this.notes = notes;
  }

  get work() {
    return this.state.work;
  }

  /** What the user sees. */
  get present() {
    return foresee(this.work).present;
  }

  async load() {
    const { browser } = this;
    this.state = START;
    this.connection = null;
    this.library = new Library(browser.shelf, browser.folder, {
      now: () => ++browser.time,
      changed() {},
      listChanged: (id, { kind, name }) => {
        if (id === this.work?.id && kind !== "deletion") this.ask({ type: "change", name });
      },
      stored: (card) => {
        browser.rescue.settle(card);
        for (const tab of browser.tabs) if (tab !== this) tab.library.hear([card]);
      },
    });
    this.keeper = new Keeper(this.library, this.notes, browser.notes, DEFAULT_VIEW);
    await this.library.load(browser.rescue.writes);
    this.keeper.arrive();
    await this.library.sync();
    await this.resume();
  }

  async resume() {
    const work = (await this.keeper.latest()) ?? this.keeper.sample(PRESET, "copy", sceneOf(PRESET));
    this.dispatch({ type: "open", work });
  }

  /** The page closes with no time for any write to end. */
  unload() {
    this.keeper.leave();
    for (const write of this.library.unwritten()) this.browser.rescue.keep(write);
  }

  async reload() {
    this.unload();
    await this.load();
  }

  close() {
    this.unload();
    this.browser.tabs = this.browser.tabs.filter((tab) => tab !== this);
  }

  dispatch(event) {
    const { state, effects } = transition(this.state, event);
    this.state = state;
    for (const effect of effects) {
      if (effect.type === "send") {
        this.connection.commands.push(effect.command);
        this.sent.push(effect.command);
      }
      if (effect.type === "keep") this.keeper.keep(effect.work);
      if (effect.type === "tell" || effect.type === "refusal") this.told.push(effect.text);
      if (effect.type === "cut") this.told.push(effect.moment);
    }
  }

  /** Each request is a gesture of its own, unless it names one. */
  stamped(wish) {
    const time = ++this.browser.time;
    return { gesture: `${time} ${++this.#gestures}`, time, ...wish };
  }

  ask(wish) {
    this.dispatch({ type: "request", request: this.stamped(wish) });
    return this;
  }

  change(command, more) {
    return this.ask({ type: "change", command, ...more });
  }

  move(command) {
    return this.ask({ type: "move", command });
  }

  /** Gives the tab, or a promise of it where the library has to be read. */
  open(document) {
    const work = this.keeper.imported(typeof document === "string" ? document : JSON.stringify(document));
    const show = (found) => this.dispatch({ type: "open", work: found }) ?? this;
    return work instanceof Promise ? work.then(show) : show(work);
  }

  async openCard(card) {
    this.dispatch({ type: "open", work: await this.keeper.open(card) });
    return this;
  }

  async delete(card) {
    const onBoard = this.library.standsFor(this.work.id, card);
    if (onBoard) this.dispatch({ type: "close" });
    this.library.delete(card.id);
    if (onBoard) await this.resume();
  }

  connect() {
    if (this.connection) return this;
    this.connection = new FakeConnection();
    this.dispatch({ type: "connected" });
    return this;
  }

  disconnect() {
    this.connection = null;
    this.dispatch({ type: "disconnected", reason: "" });
    return this;
  }

  receive(count = Infinity) {
    for (const reply of this.connection?.replies.splice(0, count) ?? [])
      this.dispatch({ type: "reply", reply });
  }

  /** Lets the server and the page talk until neither has anything to say. */
  settle() {
    this.connect();
    for (let turns = 0; !this.connection.idle; turns++) {
      if (turns > 500) throw new Error("the page and the server never come to rest");
      this.connection.work();
      this.receive();
    }
    return this;
  }

  async listed() {
    await this.library.flush();
    return this.library.piles.current;
  }
}
