import assert from "node:assert/strict";
import { test } from "node:test";
import { fogLifted, fogRestored, inFog, seeing, sightOf } from "../src/features/editor/sight.js";

const TIGER = { sight: "position", observations: { listen: { left: { growl: 1 } } } };
const NOISY = { sight: "walls", sensor_noise: 0.1 };

test("lifting the fog deletes nothing, and it comes back as it was", () => {
  for (const world of [TIGER, NOISY, { sight: { radius: 2 } }]) {
    const lifted = { ...world, ...fogLifted(world) };
    assert.deepEqual(lifted, { ...world, fully_observed: true });
    assert.deepEqual([inFog(world), inFog(lifted), sightOf(lifted)], [true, false, "position"]);
    assert.deepEqual({ ...lifted, ...fogRestored(lifted) }, { ...world, fully_observed: null });
  }
});

test("the list of sights keeps the noise by way of the position", () => {
  const lifted = { ...NOISY, ...seeing(NOISY, "position") };
  assert.deepEqual({ ...lifted, ...seeing(lifted, "walls") }, { ...NOISY, fully_observed: null });
  assert.equal(seeing(NOISY, "none").sensor_noise, null);
});

test("a maze without fog gets a sight of walls", () => {
  assert.equal(fogRestored({ sight: "position" }).sight, "walls");
});
