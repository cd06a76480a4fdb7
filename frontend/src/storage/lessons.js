// The user's own lessons in the library. Each is stored with its undo history.

/** @typedef {import("../experiment/core/history.js").History<Lessons.Draft>} LessonHistory */

/** @param {LessonHistory} history @returns {import("./library.js").Entry} */
export function lessonEntry(history) {
  const { title, scenes } = history.present;
  return {
    label: { kind: "lesson", listed: true, name: title, scenes: scenes.length },
    content: { history },
  };
}
