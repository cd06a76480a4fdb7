import assert from "node:assert/strict";
import { test } from "node:test";
import { faultsOf } from "../src/features/graph/changes.js";
import { addOutcome, chanceLeft, setChance } from "../src/features/graph/outcomes.js";
import { readNumber } from "../src/lib/numbers.js";

/** A graph with one action in each state. */
const graph = (rows) => new Map(Object.entries(rows).map(([state, row]) => [state, new Map([["go", row]])]));
const mean = (row) => row.reduce((sum, [p, , reward]) => sum + p * reward, 0);
const near = (a, b) => assert.ok(Math.abs(a - b) < 1e-9, `${a} is not ${b}`);

test("a state keeps its reward through any three entries typed in its row", () => {
  const names = ["class2", "facebook", "sleep"];
  const entries = names.flatMap((to) => [0, 0.5, 1].map((p) => [to, p]));
  const orders = entries.flatMap((a) => entries.flatMap((b) => entries.map((c) => [a, b, c])));
  for (const order of orders) {
    const row = [
      [0.5, "class2", -2],
      [0.5, "facebook", -2],
    ];
    const states = graph({ class1: row, class2: [[1, "sleep", 7]] });
    for (const [to, p] of order) setChance(states, row, to, p);
    for (const to of names) setChance(states, row, to, readNumber("1/3"));
    near(mean(row), -2);
    assert.deepEqual(faultsOf({ states }), []);
    assert.equal(chanceLeft(row), 0);
  }
});

test("a random reward keeps its odds, and its mean through a chance of 0", () => {
  const row = [
    [0.1, "end", 20],
    [0.9, "end", -3],
  ];
  const states = graph({ slot: row });
  assert.equal(setChance(states, row, "end", 0.5), null);
  assert.deepEqual(row, [
    [0.05, "end", 20],
    [0.45, "end", -3],
  ]);
  near(setChance(states, row, "end", 0), -0.7);
  setChance(states, row, "slot", 0.25);
  setChance(states, row, "end", 0.75);
  near(mean(row), -0.7);
});

test("an outcome keeps its own reward through a chance of 0", () => {
  const row = [
    [0.5, "d", 0],
    [0.5, "goal", 1],
  ];
  const states = graph({ e: row });
  setChance(states, row, "goal", 0);
  setChance(states, row, "goal", 0.5);
  assert.deepEqual(row, [
    [0.5, "d", 0],
    [0.5, "goal", 1],
  ]);
});

test("a new outcome among differing ones pays what entering pays, or else their mean", () => {
  const added = (others) => {
    const row = [
      [0.75, "d", 0],
      [0.25, "goal", 4],
    ];
    addOutcome(graph({ e: row, ...others }), row, "c", 0);
    return row.at(-1);
  };
  assert.deepEqual(added({ d: [[1, "c", -1]] }), [0, "c", -1]);
  assert.deepEqual(added({ d: [[1, "c", -1]], c: [[1, "d", 5]] }), [0, "c", 1]);
});
