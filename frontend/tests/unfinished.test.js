import assert from "node:assert/strict";
import test from "node:test";
import { renameState } from "../src/features/graph/changes.js";
import { splitSketch, withUnfinished } from "../src/features/graph/unfinished.js";
import { parseOrdered } from "../src/lib/json.js";

const BEFORE = { states: parseOrdered('{"a": {"go": [[1, "b", 0]]}, "b": {}}') };
const THIRDS = [
  [0.333, "a", 0],
  [0.333, "b", 1],
  [0.333, "b", 2],
];

function sketched() {
  const sketch = structuredClone(BEFORE);
  sketch.states.get("a").set("go", structuredClone(THIRDS));
  sketch.states.set("new", new Map());
  return sketch;
}

test("states that are added beside unfinished chances take effect, and the chances are kept", () => {
  const { sound, waiting } = splitSketch(sketched(), BEFORE);
  assert.deepEqual([...sound.states.keys()], ["a", "b", "new"]);
  assert.deepEqual(sound.states.get("a").get("go"), [[1, "b", 0]]);
  assert.deepEqual(waiting, [{ state: "a", action: "go", outcomes: THIRDS }]);
  assert.deepEqual(withUnfinished(sound, waiting), sketched());
});

test("where the earlier outcomes no longer fit, the world has the unfinished ones scaled to 1", () => {
  const sketch = sketched();
  renameState(sketch, "b", "c");
  const outcomes = splitSketch(sketch, BEFORE).sound.states.get("a").get("go");
  assert.deepEqual(
    outcomes.map(([p, to]) => [p.toFixed(6), to]),
    [
      ["0.333333", "a"],
      ["0.333333", "c"],
      ["0.333333", "c"],
    ],
  );
});

test("an unfinished action that names what the graph lacks is passed over", () => {
  assert.equal(withUnfinished(BEFORE, [{ state: "a", action: "go", outcomes: [[0.5, "gone", 0]] }]), BEFORE);
});
