import assert from "node:assert/strict";
import { test } from "node:test";
import { posed, questionsOf } from "../src/features/lessons/questions.js";

const pose = (kind, ...earlier) => posed(kind, earlier, { state: "0,0", answer: `{${kind}}` });

test("an untouched template gives way to the new kind's", () => {
  const exact = pose("exact", { ...pose("best"), why: "Count the steps." });
  assert.deepEqual(
    [exact.text, exact.why, exact.answer],
    ["What is 0,0 worth at best?", "Count the steps.", "{exact}"],
  );
});

test("the author's words stay, with the answer and the reveal of the new kind", () => {
  const after = pose("after", { ...pose("best"), text: "What now?", why: "Look right." });
  assert.deepEqual(
    [after.text, after.why, after.answer, after.reveal.steps],
    ["What now?", "Look right.", "{after}", 1],
  );
});

test("a kind that comes back has its own answer and tolerance again", () => {
  const own = { text: "How many?", why: "Add.", answer: "{visits 1,1}", tolerance: 2, reveal: null };
  assert.deepEqual(pose("other", own), own);
  assert.deepEqual(pose("other", own, pose("best", own)), own);
});

test("a scene's questions are followed back through moves and other scenes' deletion", () => {
  const mine = { question: { text: "Mine" } };
  const other = { question: { text: "Other" } };
  const bare = { question: null };
  const steps = [[other], [other, mine], [mine, other], [bare, other], [other, bare], [bare]].map(
    (scenes) => ({ scenes }),
  );
  assert.deepEqual(questionsOf({ past: steps.slice(0, -1), present: steps.at(-1) }, 0), [mine.question]);
});
