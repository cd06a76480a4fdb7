// The kinds of question that the editor offers, and what becomes of a question when its kind is changed.

/** @type {Lessons.Reveal} */
const NEXT_STEP = { moves: [], steps: 1, rounds: 0, update: 0, view: {}, panel: "update" };

/**
 * By the word that answers them. STATE stands for the scene's selected state.
 * @type {Record<string, {title: string, wording: string, reveal: Lessons.Reveal | null}>}
 */
export const QUESTIONS = {
  after: {
    title: "The next value",
    wording: "The next update is in {updated}. What will it make of {before}?",
    reveal: NEXT_STEP,
  },
  reached: {
    title: "The cell that the agent reaches",
    wording: "The agent now tries {action}. Where will it be?",
    reveal: NEXT_STEP,
  },
  best: { title: "The best action", wording: "Which action is best in STATE?", reveal: null },
  exact: { title: "The optimal value", wording: "What is STATE worth at best?", reveal: null },
  "best-state": { title: "The best cell", wording: "Which state is worth the most?", reveal: null },
};

/** A key of QUESTIONS, or "other" for an answer that the author has typed. @param {Lessons.Quiz} question */
export function askedFor({ answer }) {
  const word = answer.match(/[\w-]+/)?.[0] ?? "";
  return Object.hasOwn(QUESTIONS, word) ? word : "other";
}

/** @param {string} kind @param {string} state */
const template = (kind, state) =>
  QUESTIONS[kind]?.wording.replace("STATE", () => state.replace(/[{}]/g, "$&$&"));

/**
 * A question of this kind, in the author's latest words. A kind that the scene has had before gets its own answer back.
 * @param {string} kind @param {Lessons.Quiz[]} earlier The scene's questions so far, oldest first.
 * @param {{state: string, answer: string}} fresh The state to ask about, and the answer's placeholder.
 * @returns {Lessons.Quiz}
 */
export function posed(kind, earlier, { state, answer }) {
  const { text = "", why = "" } = earlier.at(-1) ?? {};
  const untouched = !text.trim() || Object.keys(QUESTIONS).some((each) => text === template(each, state));
  const before = earlier.findLast((question) => askedFor(question) === kind);
  return {
    ...(before ?? { answer, tolerance: null, reveal: QUESTIONS[kind].reveal }),
    text: untouched ? (template(kind, state) ?? before?.text ?? "") : text,
    why,
  };
}

/**
 * The questions that a scene has had, oldest first, as far back as the lesson's undo history goes.
 * @param {import("../../storage/lessons.js").LessonHistory} history @param {number} index The scene's place now.
 */
export function questionsOf({ past, present }, index) {
  /** @type {Lessons.Quiz[]} */
  const questions = [];
  let later = present.scenes;
  let place = index;
  for (const { scenes } of [present, ...past.toReversed()]) {
    // A change either moves, adds or deletes scenes, or else rewrites one in its place.
    const moved = scenes.indexOf(later[place]);
    if (moved < 0 && scenes.length !== later.length) break;
    if (moved >= 0) place = moved;
    const { question } = scenes[place];
    if (question && question !== questions[0]) questions.unshift(question);
    later = scenes;
  }
  return questions;
}
