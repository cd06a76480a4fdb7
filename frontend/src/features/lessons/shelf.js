// The lessons that there are: the course, and the teacher's own, which the library keeps.
import { signal } from "@preact/signals";
import { catalog } from "../../experiment/catalog.js";
import { beginHistory, commit, redo, undo } from "../../experiment/core/history.js";
import { currentGesture } from "../../lib/gesture.js";
import { Raw, writeObject } from "../../lib/json.js";
import { pack, unpack } from "../../lib/packing.js";
import { complain, tell } from "../../lib/toasts.js";
import { lessonEntry } from "../../storage/lessons.js";
import { library } from "../../storage/stored.js";
import { call } from "../../transport/http.js";
import { openDialog } from "../../ui/dialogs.js";
import { deleteCard } from "../library/index.js";

/** @template T @typedef {import("@preact/signals").Signal<T>} Signal */
/** @typedef {import("../../storage/lessons.js").LessonHistory} LessonHistory */

/** @type {Signal<Lessons.Course | null>} */
export const course = signal(null);
/** The tab of the Lessons dialog. */
export const shelfTab = signal("course");
/**
 * The lesson in the editor. It stays there while the dialog is closed, so that adding scene after scene is quick.
 * @type {Signal<{id: string, history: LessonHistory, scene: number} | null>}
 */
export const desk = signal(null);

/** @returns {Promise<Lessons.Course>} */
export async function fetchCourse() {
  const known = course.value ?? (await call("lessons"));
  course.value = known;
  return known;
}

/** @param {Lessons.DraftScene} scene */
export const sceneText = (scene) => writeObject({ ...scene, experiment: new Raw(scene.experiment) });

/** The lesson document, with a line for each scene. @param {Lessons.Draft} lesson */
export function lessonText({ title, about, scenes }) {
  const lines = new Raw(`[\n${scenes.map(sceneText).join(",\n")}\n]`);
  return `${writeObject({ format: 1, title, about, scenes: lines })}\n`;
}

/** @param {Lessons.Draft} lesson */
export const addressOf = (lesson) => `l=${pack(lessonText(lesson))}`;

/** @param {string} address `lesson=NAME`, `mine=ID` or `l=PACKED`. @returns {Promise<Lessons.Draft>} */
export async function findLesson(address) {
  const [kind, name] = address.split("=");
  if (kind === "l") return call("lessons/read", {}, unpack(name, catalog.max_bytes));
  if (kind === "mine") {
    const lesson = await ownLesson(name);
    if (lesson?.scenes.length) return lesson;
    throw new Error("That lesson is not in your library. Its author can share it from Lessons.");
  }
  const { lessons } = await fetchCourse();
  if (Object.hasOwn(lessons, name)) return lessons[name];
  throw new Error(`There is no lesson named “${name.slice(0, 80)}”.`);
}

/** @param {string} id @returns {Promise<Lessons.Draft | null>} */
export async function ownLesson(id) {
  if (!library.successorOf(id)) await library.sync();
  const card = library.successorOf(id);
  return card?.kind === "lesson" ? (await library.read(card.id)).history.present : null;
}

/** @param {NonNullable<typeof desk.value> | null} next */
export function putOnDesk(next) {
  if (desk.value) library.release(desk.value.id);
  desk.value = next;
}

/** @param {NonNullable<typeof desk.value>} next */
function openEditor(next) {
  putOnDesk(next);
  shelfTab.value = "mine";
  openDialog("lessons");
}

/** Opens the editor on one of the teacher's own. @param {string} id */
export async function editOwnLesson(id, scene = 0) {
  const card = library.successorOf(id);
  if (card)
    await library.read(card.id).then(({ history }) => openEditor({ id: card.id, history, scene }), complain);
}

/** Makes a lesson the teacher's own, and opens the editor on it. @param {Lessons.Draft} lesson */
export function editNewLesson(lesson, scene = 0) {
  const history = beginHistory(lesson);
  openEditor({ id: library.branch(null), history, scene });
  keep(history);
}

/** @param {LessonHistory} history */
function keep(history) {
  const open = /** @type {NonNullable<typeof desk.value>} */ (desk.value);
  const id = library.owns(open.id) ? open.id : library.branch(library.cards.peek().get(open.id) ?? null);
  desk.value = { ...open, id, history };
  library.keep(id, () => lessonEntry(history));
}

/** Changes the lesson in the editor. Returns whether it could. @param {Lessons.Draft} lesson */
export function changeLesson(lesson) {
  const limit = course.value?.max_bytes ?? Infinity;
  const fits = new Blob([lessonText(lesson)]).size <= limit;
  if (!fits) tell(`A lesson holds at most ${limit / 1e6} MB.`, true);
  else if (desk.value) keep(commit(desk.value.history, lesson, currentGesture()));
  return fits;
}

/** Undo and Redo in the editor. They turn to the scene that they change. @param {LessonHistory} history */
export function waysThrough(history) {
  /** @param {LessonHistory} next */
  function travel(next) {
    keep(next);
    const scene = next.present.scenes.findIndex((each, index) => each !== history.present.scenes[index]);
    if (desk.value && scene >= 0) desk.value = { ...desk.value, scene };
  }
  return {
    undo: history.past.length ? () => travel(undo(history)) : null,
    redo: history.future.length ? () => travel(redo(history)) : null,
  };
}

/** Deletes the lesson in the editor. @param {string} id */
export function deleteLesson(id) {
  putOnDesk(null);
  deleteCard(/** @type {import("../../storage/cards.js").Card} */ (library.cards.peek().get(id)));
}

/** @param {File} file */
export async function openLessonFile(file) {
  const { max_bytes: limit } = await fetchCourse();
  if (file.size > limit) throw new Error(`the lesson is larger than the limit of ${limit / 1e6} MB`);
  editNewLesson(await call("lessons/read", {}, file));
}

/** Takes a lesson's file or link. Resolves to false for anything else. @param {File | string} source */
export async function bringLesson(source) {
  if (typeof source === "string") {
    const address = source.trim().match(/^\S*?#((?:l|lesson)=\S+)$/)?.[1];
    if (address) location.hash = address;
    return Boolean(address);
  }
  const isLesson =
    source.name.endsWith(".json") && /"scenes"\s*:\s*\[/.test(await source.slice(0, 8000).text());
  if (isLesson) await openLessonFile(source);
  return isLesson;
}
