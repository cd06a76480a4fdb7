// The presenter's end of a room. This page has the run, and posts what it shows for the room to pass on.
import { encode } from "@msgpack/msgpack";
import { computed, effect, signal, untracked } from "@preact/signals";
import { spotlight } from "../../board/shown.js";
import { countOf } from "../../experiment/core/edits.js";
import { experimentText } from "../../experiment/documents.js";
import { edits, frame, scene, snapshot, view } from "../../experiment/store.js";
import { steady } from "../../lib/signals.js";
import { tell } from "../../lib/toasts.js";
import { call } from "../../transport/http.js";
import { arriving, card, guided, panel } from "../lessons/index.js";
import { findings } from "../study/index.js";
import { hear, isAsking, parting, status, tally } from "./room.js";
import { roomSocket } from "./socket.js";
import { asShown } from "./withholding.js";

/**
 * @typedef {{scene: Wire.Scene, document: string | null}} Setting
 * @typedef {{frame: Wire.Frame, view: Wire.View, spotlight: number | null, panel: Lessons.Shot["panel"] | null, study: import("../study/findings.js").Findings | null}} Moment
 * @typedef {{setting?: Uint8Array, moment?: Uint8Array, card?: Lessons.Card | null}} Post
 */

const KEPT = "bellmaze.room";
const PERIOD = 1000 / 15;
const MOST_EDITS = 2000; // in a recipe that is passed on, since all of it goes again with each edit
const BYTES_A_MS = 1000; // larger frames go less often, to leave the class some Wi-Fi
const WORDS = {
  ended: "The room has closed.",
  replaced: "Another tab presents to the room now.",
  forbidden: "This room's code now belongs to someone else. Open a new room.",
};

/** The secret stays in this tab's storage, so a reload finds it and no address or screen shows it. @type {import("@preact/signals").Signal<Rooms.Ticket | null>} */
export const ticket = signal(null);
export const tooLarge = signal(false);
/** @type {import("../../transport/socket.js").Socket} */
let socket;
let stopPosting = () => {};

const asking = computed(() => isAsking(card.value));
const beside = computed(() => (guided.value ? panel.value : null));
const recipe = steady(() => snapshot.value && { recipe: snapshot.value.recipe, name: snapshot.value.name });
const setting = computed(() => {
  // While a question is open, the room gets no recipe from which to work out the answer.
  const shared = recipe.value && !asking.value && countOf(edits.value) <= MOST_EDITS;
  return encode({ scene: scene.value, document: shared ? untracked(experimentText) : null });
});
const moment = computed(() => {
  const whole = { .../** @type {Wire.Frame} */ (frame.value), scene: null, recipe: null, messages: [] };
  return encode({
    frame: asking.value ? asShown(whole, view.value, beside.value) : whole,
    view: asking.value ? { ...view.value, painted: {} } : view.value,
    spotlight: spotlight.value,
    panel: beside.value,
    study: view.value.page === "study" ? findings.value : null,
  });
});

export async function openRoom() {
  present(await call("rooms", {}, ""));
}

/** After a reload. */
export function resumeRoom() {
  const kept = sessionStorage.getItem(KEPT);
  if (kept) present(JSON.parse(kept));
}

/** The server answers by closing the socket. Out of its reach, the room is left to expire. */
export function endRoom() {
  if (parting.value) leave();
  else socket.send(encode({ end: true }));
}

function leave() {
  socket.stop();
  stopPosting();
  sessionStorage.removeItem(KEPT);
  ticket.value = status.value = tally.value = parting.value = null;
}

/** @param {Rooms.Ticket} given */
function present(given) {
  sessionStorage.setItem(KEPT, JSON.stringify(given));
  ticket.value = given;
  socket = roomSocket(`${given.code}/present`, {
    opened() {
      socket.send(JSON.stringify({ secret: given.secret }));
      stopPosting = keepPosting(given.max_post);
    },
    news(news) {
      parting.value = null;
      hear(news);
    },
    parted(why) {
      parting.value = why;
      if (!(why in WORDS)) return;
      leave();
      tell(WORDS[/** @type {keyof typeof WORDS} */ (why)], why !== "ended");
    },
  });
}

/** Posts all there is, and from then on what has changed. Returns the way to stop. @param {number} limit */
function keepPosting(limit) {
  /** @type {Post} */
  let posted = {};
  let timer = 0;
  let next = 0;

  function post() {
    timer = socket.free ? 0 : setTimeout(post, PERIOD / 2);
    // A scene's board comes before its card, which says whether there is an answer to keep back.
    if (timer || arriving.value || !frame.value) return;
    /** @type {Post} */
    const now = { setting: setting.value, moment: moment.value, card: card.value };
    const changes = Object.entries(now).filter(([name, part]) => part !== Object(posted)[name]);
    let message = encode(Object.fromEntries(changes));
    tooLarge.value = message.length > limit;
    // The pace is kept on average, as timers run late.
    next = Math.max(next, performance.now() - PERIOD / 2) + Math.max(PERIOD, message.length / BYTES_A_MS);
    posted = tooLarge.value ? {} : now;
    if (tooLarge.value) message = encode({ setting: encode(null), moment: encode(null), card: now.card });
    socket.send(message);
  }

  stopPosting();
  const stop = effect(() => {
    const [shown] = [
      frame.value,
      view.value,
      recipe.value,
      card.value,
      spotlight.value,
      beside.value,
      findings.value,
      arriving.value,
    ];
    if (shown) timer ||= setTimeout(post, next - performance.now());
  });
  return () => {
    stop();
    clearTimeout(timer);
  };
}
