// Walking through a lesson. The place in it is kept in the address, so a reload comes back to it.
import { batch, computed, effect, signal } from "@preact/signals";
import { spotlight } from "../../board/shown.js";
import { experimentId, move, offline, ownRun, view } from "../../experiment/store.js";
import { hidden } from "../../lib/settings.js";
import { complain, dismiss, patiently, toast } from "../../lib/toasts.js";
import { borrow, resume } from "../../storage/opening.js";
import { call } from "../../transport/http.js";
import { closeDialog, dialog } from "../../ui/dialogs.js";
import { pick } from "../editor/index.js";
import { card } from "./card.js";
import { course, findLesson, lessonText, ownLesson, sceneText } from "./shelf.js";

/** @template T @typedef {import("@preact/signals").Signal<T>} Signal */
/** @typedef {{address: string, lesson: Lessons.Draft, index: number, revealed: boolean}} Place */

const ADDRESS = /^#((?:lesson|mine|l)=[^&.,;:!?)\]]*)(?:&scene=(\d+))?(&revealed)?/;
const LONGEST_PLAY = 5; // seconds
const KEPT_STAGINGS = 8;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** @type {Signal<Place | null>} */
export const place = signal(null);
/** The scene that was asked for is not on the board yet. */
export const arriving = signal(ADDRESS.test(location.hash));
/** The board is running up to the scene's moment. */
export const playing = signal(false);
/** The user has left the scene for the whole playground. */
export const handsOn = signal(false);
export const guided = computed(() => (arriving.value || place.value !== null) && !handsOn.value);
/** The card beside the scene's board. @type {Signal<Lessons.Shot["panel"]>} */
export const panel = signal("none");
/** @type {Signal<import("./card.js").Guess | null>} */
export const guess = signal(null);

const borrowed = computed(() => ownRun.state.value.work?.standing === "borrowed");
/** Goes up with every move, so that work for an earlier one stops. */
let ticket = 0;
/** @type {Map<string, {outcome: Promise<Lessons.Staged>, control: AbortController, done: boolean}>} */
const stagings = new Map();

/** Runs a scene on the server, unless that was done lately. @param {Lessons.DraftScene} scene */
export function stage(scene) {
  const text = sceneText(scene);
  let staging = stagings.get(text);
  if (!staging) {
    const control = new AbortController();
    const mine = { outcome: call("lessons/stage", {}, text, control.signal), control, done: false };
    mine.outcome.then(
      () => Object.assign(mine, { done: true }),
      () => stagings.get(text) === mine && stagings.delete(text),
    );
    stagings.set(text, mine);
    staging = mine;
  }
  for (const old of [...stagings.keys()].slice(0, -KEPT_STAGINGS)) stagings.delete(old);
  return staging.outcome;
}

/** Ends the server's work on every scene, or on all but one. @param {Lessons.DraftScene} [wanted] */
function stopStaging(wanted) {
  const spared = wanted && sceneText(wanted);
  for (const [text, { control, done }] of stagings) {
    if (done || text === spared) continue;
    stagings.delete(text);
    control.abort();
  }
}

/** The scene as the server works it out, or why there is none. @param {Lessons.DraftScene} scene */
function stagedOrWhyNot(scene) {
  return patiently("Working out the scene", (signal) => {
    signal.onabort = () => stopStaging();
    return stage(scene);
  }).then(
    (staged) => staged ?? "Working out this scene was cancelled.",
    (/** @type {Error} */ error) => `This scene cannot be shown: ${error.message}`,
  );
}

/** @param {string} address See `findLesson`. */
export async function startLesson(address, index = 0, revealed = false) {
  const mine = ++ticket;
  arriving.value = true;
  try {
    const lesson = await findLesson(address);
    if (mine !== ticket) return;
    closeDialog();
    show({ address, lesson, index: Math.max(0, Math.min(index, lesson.scenes.length - 1)), revealed });
  } catch (error) {
    complain(/** @type {Error} */ (error));
    if (mine === ticket) leaveLesson();
  }
}

/** @param {Place} next @param {boolean} [play] Whether the board may run up to the moment, or must be there at once. */
async function show(next, play = true) {
  const mine = ++ticket;
  const { address, lesson, index, revealed } = next;
  const scene = lesson.scenes[index];
  const heading = {
    key: `${address.slice(-40)}/${index}`,
    lesson: lesson.title,
    number: index + 1,
    count: lesson.scenes.length,
    title: scene.title,
  };
  batch(() => {
    if (!revealed || card.value?.key !== heading.key) guess.value = null;
    place.value = next;
    arriving.value = true;
    playing.value = false;
    handsOn.value = false;
  });
  if (!stagings.get(sceneText(scene))?.done) stopStaging(scene);
  const staged = await stagedOrWhyNot(scene);
  if (mine !== ticket) return;
  if (typeof staged === "string") {
    card.value = { ...heading, text: staged, question: null, truth: null };
    arriving.value = false;
    return;
  }
  const shot = (revealed && staged.revealed) || staged.shot;
  pick("inspect");
  if (!toast.value?.bad) dismiss();
  const isOpen = await borrow(shot.experiment);
  if (isOpen && mine === ticket && shot.begin < shot.step && (!play || calm.matches))
    await move({ type: "seek", step: shot.step, update: shot.update });
  // With no connection the old board stays, and so must its words.
  if (mine !== ticket || offline.value) return;
  const plays = isOpen && play && !calm.matches && shot.begin < shot.step;
  const arrived = {
    ...heading,
    text: staged.text,
    question: staged.question,
    truth: revealed ? staged.truth : null,
  };
  batch(() => {
    card.value = plays && shot === staged.shot ? { ...arrived, text: staged.text_while_playing } : arrived;
    panel.value = shot.panel;
    spotlight.value = staged.spotlight;
    arriving.value = false;
    playing.value = plays;
  });
  if (index + 1 < lesson.scenes.length) stage(lesson.scenes[index + 1]);
  if (!plays) return;
  await playTo(shot, mine);
  // Also if the user took over meanwhile, the scene's text gets its numbers.
  if (place.value === next) card.value = arrived;
}

/** @param {Lessons.Shot} shot @param {number} mine */
async function playTo({ begin, step, update }, mine) {
  const pace = Math.max((step - begin) / LONGEST_PLAY, view.value.speed || 1e15) / 1000;
  const began = performance.now();
  for (let at = begin; at < step; ) {
    await new Promise((resolve) => setTimeout(resolve, 30));
    if (mine !== ticket) return;
    const due = Math.min(step, begin + Math.floor((performance.now() - began) * pace));
    if (due > at) await move({ type: "seek", step: due, update: due === step ? update : null });
    at = due;
  }
  if (mine === ticket) playing.value = false;
}

/** The name of the lesson that comes `offset` places on in the course. An embedded lesson stands alone. @param {number} offset */
function neighbour(offset) {
  const names = Object.keys(course.value?.lessons ?? {});
  const index = names.findIndex((name) => `lesson=${name}` === place.value?.address);
  return index < 0 || hidden ? undefined : names[index + offset];
}

/** Where the back key would lead: to the question, or to the end of the scene before, in this lesson or the last. @type {import("@preact/signals").ReadonlySignal<Place | null>} */
export const behind = computed(() => {
  const at = place.value;
  const name = neighbour(-1);
  if (at?.revealed) return { ...at, revealed: false };
  if (at?.index) return endOf(at.address, at.lesson, at.index - 1);
  const lesson = name && course.value?.lessons[name];
  return lesson ? endOf(`lesson=${name}`, lesson, lesson.scenes.length - 1) : null;
});

/** @param {string} address @param {Lessons.Draft} lesson @param {number} index @returns {Place} */
function endOf(address, lesson, index) {
  return { address, lesson, index, revealed: Boolean(lesson.scenes[index].question) };
}

/** What the forward key would do. */
export const ahead = computed(() => {
  const at = place.value;
  if (at?.lesson.scenes[at.index].question && !at.revealed) return "reveal";
  if (at && at.index + 1 < at.lesson.scenes.length) return "scene";
  return neighbour(1) ? "lesson" : null;
});

export function forward() {
  if (!place.value) return;
  if (ahead.value === "reveal") show({ ...place.value, revealed: true });
  else if (ahead.value === "scene") goTo(place.value.index + 1);
  else if (ahead.value) startLesson(`lesson=${neighbour(1)}`);
}

export function backward() {
  if (behind.value) show(behind.value, false);
}

/** @param {number} index */
export function goTo(index) {
  if (place.value) show({ ...place.value, index, revealed: false });
}

/** @param {import("./card.js").Guess} given */
export function answer(given) {
  guess.value = given;
  if (ahead.value === "reveal") forward();
}

export function takeOver() {
  if (arriving.value) return;
  ticket++;
  batch(() => {
    ownRun.dispatch({ type: "adopt" });
    handsOn.value = true;
    playing.value = false;
    spotlight.value = null;
  });
}

export function returnToScene() {
  if (place.value) show(place.value, false);
}

/** The experiment from before the lesson comes back, unless the user has taken over. */
export function leaveLesson() {
  if (borrowed.value || arriving.value) resume();
  endLesson();
}

function endLesson() {
  ticket++;
  stopStaging();
  batch(() => {
    place.value = null;
    card.value = null;
    spotlight.value = null;
    arriving.value = false;
    playing.value = false;
    handsOn.value = false;
  });
  if (ADDRESS.test(location.hash)) history.replaceState(null, "", location.href.split("#")[0]);
}

function openAddress() {
  const [, address, scene = "1", revealed] = location.hash.match(ADDRESS) ?? [];
  if (address) startLesson(address, Number(scene) - 1, Boolean(revealed));
  else if (!location.hash && guided.value) leaveLesson();
  else if (!location.hash || arriving.value) endLesson();
}

export function startPlayer() {
  openAddress();
  addEventListener("hashchange", openAddress);
  effect(() => {
    // The Share dialog borrows the address.
    if (!place.value || dialog.value === "share") return;
    const { address, index, revealed } = place.value;
    history.replaceState(null, "", `#${address}&scene=${index + 1}${revealed ? "&revealed" : ""}`);
  });
  // The lesson on show may have been edited.
  dialog.subscribe(async (open) => {
    const at = place.value;
    if (open || !at?.address.startsWith("mine=") || !guided.value || arriving.value) return;
    const now = await ownLesson(at.address.slice("mine=".length));
    if (place.value !== at) return;
    if (!now?.scenes.length) leaveLesson();
    else if (lessonText(now) !== lessonText(at.lesson)) startLesson(at.address, at.index);
  });
  // Opening something else in the middle of a scene is one way of taking over.
  experimentId.subscribe(() => place.value && !borrowed.value && takeOver());
  offline.subscribe((away) => !away && guided.value && returnToScene());
}
