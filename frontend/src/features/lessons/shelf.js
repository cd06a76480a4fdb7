// The lessons that there are: the course, and the teacher's own, which this browser keeps.
import { signal } from "@preact/signals";
import { newId } from "../../lib/id.js";
import { pack, unpack } from "../../lib/packing.js";
import { complain } from "../../lib/toasts.js";
import { call } from "../../transport/http.js";
import { openDialog } from "../../ui/dialogs.js";

const PREFIX = "bellmaze.lesson.";
const revision = signal(0);
addEventListener("storage", () => revision.value++);

/** @type {import("@preact/signals").Signal<Lessons.Course | null>} */
export const course = signal(null);
/** What the Lessons dialog shows. It stays, so that adding scene after scene is quick. */
export const desk = signal({ tab: "course", id: "", scene: 0 });

/** @returns {Promise<Lessons.Course>} */
export async function fetchCourse() {
  const known = course.value ?? (await call("lessons"));
  course.value = known;
  return known;
}

/** @param {Lessons.DraftScene} scene */
export function sceneText({ experiment, ...script }) {
  return `${JSON.stringify(script).slice(0, -1)},"experiment":${experiment}}`;
}

/** The lesson document. @param {Lessons.Draft} lesson */
export function lessonText({ title, about, scenes }) {
  const head = JSON.stringify({ format: 1, title, about }).slice(0, -1);
  return `${head},"scenes":[\n${scenes.map(sceneText).join(",\n")}\n]}\n`;
}

/** @param {Lessons.Draft} lesson */
export const addressOf = (lesson) => `l=${pack(lessonText(lesson))}`;

/** @param {string} address `lesson=NAME`, `mine=ID` or `l=PACKED`. @returns {Promise<Lessons.Draft>} */
export async function findLesson(address) {
  const [kind, name] = address.split("=");
  if (kind === "l") return call("lessons/read", {}, unpack(name));
  const lessons = kind === "mine" ? ownLessons() : (await fetchCourse()).lessons;
  if (Object.hasOwn(lessons, name) && lessons[name].scenes.length) return lessons[name];
  throw new Error(
    kind === "mine"
      ? "That lesson is not in this browser. Its author can share it from Lessons."
      : `There is no lesson named “${name.slice(0, 80)}”.`,
  );
}

/** By id. @returns {Record<string, Lessons.Draft>} */
export function ownLessons() {
  revision.value;
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  return Object.fromEntries(
    keys.map((key) => [key.slice(PREFIX.length), JSON.parse(localStorage.getItem(key) ?? "")]),
  );
}

/** Returns whether it was kept. @param {string} id @param {Lessons.Draft} lesson */
export function keepLesson(id, lesson) {
  const limit = course.value?.max_bytes ?? Infinity;
  try {
    if (new Blob([lessonText(lesson)]).size > limit)
      throw new RangeError(`A lesson holds at most ${limit / 1e6} MB.`);
    localStorage.setItem(PREFIX + id, JSON.stringify(lesson));
    return true;
  } catch (error) {
    const full = new Error("This browser's storage is full. Delete old lessons or experiments first.");
    complain(error instanceof RangeError ? error : full);
    return false;
  } finally {
    revision.value++;
  }
}

/** @param {string} id */
export function removeLesson(id) {
  localStorage.removeItem(PREFIX + id);
  revision.value++;
}

/** Opens the editor on a lesson, which becomes the teacher's own if it has no `id` yet. @param {Lessons.Draft} lesson */
export function editLesson(lesson, scene = 0, id = "") {
  const fresh = newId();
  if (!id && !keepLesson(fresh, lesson)) return;
  desk.value = { tab: "mine", id: id || fresh, scene };
  openDialog("lessons");
}

/** @param {File} file */
export async function openLessonFile(file) {
  const { max_bytes: limit } = await fetchCourse();
  if (file.size > limit) throw new Error(`the lesson is larger than the limit of ${limit / 1e6} MB`);
  editLesson(await call("lessons/read", {}, file));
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
