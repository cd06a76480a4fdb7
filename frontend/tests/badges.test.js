import assert from "node:assert/strict";
import { test } from "node:test";
import { badgesOf, placeBadge } from "../src/board/badges.js";
import { around, inkOf, overlap } from "../src/board/ink.js";

const pictureOf = (marks, tables, numbers = []) => ({
  world: { kind: "maze" },
  board: { explanation: { marks, numbers } },
  tables: { ofValues: true, actions: ["up", "down"], q: null, ...tables },
  scale: { low: -1, high: 1 },
  numbers: true,
});
const said = (picture) => badgesOf(picture).map(({ mark, wordings }) => [mark.slot, wordings[0]]);

const planner = pictureOf(
  [
    { slot: 0, colour: "old", value: null },
    { slot: 1, colour: "next", value: 0.752, note: "was" },
    { slot: 2, colour: "next1", value: 0.125, note: "was" },
    { slot: 3, colour: "next2", value: 0, note: "was" },
  ],
  { shown: Float32Array.of(0.5, 0.8272, 0.125, Number.NaN) },
);

test("a cell that shows a newer value also shows the one that the update read", () => {
  assert.deepEqual(said(planner), [[1, "was 0.752"]]);
});

test("there is no badge where the cells show something else or no numbers, or while a run races", () => {
  assert.deepEqual(said({ ...planner, numbers: false }), []);
  assert.deepEqual(said({ ...planner, racing: true }), []);
  assert.deepEqual(said({ ...planner, tables: { ...planner.tables, ofValues: false } }), []);
});

test("an action's value has its arrow, and needs no badge where its wedge shows it", () => {
  const marks = [{ slot: 0, colour: "next", value: -3.84, action: "down", note: "" }];
  const shown = Float32Array.of(-2.5);
  assert.deepEqual(said(pictureOf(marks, { shown })), [[0, "↓ −3.84"]]);
  assert.deepEqual(said(pictureOf(marks, { shown, q: Float32Array.of(-2.5, -3.84) })), []);
});

test("a badge has the digits of its term", () => {
  const marks = [{ slot: 0, colour: "old", value: -3.3847, action: "up", note: "was" }];
  const numbers = [{ text: "(−3.385)", colour: "old" }];
  assert.deepEqual(said(pictureOf(marks, { shown: Float32Array.of(-3.6) }, numbers)), [[0, "↑ was −3.385"]]);
});

test("two badges keep inside their cell and clear of its ink, at every size", () => {
  for (let size = 30; size <= 300; size++) {
    const taken = inkOf((pen) => {
      pen.box(-size / 2, -size / 2, size, size, 0, {});
      pen.text("−3.6", 0, 0, { size: Math.max(10, size * 0.215) });
      pen.disc(size * 0.325, -size * 0.325, size * 0.13, {});
    }, size * 0.48);
    assert.equal(taken.length, 2);
    for (const wordings of [["↓ was −3.38", "↓ −3.4"], ["−2.5"]]) {
      const placed = placeBadge(wordings, { x: 0, y: 0 }, size, taken);
      assert.ok(placed || size < 44, `no room at ${size}`);
      if (!placed) continue;
      assert.ok(!taken.some((area) => overlap(area, placed.area)));
      assert.ok(Object.values(placed.area).every((edge) => Math.abs(edge) < size / 2));
      taken.push(placed.area);
    }
  }
  assert.equal(placeBadge(["1"], { x: 0, y: 0 }, 100, [around(0, 0, 100, 100)]), null);
});
