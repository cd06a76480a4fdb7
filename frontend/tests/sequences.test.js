// Random sequences of all that a user and a network can do. Whatever the user makes gets a mark of its own, and
// the model is simply the set of marks that the user has not undone or deleted.
// SEQUENCES and FIRST_SEED in the environment choose other sequences.
import assert from "node:assert/strict";
import test from "node:test";
import { textsOf } from "../src/experiment/core/edits.js";
import { isWaiting } from "../src/experiment/core/machine.js";
import { editsOf, experimentDocument } from "../src/experiment/core/snapshot.js";
import { foresee } from "../src/experiment/core/work.js";
import { fingerprint } from "../src/lib/hash.js";
import { Browser, MemoryShelf, PRESET } from "./model/browser.js";

const SEQUENCES = Number(process.env.SEQUENCES ?? 10_000);
const FIRST_SEED = Number(process.env.FIRST_SEED ?? 1);
const LENGTH = 30;

/** A seeded whole number below `n`, from Park and Miller's generator. */
function dice(seed) {
  let state = (seed * 2654435761) % 2147483647;
  return (n) => {
    state = (state * 48271) % 2147483647;
    return Math.floor((state / 2147483647) * n);
  };
}

const marksIn = (...parts) => JSON.stringify(parts).match(/(?:wall|knob|arrow|name|maze)#\d+/g) ?? [];

function marksOf(snapshot) {
  const { recipe, scene, draft, name, made } = snapshot;
  return marksIn(recipe.start ?? recipe, textsOf(editsOf(snapshot)), scene, draft, name, made);
}

/** What the user can reach without Undo. A name gives way to the next, so for names Undo counts. */
function reachable(work) {
  const { past, present } = foresee(work);
  const versions = [...work.versions, ...work.queue.flatMap((request) => request.version ?? [])];
  // Going back to a version keeps the present as one, but not until that is done.
  const pending = work.queue.some((request) => request.version) ? past : [];
  const snapshots = [present, ...pending, ...versions.map(({ snapshot }) => snapshot)];
  return new Set([...snapshots.flatMap(marksOf), ...marksIn(past.map(({ name }) => name))]);
}

class Trial {
  made = new Set();
  /** The maze that each mark was made in. */
  homes = new Map();
  log = [];
  #marks = 0;

  constructor(seed) {
    this.roll = dice(seed);
    this.browser = new Browser(new MemoryShelf());
  }

  pick(items) {
    return items[this.roll(items.length)];
  }

  mark(kind, tab) {
    const mark = `${kind}#${++this.#marks}`;
    this.made.add(mark);
    this.homes.set(mark, mazeOf(marksOf(tab.present)));
    return mark;
  }

  async run() {
    await this.browser.newTab();
    for (let turn = 0; turn < LENGTH; turn++) {
      const tab = this.pick(this.browser.tabs);
      const name = this.pick(WEIGHTED);
      this.log.push(`${this.browser.tabs.indexOf(tab)}:${name}`);
      // A lesson's scene is not the user's work until it is taken over.
      if (name in CHANGES) tab.dispatch({ type: "adopt" });
      await ACTIONS[name](tab, this);
      const weather = this.pick(Object.keys(WEATHER));
      this.log.push(weather);
      if (this.browser.tabs.includes(tab)) await WEATHER[weather](tab, this);
    }
    for (const tab of this.browser.tabs) checkAgreement(tab.settle());
    this.browser.shelf.broken = false;
    for (const tab of this.browser.tabs) tab.close();
    const again = await this.browser.newTab();
    await this.checkLibrary(again, "in this browser");
    await again.library.sync();
    const elsewhere = await new Browser(this.browser.folder).newTab();
    await elsewhere.library.sync();
    await this.checkLibrary(elsewhere, "under another address");
  }

  async checkLibrary(tab, where) {
    const found = new Set();
    for (const card of await tab.listed()) {
      await tab.openCard(card);
      const marks = [...reachable(tab.settle().work)];
      const strays = marks.filter((mark) => this.homes.has(mark) && this.homes.get(mark) !== mazeOf(marks));
      assert.deepEqual(strays, [], "something has reached another experiment");
      for (const mark of marks) found.add(mark);
    }
    assert.deepEqual(
      [...this.made].filter((mark) => !found.has(mark)),
      [],
      `lost ${where}`,
    );
  }
}

const mazeOf = (marks) => marks.find((mark) => mark.startsWith("maze"));

/** At rest, the page's experiment is the server's. */
function checkAgreement(tab) {
  const { run, stage } = tab.connection;
  const { recipe, moment, scene } = tab.work.history.present;
  const nameless = ({ name, ...world }) => world;
  assert.equal(isWaiting(tab.state), false);
  assert.deepEqual(
    textsOf(recipe.edits),
    run.edits.map((edit) => JSON.stringify(edit)),
  );
  assert.deepEqual(nameless(JSON.parse(recipe.start.world)), nameless(run.world));
  assert.deepEqual([moment.step, moment.reached], [run.step, run.reached]);
  assert.deepEqual([JSON.parse(scene.world), scene.methods[0].parameters], [stage.world, stage.parameters]);
}

/** Undo takes one thing at most, and Redo none. */
function travel(type) {
  return (tab, trial) => {
    const before = reachable(tab.work);
    const after = reachable(tab.ask({ type }).work);
    const gone = [...before].filter((mark) => !after.has(mark));
    assert.ok(gone.length <= (type === "undo" ? 1 : 0), `${type} has taken ${gone}`);
    for (const mark of gone) trial.made.delete(mark);
  };
}

const CHANGES = {
  draw: (tab, trial) => tab.change({ type: "edit", fields: { [trial.mark("wall", tab)]: 1 } }),
  tune: (tab, trial) => tab.change({ type: "tune", board: 0, parameters: { [trial.mark("knob", tab)]: 1 } }),
  name: (tab, trial) => tab.ask({ type: "change", name: trial.mark("name", tab) }),
  paint: (tab, trial) =>
    tab.ask({
      type: "change",
      made: { painted: { ...tab.present.made.painted, [trial.mark("arrow", tab)]: 1 } },
    }),
  drawUnsoundly: (tab) => tab.change({ type: "edit", fields: { unsound: 1 } }),
  drive: (tab) => tab.change({ type: "drive", action: "up" }),
  reset: (tab) => tab.change({ type: "restart" }),
  save: (tab) => tab.ask({ type: "save" }),
  undo: travel("undo"),
  redo: travel("redo"),
  goBackToVersion: (tab, trial) =>
    tab.work.versions.length && tab.ask({ type: "change", version: trial.pick(tab.work.versions) }),
};

const ACTIONS = {
  ...CHANGES,
  run: (tab, trial) => tab.move({ type: "seek", step: tab.present.moment.reached + 1 + trial.roll(200) }),
  rewind: (tab, trial) => tab.move({ type: "seek", step: trial.roll(tab.present.moment.reached + 1) }),
  play: (tab) => tab.move({ type: "play" }),
  pause: (tab) => tab.move({ type: "pause" }),
  openLink: (tab, trial) => tab.open({ world: { [`maze#${trial.log.length}`]: 1 }, step: trial.roll(3) }),
  async openOwnLink(tab, trial) {
    const link = experimentDocument(tab.present, tab.work.view);
    tab.dispatch({ type: "shared", source: fingerprint(link) });
    await tab.library.flush();
    await trial.pick(tab.browser.tabs).open(link);
  },
  openBadLink: (tab) => tab.open({ world: { unsound: 1 } }),
  openScene: (tab) => tab.dispatch({ type: "open", work: tab.keeper.sample(PRESET, "borrowed") }),
  leaveLesson: (tab) => tab.resume(),
  async openListed(tab, trial) {
    const card = trial.pick(await tab.listed());
    if (card) await tab.openCard(card);
  },
  async renameListed(tab, trial) {
    const card = trial.pick(await tab.listed());
    const wish = { type: "change", name: "Renamed" };
    if (card && tab.library.standsFor(tab.work.id, card)) tab.ask(wish);
    else if (card) await tab.keeper.amend(card, tab.stamped(wish));
  },
  async deleteListed(tab, trial) {
    const card = trial.pick(await tab.listed());
    if (!card) return;
    const marks = reachable(await tab.library.read(card.id));
    await tab.delete(card);
    if (trial.roll(2)) await tab.library.restore(card);
    else for (const mark of marks) trial.made.delete(mark);
  },
  async reload(tab, trial) {
    const seen = () => [
      [...new Set(marksOf(tab.present))].sort(),
      tab.present.moment.step,
      foresee(tab.work).past.length,
    ];
    const before = seen();
    const stays =
      ["copy", "own"].includes(tab.work.standing) &&
      !trial.log.some((entry) => entry.endsWith("deleteListed"));
    await tab.reload();
    if (stays) assert.deepEqual(seen(), before, "a reload has changed the experiment");
  },
  async crashAfterWriting(tab) {
    if (!tab.browser.shelf.broken && (await tab.library.flush())) await tab.load();
  },
  goOffline: (tab) => tab.disconnect(),
  restartServer(tab) {
    for (const each of tab.browser.tabs) each.disconnect().connect();
  },
  fillStorage(tab) {
    tab.browser.shelf.broken = !tab.browser.shelf.broken;
  },
  newTab: (tab) => tab.browser.tabs.length < 3 && tab.browser.newTab(),
  duplicateTab: (tab) => tab.browser.tabs.length < 3 && tab.browser.newTab(tab.notes),
  closeTab: (tab) => tab.browser.tabs.length > 1 && tab.close(),
};
const WEIGHTED = [
  ...Object.keys(ACTIONS),
  ..."draw draw draw tune name run run rewind rewind undo undo reload".split(" "),
];

/** What the network and the disk get done before the user's next action. */
const WEATHER = {
  nothing() {},
  connect: (tab) => tab.connect(),
  serve: (tab, trial) => tab.connection?.work(1 + trial.roll(2)),
  receive: (tab) => tab.receive(1),
  settle: (tab) => tab.settle(),
  settleAll: (tab) => tab.browser.tabs.map((each) => each.settle()),
  flush: (tab) => tab.library.flush(),
  sync: (tab) => tab.library.sync(),
};

test(`after each of ${SEQUENCES} random sequences, all that was made and not deleted can be reached`, async () => {
  let marks = 0;
  for (let seed = FIRST_SEED; seed < FIRST_SEED + SEQUENCES; seed++) {
    const trial = new Trial(seed);
    await trial.run().catch((error) => {
      throw new Error(`seed ${seed}: ${trial.log.join(" ")}\n${error.stack}`);
    });
    marks += trial.made.size;
  }
  assert.ok(marks > 3 * SEQUENCES, "the sequences should make something to lose");
});
