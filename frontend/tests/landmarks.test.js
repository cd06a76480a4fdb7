import assert from "node:assert/strict";
import { test } from "node:test";
import { landmarksOf, paintable } from "../src/features/editor/landmarks.js";
import { resized } from "../src/features/editor/resize.js";

const TILES = {
  ".": {},
  "#": { wall: true },
  S: { start: true },
  G: { reward: 10, terminal: true },
  R: { reward: -5 },
  g: { reward: 3, terminal: true },
  H: { reward: -10, terminal: true },
  T: { terminal: true },
  C: { reward: -100, send_to: "S" },
  E: { exit_reward: -1 },
  P: { send_to: "p" },
  p: {},
  A: { jump: { to: "a" } },
  a: {},
};
const maze = (rows, fields = {}) => ({
  cells: [...rows.join("")],
  palette: TILES,
  fields: { rows, step_reward: -1, changes: [], ...fields },
});
const landmarks = (...given) => [...landmarksOf(maze(...given))].sort().join("");

test("starts, goals, exits and portals are landmarks, and hazards are not", () => {
  assert.equal(landmarks(["S.#RGgHCEPpAa"]), "AEGPSagp");
  assert.equal(landmarks(["STTG"], { step_reward: 0 }), "GS"); // a lake's holes
  assert.equal(landmarks(["T..T"]), "T"); // the corners of the book's gridworld
  assert.equal(landmarks(["S.H"]), "S");
});

test("a stroke paints over no landmark but the one that it begins on", () => {
  const layout = maze([".GGgHCS"]);
  const painted = (first) => [...layout.cells.keys()].filter(paintable(layout, first));
  assert.deepEqual(painted(0), [0, 4, 5]);
  assert.deepEqual(painted(1), [0, 1, 4, 5]);
});

test("landmarks move in to the nearest floor, in every layout", () => {
  const changes = [{ at_step: 5, rows: ["S..G", "...H", "...G"] }];
  assert.deepEqual(resized(maze(["S..G", "....", "..#g"], { changes, wind: [0, 1, 2, 3] }), 3, 3), {
    rows: ["S.G", "...", ".g#"],
    wind: [0, 1, 2],
    changes: [{ at_step: 5, rows: ["S.G", "...", "..G"] }],
  });
});

test("at every size all landmarks are kept, or the size is refused for want of cells", () => {
  const rows = ["S#H.G", "#C#Pg", "E.p#G"];
  const kept = (cells) => [...cells.join("").replace(/[.#HC]/g, "")].sort().join("");
  for (let height = 1; height <= 4; height++)
    for (let width = 1; width <= 6; width++) {
      const fields = resized(maze(rows), height, width);
      if (height * width < 7) assert.equal(fields, null);
      else assert.equal(kept(fields.rows), "EGGPSgp");
    }
});
