import assert from "node:assert/strict";
import test from "node:test";
import { strokeOf } from "../src/ui/plot/strokes.js";

test("no two of forty curves share both colour and dash", () => {
  const colours = { series: [..."abcdefgh"] };
  const strokes = Array.from({ length: 40 }, (_, i) => JSON.stringify(strokeOf(i, colours)));
  assert.equal(new Set(strokes).size, 40);
});
