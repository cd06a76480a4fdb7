// This page's library, joined to the browser: its shelves, its timer, the other tabs, and the page's closing.
import { catalog } from "../experiment/catalog.js";
import { experimentId, frame, offline } from "../experiment/store.js";
import { rename } from "../experiment/world.js";
import { hidden, put } from "../lib/settings.js";
import { tell } from "../lib/toasts.js";
import { browserShelf } from "./browser-shelf.js";
import { folderShelf } from "./folder-shelf.js";
import { Keeper } from "./keeper.js";
import { Library } from "./library.js";
import { migrate } from "./migration.js";
import { Rescue } from "./rescue.js";

const PAUSE = 250; // ms between a change and its writing
const PLAYING_PAUSE = 2000; // while every frame is a change
const FOLDER_PATIENCE = 500; // that the start waits for the folder
const onThisComputer = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
const otherTabs = new BroadcastChannel("bellmaze.library");
const storages = [localStorage, sessionStorage];
const rescue = new Rescue(storages);
const NO_FLUSH = { pause: Infinity, timer: 0 };
let nextFlush = NO_FLUSH;

// An embedded page has no shelves, and so fills nobody's library.
export const library = new Library(
  hidden ? null : browserShelf(),
  hidden || !onThisComputer ? null : folderShelf,
  {
    now: Date.now,
    changed() {
      const pause = frame.peek()?.playing ? PLAYING_PAUSE : PAUSE;
      if (pause >= nextFlush.pause) return;
      clearTimeout(nextFlush.timer);
      nextFlush = { pause, timer: setTimeout(flush, pause) };
    },
    stored(card) {
      otherTabs.postMessage(card);
      if (card.listed) askToPersist();
      rescue.settle(card);
    },
    listChanged(id, { kind, name }) {
      if (id !== experimentId.peek()) return;
      if (kind === "deletion")
        tell("This experiment was deleted in another tab. Going on with it here brings it back.");
      else rename(name);
    },
  },
);

function flush() {
  nextFlush = NO_FLUSH;
  library.flush();
}

let askedToPersist = false;
/** Asks the browser not to clear the library to make room. Firefox asks the user in turn, so this waits for real work. */
function askToPersist() {
  // A page on plain http has no navigator.storage.
  if (!askedToPersist) navigator.storage?.persist().catch(() => {});
  askedToPersist = true;
}

/** @param {Storage} storage @returns {import("./keeper.js").Notes} */
const notesIn = (storage) => ({
  get: (key) => storage.getItem(key),
  set: (key, value) => put(storage, key, value),
});

export const keeper = new Keeper(library, notesIn(sessionStorage), notesIn(localStorage), catalog.view);

/** Resolves once the records can be read. */
export async function openLibrary() {
  await library.load(rescue.writes);
  await migrate(library, storages, catalog.view);
  keeper.arrive();

  if (!hidden) otherTabs.onmessage = ({ data }) => library.hear([data]);
  let wasAway = false;
  offline.subscribe((away) => {
    if (wasAway && !away) library.sync();
    wasAway = away;
  });
  addEventListener("pagehide", leave);
  addEventListener("pageshow", () => keeper.arrive());
  document.addEventListener("visibilitychange", () => library.flush());
  addEventListener("beforeunload", (event) => library.unsafe.value && event.preventDefault());
  setTimeout(() => library.sweep(), 10_000);
  await Promise.race([library.sync(), new Promise((resolve) => setTimeout(resolve, FOLDER_PATIENCE))]);
}

function leave() {
  keeper.leave();
  for (const write of library.unwritten()) rescue.keep(write);
  library.flush();
}
