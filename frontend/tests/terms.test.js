import assert from "node:assert/strict";
import { test } from "node:test";
import { termsOf } from "../src/features/panels/terms.js";
import { cellNumber, number, withMargin } from "../src/lib/format.js";

const episode = (gamma, rewards) => rewards.map((reward, t) => ({ weight: gamma ** t, reward }));
const read = (text) => Number(text.replaceAll("−", "-"));

test("an eighth is written in full", () => {
  assert.deepEqual(termsOf(episode(0.5, [-1, -1, -1, 10])), [
    "1 × −1",
    "0.5 × −1",
    "0.25 × −1",
    "0.125 × 10",
  ]);
  assert.deepEqual(termsOf([{ weight: null, reward: 3 }]), [""]);
});

test("the terms as written add up to the return as written", () => {
  for (const gamma of [0.1, 0.5, 0.9, 0.95, 0.99, 0.9999, 1]) {
    for (const [step, last] of [
      [-1, 10],
      [-0.04, 1],
      [-1.125, -100],
      [0, 1e6 / 3],
    ]) {
      for (let length = 0; length < 30; length++) {
        const steps = episode(gamma, [...Array(length).fill(step), last]);
        const exact = steps.reduce((sum, { weight, reward }) => sum + weight * reward, 0);
        const factors = termsOf(steps).map((term) => term.split(" × ").map(read));
        const added = factors.reduce((sum, [weight, reward]) => sum + weight * reward, 0);
        assert.equal(number(added), number(exact), `γ ${gamma}, ${length} × ${step}, then ${last}`);
      }
    }
  }
});

test("a cell never shows a value that is not zero as zero", () => {
  const shown = [0, 0.0923, -0.04, 0.004, -0.004, 1e-9, 0.66, 9.84].map((x) => cellNumber(x, 10));
  assert.deepEqual(shown, ["0", "0.092", "−0.04", "0.004", "≈0", "≈0", "0.7", "9.8"]);
});

test("a sampled value has its margin", () => {
  assert.equal(withMargin(2.5712, null), "2.57");
  assert.equal(withMargin(2.5712, { margin: 0.05889 }), "2.57 ± 0.059");
  assert.equal(withMargin(-10000, { margin: Infinity }), "−10000 ± ∞");
});
