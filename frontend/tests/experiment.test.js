// The ways in which work was once lost, each in the core alone.
import assert from "node:assert/strict";
import test from "node:test";
import { append, countOf, firstOf, sharedCount, textsOf, upToStep } from "../src/experiment/core/edits.js";
import { frameFor } from "../src/experiment/core/machine.js";
import { experimentDocument, titleOf } from "../src/experiment/core/snapshot.js";
import { foresee } from "../src/experiment/core/work.js";
import { Browser } from "./model/browser.js";

const draw = (wall) => ({ type: "edit", fields: { [wall]: 1 } });
const tune = (alpha) => ({ type: "tune", board: 0, parameters: { alpha } });
const seek = (step) => ({ type: "seek", step });
const worldOf = (tab) => ({ ...JSON.parse(tab.present.scene.world), ...tab.present.draft });
const timeline = ({ present: { moment } }) => [moment.step, moment.reached];
const undoDepth = (tab) => foresee(tab.work).past.length;

async function tabOn(document = { world: { name: "Maze" } }) {
  return (await new Browser().newTab()).open(document).settle();
}

test("a name is not on the timeline", async () => {
  const tab = (await tabOn()).move(seek(900)).move(seek(400)).ask({ type: "change", name: "Mine" }).settle();
  assert.deepEqual(timeline(tab), [400, 900]);
  assert.equal(titleOf(tab.move(seek(0)).settle().present), "Mine");
  assert.deepEqual(tab.connection.run.edits, []);
});

test("a document made straight after naming has the name, in its world, with the states in order", async () => {
  const tab = (await tabOn()).disconnect().ask({ type: "change", name: "Mine" });
  const recipe = { start: { ...tab.present.recipe.start, world: '{"states":{"2":{},"1":{}}}' }, edits: null };
  const text = experimentDocument({ ...tab.present, recipe }, tab.work.view);
  assert.match(text, /"world":\{"states":\{"2":\{\},"1":\{\}\},"name":"Mine"\}/);
});

test("undoing a name after a reload brings back the earlier one, and leaves the run where it is", async () => {
  const tab = (await tabOn())
    .change(draw("wall"))
    .ask({ type: "change", name: "Mine" })
    .move(seek(50))
    .settle();
  await tab.reload();
  tab.settle().ask({ type: "undo" }).settle();
  assert.deepEqual([titleOf(tab.present), worldOf(tab).wall, timeline(tab)], ["Maze", 1, [50, 50]]);
});

test("a change after rewinding says what it replaces, keeps a version, and can be undone", async () => {
  const tab = (await tabOn()).move(seek(900)).move(seek(736)).change(tune(0.5)).settle();
  assert.deepEqual(timeline(tab), [736, 736]);
  assert.deepEqual([tab.told[0].step, tab.told[0].reached], [736, 900]);
  assert.equal(tab.work.versions[0].snapshot.moment.reached, 900);
  tab.ask({ type: "undo" }).settle();
  assert.deepEqual([timeline(tab), tab.connection.stage.parameters], [[736, 900], {}]);
});

test("Undo takes an edit out of the run, and stays at the present step", async () => {
  const tab = (await tabOn()).move(seek(100)).change(draw("wall")).move(seek(101)).settle();
  tab.ask({ type: "undo" }).settle();
  assert.deepEqual([timeline(tab), tab.connection.run.edits], [[101, 101], []]);
  tab.ask({ type: "redo" }).settle();
  assert.deepEqual([timeline(tab), tab.connection.run.edits[0].at_step], [[101, 101], 100]);
});

test("undoing a Reset goes back to the step that it left", async () => {
  const tab = (await tabOn()).move(seek(900)).change({ type: "restart" }).move(seek(5)).settle();
  assert.deepEqual(timeline(tab.ask({ type: "undo" }).settle()), [900, 900]);
  assert.deepEqual(timeline(tab.ask({ type: "redo" }).settle()), [5, 5]);
});

test("a run that is playing plays on through an Undo", async () => {
  const tab = (await tabOn()).move(seek(10)).change(draw("wall")).move({ type: "play" }).settle();
  assert.equal(tab.ask({ type: "undo" }).settle().connection.run.playing, true);
});

test("a refused change, or one that changes nothing, takes no place in the history", async () => {
  const tab = (await tabOn()).change(draw("wall")).settle();
  tab.change(draw("unsound")).change({ type: "restart" }).settle();
  assert.deepEqual(
    [undoDepth(tab), worldOf(tab), tab.told],
    [1, { name: "Maze", wall: 1 }, ["that is unsound"]],
  );
});

test("an Undo that was meant for a refused change takes no other", async () => {
  const tab = (await tabOn()).change(draw("wall")).settle();
  assert.equal(worldOf(tab.change(draw("unsound")).ask({ type: "undo" }).settle()).wall, 1);
});

test("a stroke is one step of the history, and only its newest part waits for the server", async () => {
  const tab = (await tabOn()).move(seek(10)).settle();
  for (const wall of "abcdef") tab.change(draw(wall), { gesture: "stroke" });
  assert.equal(tab.work.queue.length, 2);
  assert.deepEqual([Object.keys(worldOf(tab.settle())).length, undoDepth(tab)], [7, 1]);
});

test("what is changed and undone without a connection survives a reload, and then happens", async () => {
  const tab = (await tabOn()).move(seek(10)).settle().disconnect();
  tab.change(draw("kept")).change(tune(0.9)).change(draw("undone")).ask({ type: "undo" });
  assert.deepEqual(worldOf(tab), { name: "Maze", kept: 1 });
  await tab.reload();
  assert.deepEqual(tab.settle().connection.stage, {
    world: { name: "Maze", kept: 1 },
    parameters: { alpha: 0.9 },
  });
});

test("a change whose answer is lost is made once", async () => {
  const tab = (await tabOn()).change({ type: "drive", action: "up" });
  tab.connection.work();
  assert.deepEqual(timeline(tab.disconnect().settle()), [1, 1]);
});

test("what is drawn while a link opens stays with the maze that was on the board", async () => {
  const tab = (await tabOn())
    .open({ world: { name: "Link" } })
    .change(draw("wall"))
    .move(seek(7))
    .settle();
  assert.deepEqual([worldOf(tab), timeline(tab)], [{ name: "Link" }, [7, 7]]);
  await tab.openCard((await tab.listed()).find(({ name }) => name === "Maze"));
  assert.deepEqual([worldOf(tab.settle()), timeline(tab)], [{ name: "Maze", wall: 1 }, [0, 0]]);
});

test("a refused link, even one that overtakes another, leaves the board as it was", async () => {
  const tab = (await tabOn()).move(seek(50)).settle();
  tab
    .open({ world: { name: "Slow" } })
    .open({ world: { unsound: 1 } })
    .settle();
  assert.deepEqual(
    [worldOf(tab), timeline(tab), tab.connection.run.world],
    [{ name: "Maze" }, [50, 50], { name: "Maze" }],
  );
  assert.deepEqual(
    (await tab.listed()).map(({ name }) => name),
    ["Maze"],
  );
});

test("going back to a saved version keeps the present as another", async () => {
  const tab = (await tabOn())
    .move(seek(70))
    .ask({ type: "save" })
    .change(draw("wall"))
    .move(seek(90))
    .settle();
  tab.ask({ type: "change", version: tab.work.versions[0] }).settle();
  assert.deepEqual([worldOf(tab), timeline(tab)], [{ name: "Maze" }, [70, 70]]);
  assert.deepEqual(
    tab.work.versions.map(({ snapshot }) => snapshot.moment.step),
    [70, 90],
  );
});

test("a move, and its Undo, send and store as little after 90,000 others as after ten", async () => {
  async function bytesAfter(count) {
    const edits = Array.from({ length: count }, (_, at_step) => ({ at_step, move: "up" }));
    const tab = await tabOn({ world: {}, edits, step: count });
    const stored = async () => {
      await tab.library.flush();
      return tab.browser.shelf.records.get(tab.work.id).rows.join("").length;
    };
    const before = await stored();
    tab.sent.length = 0;
    tab.change({ type: "drive", action: "down" }).settle().ask({ type: "undo" }).settle();
    assert.deepEqual(timeline(tab), [count, count]);
    return (await stored()) - before + JSON.stringify(tab.sent).length;
  }
  assert.ok((await bytesAfter(90_000)) < 1.3 * (await bytesAfter(10)));
});

test("a list of edits agrees with an array", () => {
  const steps = Array.from({ length: 300 }, (_, index) => 2 * index);
  const lists = [null];
  for (const step of steps) lists.push(append(lists.at(-1), { step, kind: "move", text: String(step) }));
  const whole = lists.at(-1);
  assert.deepEqual(textsOf(whole, 297), ["594", "596", "598"]);
  lists.forEach((list, count) => {
    const branch = append(append(list, { step: 999 }), { step: 1000 });
    assert.equal(firstOf(whole, count), list);
    assert.equal(countOf(upToStep(whole, 2 * count - 1)), count);
    assert.equal(sharedCount(whole, branch), count);
  });
});

test("numbers are not shown beside a step or an algorithm that they are not of", async () => {
  const tab = (await tabOn()).move(seek(900)).change({ type: "restart" }).settle().disconnect();
  assert.equal(frameFor(tab.state, tab.present).step, 0);
  assert.equal(frameFor(tab.ask({ type: "undo" }).state, tab.present), null);
  const { state, present } = tab.settle();
  assert.equal(frameFor(state, present).step, 900);
  assert.equal(frameFor(state, { ...present, scene: { methods: [{ algorithm: "dqn" }] } }), null);
});

test("a long run that only Redo could bring back is kept when Redo ends", async () => {
  for (const jump of [{ type: "drive", action: "up" }, { type: "restart" }]) {
    const tab = (await tabOn()).move(seek(20)).change(jump).move(seek(3000)).settle();
    tab.ask({ type: "undo" }).change(draw("wall")).settle();
    assert.deepEqual(
      tab.work.versions.map(({ snapshot }) => snapshot.moment.reached),
      [3000],
    );
  }
});

test("undoing an edit after rewinding leaves the timeline as long as it was", async () => {
  const tab = (await tabOn()).move(seek(100)).change(draw("wall")).move(seek(5000)).move(seek(3000)).settle();
  assert.deepEqual(timeline(tab.ask({ type: "undo" }).settle()), [3000, 5000]);
});
