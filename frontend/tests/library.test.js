// The library: tabs side by side, its shelves, its file, and what earlier releases left.
import "fake-indexeddb/auto";
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { beginHistory } from "../src/experiment/core/history.js";
import { experimentDocument, titleOf } from "../src/experiment/core/snapshot.js";
import { fingerprint } from "../src/lib/hash.js";
import { unpack } from "../src/lib/packing.js";
import { backupOf, isBackup, restoreBackup } from "../src/storage/backup.js";
import { browserShelf } from "../src/storage/browser-shelf.js";
import { lessonEntry } from "../src/storage/lessons.js";
import { migrate } from "../src/storage/migration.js";
import { RowWriter, readRows } from "../src/storage/rows.js";
import { Browser, DEFAULT_VIEW, MemoryShelf, MemoryStorage } from "./model/browser.js";

const DAY = 86_400_000;
const sample = (name) => readFileSync(new URL(name, import.meta.url), "utf8");
const draw = (wall) => ({ type: "edit", fields: { [wall]: 1 } });
const names = async (tab) => (await tab.listed()).map(({ name }) => name).sort();

/** A tab with a maze named A, a wall and 500 steps. */
async function tabWithWork(browser = new Browser()) {
  const tab = (await browser.newTab()).open({ world: {} }).settle();
  tab.ask({ type: "change", name: "A" }).change(draw("wall")).move({ type: "seek", step: 500 }).settle();
  await tab.library.flush();
  return tab;
}

test("a second tab that resets, draws and renames takes nothing from the first", async () => {
  const a = await tabWithWork();
  const b = (await a.browser.newTab()).settle();
  assert.deepEqual(await names(b), ["A"]);
  b.change({ type: "restart" }).change(draw("other")).ask({ type: "change", name: "B" }).settle();
  await b.library.flush();
  assert.deepEqual(await names(a), ["A", "B"]);
  await a.reload();
  const { present } = a.settle();
  assert.deepEqual([titleOf(present), present.moment.step, present.scene.world], ["A", 500, '{"wall":1}']);
});

test("an experiment is listed once, however often it is saved, reloaded, looked at and gone on with", async () => {
  let tab = await tabWithWork();
  const { browser } = tab;
  for (const day of [1, 2, 3]) {
    const onlooker = (await browser.newTab()).settle();
    await onlooker.library.flush();
    tab.ask({ type: "save" });
    await tab.reload();
    tab.settle().change(draw(day)).settle().close();
    tab = (await browser.newTab()).settle().move({ type: "step" }).settle();
    assert.deepEqual(await names(tab), ["A"]);
  }
});

test("a preset is listed once it is run, and a link once however often it is opened", async () => {
  const tab = (await new Browser().newTab()).settle();
  tab.ask({ type: "move", command: { type: "seek", step: 50 }, automatic: true }).settle();
  assert.deepEqual(await names(tab), []);
  assert.deepEqual(await names(tab.move({ type: "step" }).settle()), ["Preset"]);
  for (const _ of [1, 2]) await (await tab.open({ world: { name: "Link" }, step: 9 })).settle().listed();
  assert.deepEqual(await names(tab), ["Link", "Preset"]);
});

test("deleting the experiment on the board holds through a click and a reload, until it is undone", async () => {
  const tab = await tabWithWork();
  const [card] = await tab.listed();
  await tab.delete(card);
  tab.settle().dispatch({ type: "look", changes: { selected: 3 } });
  await tab.reload();
  assert.deepEqual([await names(tab), titleOf(tab.present)], [[], "Preset"]);
  await tab.library.restore(tab.library.piles.deleted[0]);
  assert.deepEqual([await names(tab), tab.library.piles.deleted], [["A"], []]);
});

test("sweeping frees what was deleted or superseded long ago, and nothing else", async () => {
  const first = await tabWithWork();
  const { browser } = first;
  first.close();
  const second = (await browser.newTab()).settle().change(draw("more")).settle();
  await second
    .open({ world: { name: "Unwanted" } })
    .settle()
    .delete((await second.listed())[0]);
  await second.library.flush();
  second.close();
  browser.time += 31 * DAY;
  const later = await browser.newTab();
  await later.library.sweep();
  const left = [...browser.shelf.records.values()].filter(({ card }) => card.listed);
  assert.deepEqual([left.map(({ card }) => card.name), await names(later)], [["A"], ["A"]]);
});

test("under another address the work is listed, and going on there replaces it here", async () => {
  const here = await tabWithWork(new Browser(new MemoryShelf()));
  await here.library.sync();
  here.close();
  const there = await new Browser(here.browser.folder).newTab();
  await there.library.sync();
  assert.equal(titleOf(there.present), "Preset");
  await there.openCard((await there.listed())[0]);
  await there.settle().ask({ type: "change", name: "Renamed" }).library.flush();
  const back = await here.browser.newTab();
  assert.deepEqual([await names(back), titleOf(back.present)], [["Renamed"], "Renamed"]);
});

test("a full storage is told, and the work is written once there is room", async () => {
  const tab = await tabWithWork();
  tab.browser.shelf.broken = true;
  tab.change(draw("late")).settle();
  assert.deepEqual([await tab.library.flush(), tab.library.unsafe.value], [false, true]);
  tab.browser.shelf.broken = false;
  assert.deepEqual([await tab.library.flush(), tab.library.unsafe.value], [true, false]);
  await tab.load();
  assert.equal(JSON.parse(tab.present.scene.world).late, 1);
});

test("rows keep odd keys, shared parts and long strings, and hold each once", () => {
  const shared = JSON.parse('{"__proto__": [[1, "a", null]], "2": false}');
  const long = "#".repeat(10_000);
  const writer = new RowWriter().write({ shared, long }).write({ again: [shared, shared], long });
  const read = readRows(writer.rows);
  assert.deepEqual(read, { again: [shared, shared], long });
  assert.equal(read.again[0], read.again[1]);
  assert.ok(writer.rows[1].length < 60);
});

test("IndexedDB appends rows, notices a gap, and ignores an older revision", async () => {
  const shelf = browserShelf("test");
  const write = (revision, start, rows) => shelf.write({ card: { id: "a", revision }, start, rows });
  const outcomes = [
    await write(1, 0, ["x", "y"]),
    await write(3, 1, ["z"]),
    await write(4, 5, ["gap"]),
    await write(2, 0, []),
  ];
  assert.deepEqual(outcomes, [true, true, false, true]);
  assert.deepEqual(await shelf.read("a"), { card: { id: "a", revision: 3 }, rows: ["x", "z"] });
  await shelf.remove("a");
  assert.deepEqual([await shelf.read("a"), await shelf.cards()], [undefined, []]);
});

test("the library's file restores experiments and lessons whole, once, and replaces nothing", async () => {
  const tab = (await tabWithWork()).ask({ type: "save" });
  tab.library.keep(tab.library.branch(null), () =>
    lessonEntry(beginHistory({ title: "Lesson", scenes: [{}] })),
  );
  const file = await backupOf(tab.library);
  const other = await new Browser().newTab();
  assert.ok(isBackup(file));
  assert.deepEqual(restoreBackup(other.library, file), { added: 2, known: 0, beside: 0 });
  assert.deepEqual(restoreBackup(other.library, `${file}\r\n`), { added: 0, known: 2, beside: 0 });
  for (const { id } of await tab.listed())
    assert.equal(JSON.stringify(await other.library.read(id)), JSON.stringify(await tab.library.read(id)));

  await tab.ask({ type: "change", name: "Since" }).library.flush();
  for (const _ of [1, 2]) restoreBackup(tab.library, file);
  assert.deepEqual(await names(tab), ["A", "Lesson", "Since"]);
});

test("a damaged or newer file is refused whole", async () => {
  const file = await backupOf((await tabWithWork()).library);
  const other = await new Browser().newTab();
  for (const damaged of [file.slice(0, -9), file.replace("wall", "well")])
    assert.throws(() => restoreBackup(other.library, damaged), /damaged/);
  assert.throws(() => restoreBackup(other.library, file.replace('"format":2', '"format":3')), /newer/);
  assert.deepEqual(await names(other), []);
});

test("what format 1 left in localStorage moves over whole, and only once it is stored", async () => {
  const old = JSON.parse(sample("library-format-1.json")).localStorage;
  const storage = Object.assign(new MemoryStorage(), old, { "bellmaze.experiment.broken": "{" });
  const tab = await new Browser().newTab();
  tab.browser.shelf.broken = true;
  await migrate(tab.library, [storage], DEFAULT_VIEW);
  assert.ok(Object.keys(old).every((key) => key in storage));
  tab.browser.shelf.broken = false;
  await migrate(tab.library, [storage], DEFAULT_VIEW);
  await tab.load();
  await migrate(tab.library, [storage], DEFAULT_VIEW);
  await tab.library.flush();
  assert.deepEqual(await names(tab), ["Numbered", "Offline", "Seminar", "Week 3"]);

  const content = async (name) =>
    tab.library.read((await tab.listed()).find((card) => card.name === name).id);
  const documents = Object.values(old).flatMap((text) =>
    text.includes("packed") ? unpack(JSON.parse(text).packed, 1e9) : [],
  );
  for (const name of ["Numbered", "Offline", "Week 3"])
    assert.ok(documents.includes((await content(name)).history.present.recipe));
  assert.deepEqual(
    (await content("Week 3")).versions.map(({ reason }) => reason),
    ["saved"],
  );
  assert.deepEqual(
    (await content("Offline")).queue.map(({ command }) => command.type),
    ["edit", "tune"],
  );
  assert.deepEqual((await content("Numbered")).history.present.scene.states, ["2", "1", "0"]);
  assert.equal((await content("Seminar")).history.present.scenes[0].title, "First");
  assert.deepEqual(
    Object.keys(storage).filter((key) => /experiment|lesson/.test(key)),
    ["bellmaze.experiment.broken"],
  );
});

test("a tab that comes back finds what was made of its experiment while it was away", async () => {
  const a = await tabWithWork();
  a.unload();
  a.browser.tabs.pop();
  const b = (await a.browser.newTab()).settle().change(draw("more")).settle();
  await b.library.flush();
  await a.load();
  assert.deepEqual([JSON.parse(a.settle().present.scene.world).more, await names(a)], [1, ["A"]]);
});

test("renaming in one tab's list renames the experiment that another tab has open", async () => {
  const a = await tabWithWork();
  const b = (await a.browser.newTab()).open({ world: { name: "Other" } }).settle();
  await b.keeper.amend(
    (await b.listed()).find(({ name }) => name === "A"),
    b.stamped({ type: "change", name: "A2" }),
  );
  await b.library.flush();
  assert.deepEqual(
    [titleOf(a.present), await names(a), await names(b)],
    ["A2", ["A2", "Other"], ["A2", "Other"]],
  );
});

test("one's own link leads back to the experiment, with its versions and its history", async () => {
  const a = (await tabWithWork()).ask({ type: "save" });
  const link = experimentDocument(a.present, a.work.view);
  a.dispatch({ type: "shared", source: fingerprint(link) });
  a.dispatch({ type: "shared", source: "a later link" });
  a.ask({ type: "save" }).move({ type: "seek", step: 3 }).settle().close();
  const b = (await (await a.browser.newTab()).open(link)).settle();
  assert.deepEqual([b.present.moment.step, b.work.versions.length, b.work.history.past.length], [500, 1, 2]);
  assert.deepEqual(await names(b.change(draw("more")).settle()), ["A"]);
});
