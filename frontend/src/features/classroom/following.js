// A student's end of a room. It is a source of frames, so the playground's own components show it.

import { decode } from "@msgpack/msgpack";
import { batch, computed, signal } from "@preact/signals";
import { spotlight } from "../../board/shown.js";
import { catalog } from "../../experiment/catalog.js";
import { beginHistory } from "../../experiment/core/history.js";
import { firstSnapshot, momentOf } from "../../experiment/core/snapshot.js";
import { link } from "../../experiment/documents.js";
import { nothingShown } from "../../experiment/source.js";
import { world } from "../../experiment/world.js";
import { newId } from "../../lib/id.js";
import { keepSetting } from "../../lib/settings.js";
import { card } from "../lessons/index.js";
import { hear, isAsking, isCode, parting } from "./room.js";
import { roomSocket } from "./socket.js";

const VOTER = "bellmaze.voter";
const ANSWERS = "bellmaze.answers";
const LEFT = "bellmaze.left-room";

/** The presenter's board is more than a room carries. */
export const withheld = signal(false);
/** The one card that a lesson's scene has beside its board. @type {import("@preact/signals").Signal<import("./hosting.js").Moment["panel"]>} */
export const panel = signal(null);
/** What the presenter's Study page has found. @type {import("@preact/signals").Signal<import("./hosting.js").Moment["study"]>} */
export const study = signal(null);
/** This student's answers in this room, by the key of their card. @type {import("@preact/signals").Signal<Record<string, import("../lessons/card.js").Guess>>} */
const answers = signal({});
/** What the presenter sent last. */
const presented = signal({
  setting: /** @type {import("./hosting.js").Setting | null} */ (null),
  frame: /** @type {Wire.Frame | null} */ (null),
  view: catalog.view,
});
/** The student's own zoom, and choice among boards. They last until the presenter's change. @type {import("@preact/signals").Signal<Partial<Wire.View>>} */
const own = signal({});
/** @type {import("../../transport/socket.js").Socket} */
let socket;
let room = "";

/** The room that this tab has left to try something alone. */
export const leftRoom = signal(sessionStorage.getItem(LEFT) ?? "");

/** @param {string} code */
export function setLeftRoom(code) {
  sessionStorage.setItem(LEFT, code);
  leftRoom.value = code;
}

export function myGuess() {
  return (card.value && answers.value[card.value.key]) ?? null;
}

/** Whether the room has passed on the recipe, from which a student can go on alone. */
export const canBranch = computed(() => Boolean(presented.value.setting?.document) && !withheld.value);

/** The room with this code, as a source of frames. @param {string} code @returns {import("../../experiment/source.js").Source} */
export function roomSource(code) {
  if (isCode(code)) follow(code);
  // A follower commands nothing.
  return { shown, look: lookOrAnswer, ask: async () => false };
}

const shown = computed(() => {
  const { setting, frame, view } = presented.value;
  const guess = card.value?.question?.kind === "cell" ? myGuess() : null;
  const seen = { ...view, ...own.value, selected: typeof guess === "number" ? guess : view.selected };
  if (!setting || !frame) return nothingShown(seen);
  const { document, scene } = setting;
  const present = { ...firstSnapshot(document ?? "", seen), scene, moment: momentOf(frame) };
  return { ...nothingShown(seen), id: room, frame, history: beginHistory(present), waiting: false };
});

/** @param {string} code */
function follow(code) {
  room = code;
  const kept = JSON.parse(localStorage.getItem(ANSWERS) ?? "null");
  answers.value = kept?.room === room ? kept.answers : {};
  socket = listen(code, false, (news) => {
    hear(news);
    show(news);
    // The room may have missed this answer, or forgotten it.
    if (news.card) sendGuess();
  });
}

/** Stays counted in the room, and hears only of the lesson. @param {string} code @param {(card: Lessons.Card | null) => void} onCard */
export function listenAside(code, onCard) {
  return listen(code, true, (news) => news.card !== undefined && onCard(news.card));
}

/** @param {string} code @param {boolean} aside @param {(news: Partial<Rooms.News>) => void} onNews */
function listen(code, aside, onNews) {
  const voter = localStorage.getItem(VOTER) ?? newId().padEnd(8, "-");
  keepSetting(VOTER, voter);
  const line = roomSocket(`${code}/follow?voter=${voter}&aside=${aside}`, {
    opened() {},
    news(news) {
      // The display sets the pace: no more news comes until this has been drawn.
      if (news.waiting) requestAnimationFrame(() => line.send(""));
      batch(() => {
        parting.value = null;
        onNews(news);
      });
    },
    parted(why) {
      parting.value = why;
    },
  });
  return line;
}

/** @param {Partial<Rooms.News>} news */
function show(news) {
  if (news.card !== undefined) card.value = news.card;
  const setting = /** @type {import("./hosting.js").Setting | undefined} */ (
    news.setting && decode(news.setting)
  );
  const moment = /** @type {import("./hosting.js").Moment | undefined} */ (
    news.moment && decode(news.moment)
  );
  if (news.moment) withheld.value = !moment;
  const before = presented.value;
  const { frame, view } = moment ?? before;
  presented.value = { setting: setting ?? before.setting, frame, view };
  const pose = (/** @type {Wire.View} */ { camera, board }) => JSON.stringify([camera, board]);
  if (pose(view) !== pose(before.view)) own.value = {};
  if (!moment) return;
  spotlight.value = moment.spotlight;
  panel.value = moment.panel;
  study.value = moment.study;
}

/** A tap on the board answers a question about a cell. @param {Partial<Wire.View>} changes */
function lookOrAnswer({ camera, board, selected = null }) {
  own.value = { ...own.value, ...(camera && { camera }), ...(board !== undefined && { board }) };
  const maze = world.value;
  const wall = maze.kind === "maze" && maze.palette[maze.cells[selected ?? 0]]?.wall;
  if (selected !== null && !wall && isAsking(card.value) && card.value?.question?.kind === "cell")
    answer(selected);
}

/** @param {import("../lessons/card.js").Guess} guess */
export function answer(guess) {
  if (!card.value) return;
  answers.value = { ...answers.value, [card.value.key]: guess };
  keepSetting(ANSWERS, JSON.stringify({ room, answers: answers.value }));
  sendGuess();
}

function sendGuess() {
  const guess = myGuess();
  if (guess !== null && isAsking(card.value)) socket.send(JSON.stringify({ key: card.value?.key, guess }));
}

/** Opens this moment as a new experiment of the student's own, which leaves their others as they are. */
export function branchOff() {
  setLeftRoom(room);
  location.assign(link());
}
