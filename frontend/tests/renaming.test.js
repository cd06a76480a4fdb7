import assert from "node:assert/strict";
import test from "node:test";
import { withActionRenamed, withStateRenamed } from "../src/features/graph/changes.js";

const POLICY = { class: { sleep: 0.9, study: 0.1 }, home: { sleep: 1 }, "*": "random" };

test("a renamed action keeps its chance, and its namesake in another state is left alone", () => {
  assert.deepEqual(withActionRenamed(POLICY, "class", "sleep", "nap"), {
    ...POLICY,
    class: { nap: 0.9, study: 0.1 },
  });
});

test("a renamed state keeps its chances", () => {
  assert.deepEqual(withStateRenamed(POLICY, "class", "lab").lab, POLICY.class);
});

test("a policy that does not mention the name is not changed", () => {
  assert.equal(withStateRenamed(POLICY, "constructor", "lab"), POLICY);
  assert.equal(withActionRenamed(POLICY, "home", "study", "read"), POLICY);
  assert.equal(withActionRenamed(POLICY, "pub", "sleep", "nap"), POLICY);
});
