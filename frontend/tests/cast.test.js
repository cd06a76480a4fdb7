import assert from "node:assert/strict";
import { test } from "node:test";
import { broughtBack, joining, setAside } from "../src/features/panels/cast.js";

const PLANNERS = ["point-based", "qmdp"];
const boards = (...names) => names.map((algorithm) => ({ algorithm, parameters: {} }));
const [QMDP] = boards("qmdp");

test("a planner joins the boards, or replaces an earlier one, or finds no room", () => {
  assert.deepEqual(joining(boards("sarsa", "value-iteration"), "qmdp", PLANNERS), [0, 1, QMDP]);
  assert.deepEqual(joining(boards("a", "point-based", "b", "c"), "qmdp", PLANNERS), [0, QMDP, 2, 3]);
  assert.equal(joining(boards("a", "b", "c", "d"), "qmdp", PLANNERS), null);
});

test("boards that are set aside twice all wait, and come back as far as there is room", () => {
  const first = setAside(boards("a", "b", "c", "d"), 1, []);
  const second = setAside(boards("b", "qmdp"), 0, first);
  assert.deepEqual(broughtBack(second), { cast: [0, ...boards("qmdp", "a", "c")], left: boards("d") });
});
