// A student's end of a room. News goes into the playground's own state, so its components show it.

import { decode } from "@msgpack/msgpack";
import { batch, signal } from "@preact/signals";
import { spotlight } from "../../board/shown.js";
import { link } from "../../experiment/opening.js";
import { frame, recipe, scene, standIn, view } from "../../experiment/store.js";
import { world } from "../../experiment/world.js";
import { newId } from "../../lib/id.js";
import { keepSetting } from "../../lib/settings.js";
import { card } from "../lessons/index.js";
import { hear, isAsking, parting } from "./room.js";
import { RoomWire } from "./wire.js";

const [VOTER, ANSWERS, LEFT] = ["bellmaze.voter", "bellmaze.answers", "bellmaze.left-room"];

/** The presenter's board is more than a room carries. */
export const withheld = signal(false);
/** The one card that a lesson's scene has beside its board. @type {import("@preact/signals").Signal<import("./hosting.js").Moment["panel"]>} */
export const panel = signal(null);
/** What the presenter's Study page has found. @type {import("@preact/signals").Signal<import("./hosting.js").Moment["study"]>} */
export const study = signal(null);
/** This student's answers in this room, by the key of their card. @type {import("@preact/signals").Signal<Record<string, import("../lessons/card.js").Guess>>} */
const answers = signal({});
/** The view that the presenter sent last. @type {Wire.View} */
let presented = view.value;
/** @type {RoomWire} */
let wire;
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

/** @param {string} code */
export function follow(code) {
  room = code;
  const kept = JSON.parse(localStorage.getItem(ANSWERS) ?? "null");
  answers.value = kept?.room === room ? kept.answers : {};
  standIn({ lastId: 0, drawn() {}, ask: keepInStep });
  wire = listen(code, false, (news) => {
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
  const line = new RoomWire(`${code}/follow?voter=${voter}&aside=${aside}`, {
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
  if (setting) [scene.value, recipe.value] = [setting.scene, setting.recipe];
  const before = presented;
  if (moment)
    ({
      frame: frame.value,
      spotlight: spotlight.value,
      panel: panel.value,
      study: study.value,
      view: presented,
    } = moment);
  // The student's own zoom, and choice among boards, last until the presenter's change.
  const [was, now] = [before, presented].map(({ camera, board }) => JSON.stringify([camera, board]));
  if (moment || news.card !== undefined) mirror(was === now ? view.value : presented);
}

/** @param {Wire.View} own */
function mirror({ camera, board }) {
  const mine = card.value?.question?.kind === "cell" ? myGuess() : null;
  view.value = {
    ...presented,
    camera,
    board,
    selected: typeof mine === "number" ? mine : presented.selected,
  };
}

/** A follower commands nothing, but a tap on the board answers a question about a cell. @param {Ask.Command} command */
async function keepInStep(command) {
  if (command.type !== "view") throw new Error("Only the presenter changes the run.");
  const [{ selected }, maze] = [view.value, world.value];
  const wall = maze.kind === "maze" && maze.palette[maze.cells[selected ?? 0]]?.wall;
  const tapped = selected !== null && selected !== presented.selected && !wall;
  if (tapped && isAsking(card.value) && card.value?.question?.kind === "cell") answer(selected);
  mirror(view.value);
}

/** @param {import("../lessons/card.js").Guess} guess */
export function answer(guess) {
  if (!card.value) return;
  answers.value = { ...answers.value, [card.value.key]: guess };
  keepSetting(ANSWERS, JSON.stringify({ room, answers: answers.value }));
  mirror(view.value);
  sendGuess();
}

function sendGuess() {
  const guess = myGuess();
  if (guess !== null && isAsking(card.value)) wire.send(JSON.stringify({ key: card.value?.key, guess }));
}

/** Opens this moment as a new experiment of the student's own, which leaves their others as they are. */
export function branchOff() {
  setLeftRoom(room);
  location.assign(link());
}
