import assert from "node:assert/strict";
import { test } from "node:test";
import { curvesOf, fitting } from "../src/features/study/boards.js";

const takes = (algorithm, parameter) => algorithm !== "value-iteration" && parameter !== "gamma";
const methods = [
  { algorithm: "sarsa", parameters: { alpha: 0.2, epsilon: 0.3 } },
  { algorithm: "value-iteration", parameters: {} },
];

test("each varied value gets a board, and a method without the parameter gets one", () => {
  assert.deepEqual(curvesOf({ methods, vary: "alpha", values: [0.05, 0.9] }, takes), [
    { algorithm: "sarsa", parameters: { alpha: 0.05, epsilon: 0.3 } },
    { algorithm: "sarsa", parameters: { alpha: 0.9, epsilon: 0.3 } },
    methods[1],
  ]);
  assert.deepEqual(curvesOf({ methods, vary: null, values: [] }, takes), methods);
  assert.deepEqual(curvesOf({ methods, vary: "gamma", values: [0.5, 1] }, takes), methods);
});

test("of too many curves, both ends are kept", () => {
  assert.deepEqual(fitting([1, 2, 3, 4, 5, 6], 4), [1, 2, 5, 6]);
  assert.deepEqual(fitting([1, 2, 3], 4), [1, 2, 3]);
});
