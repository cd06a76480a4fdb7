import assert from "node:assert/strict";
import { test } from "node:test";
import { earlierValues } from "../src/board/earlier.js";

const marks = [
  { slot: 0, colour: "old", value: null },
  { slot: 1, colour: "next", value: 0.752 },
  { slot: 2, colour: "next1", value: 0.125 },
  { slot: 3, colour: "next2", value: 0 },
];
const picture = {
  board: { explanation: { marks } },
  tables: { ofValues: true, shown: Float32Array.of(0.5, 0.8272, 0.125, Number.NaN) },
  scale: { low: -1, high: 1 },
  numbers: true,
};

test("a cell that shows a newer value also shows the one that the update read", () => {
  assert.deepEqual(earlierValues(picture), [{ slot: 1, colour: "next", text: "0.752" }]);
});

test("no earlier value is shown where the cells show something else, or no numbers", () => {
  assert.deepEqual(earlierValues({ ...picture, numbers: false }), []);
  assert.deepEqual(earlierValues({ ...picture, tables: { ...picture.tables, ofValues: false } }), []);
});
