import assert from "node:assert/strict";
import test from "node:test";
import { noiseIn, scaleFor } from "../src/board/colours.js";

const colours = { floor: "#ffffff", low: "#ff0000", high: "#0000ff" };

function colourOf(error, values) {
  const scale = scaleFor(
    [Float32Array.of(0, error)],
    "signed",
    colours,
    noiseIn([Float32Array.from(values)]),
  );
  return scale.shades[scale.shade(error)];
}

test("an error that rounding explains is blank, and a small true one is not", () => {
  assert.equal(colourOf(3e-15, [10, -Infinity]), colours.floor);
  assert.equal(colourOf(-3e-15, [Number.NaN]), colours.floor);
  assert.equal(colourOf(3e-7, [10]), colours.high);
});
