// A run on the server, as a source of frames: the core, with its effects carried out on a socket.
import { decode } from "@msgpack/msgpack";
import { batch, computed, signal } from "@preact/signals";
import { count } from "../lib/format.js";
import { currentGesture } from "../lib/gesture.js";
import { hidden } from "../lib/settings.js";
import { tell } from "../lib/toasts.js";
import { inScreenWords } from "../lib/wording.js";
import { Socket } from "../transport/socket.js";
import { catalog } from "./catalog.js";
import { frameFor, isWaiting, START, transition } from "./core/machine.js";
import { madeChanges, withMade } from "./core/view.js";
import { foresee } from "./core/work.js";
import { nothingShown } from "./source.js";

/** @typedef {import("./core/work.js").Work} Work */
/** @typedef {import("./source.js").Source} Source */
/** @typedef {{keep?: (work: Work) => void, vacant?: (refused: Work) => void}} Keeper */

/** It names the page's release, so that an upgraded server can ask for a reload. */
export const RUN_SOCKET = `socket?page=${encodeURIComponent(catalog.version)}`;
const TRY_LATER = 1013; // the close code of a server that is full, or has been upgraded

/** @implements {Source} */
export class ServerSource {
  state = signal(START);
  shown = computed(() => shownOf(this.state.value));
  /** @type {Socket | null} */
  #socket = null;
  /** @type {Keeper} */
  #keeper = {};
  /** @type {Map<number | string, (outcome: string | boolean) => void>} */
  #tickets = new Map();
  #lastTicket = 0;

  /** @param {string} path @param {Keeper} [keeper] */
  connect(path, keeper = {}) {
    this.#keeper = keeper;
    this.#socket = new Socket(path, {
      opened: () => this.dispatch({ type: "connected" }),
      message: (data) => this.#receive(/** @type {Wire.Reply} */ (decode(data))),
      closed: ({ code, reason }) => {
        this.dispatch({ type: "disconnected", reason: code === TRY_LATER ? reason : "" });
        return code === TRY_LATER ? 5000 : undefined;
      },
      expecting: () => {
        const { frame, session } = this.state.peek();
        return Boolean(frame?.playing) || session.unanswered.length > 0;
      },
    });
    return this;
  }

  stop() {
    this.#socket?.stop();
    this.dispatch({ type: "disconnected", reason: "" });
    for (const settle of this.#tickets.values()) settle(false);
  }

  /** Resolves to whether it has taken the board. @param {Work} work @returns {Promise<boolean>} */
  open(work) {
    return new Promise((resolve) => {
      this.#tickets.set(work.id, (outcome) => resolve(Boolean(outcome)));
      this.dispatch({ type: "open", work });
    });
  }

  /** What the user makes in the view, such as a painted policy, is a change like any other. @type {Source["look"]} */
  look(changes) {
    const { view } = this.shown.peek();
    const made = madeChanges(view, { ...view, ...changes });
    batch(() => {
      this.dispatch({ type: "look", changes });
      if (made) this.ask({ type: "change", made });
    });
  }

  /** @type {Source["ask"]} */
  ask(wish) {
    const ticket = ++this.#lastTicket;
    return new Promise((resolve) => {
      this.#tickets.set(ticket, resolve);
      this.dispatch({
        type: "request",
        request: { ...wish, ticket, gesture: currentGesture(), time: Date.now() },
      });
    });
  }

  /** @param {import("./core/machine.js").Event} event */
  dispatch(event) {
    // What follows from the new state may dispatch in turn, and the batch holds that back until this is done.
    batch(() => {
      const { state, effects } = transition(this.state.peek(), event);
      this.state.value = state;
      for (const effect of effects) this.#perform(effect);
    });
  }

  /** @param {Wire.Reply} reply */
  #receive(reply) {
    this.dispatch({ type: "reply", reply });
    if (reply.type !== "frame") return;
    const drawn = () => this.#socket?.send(JSON.stringify({ type: "drawn" }));
    // While playing, the display sets the pace. Otherwise the next answer should not wait for it.
    if (reply.playing) requestAnimationFrame(drawn);
    else drawn();
  }

  /** @param {import("./core/machine.js").Effect} effect */
  #perform(effect) {
    switch (effect.type) {
      case "send":
        return this.#socket?.send(JSON.stringify(effect.command));
      case "keep":
        return this.#keeper.keep?.(effect.work);
      case "vacant":
        return this.#keeper.vacant?.(effect.refused);
      case "cut":
        return tell(cutNotice(effect.moment));
      case "tell":
        return tell(effect.text, effect.bad);
      case "refusal":
        return tell(inScreenWords(effect.text, catalog), true);
      case "settle":
        this.#tickets.get(effect.ticket)?.(effect.outcome);
        this.#tickets.delete(effect.ticket);
    }
  }
}

/** @param {import("./core/machine.js").State} state @returns {import("./source.js").Shown} */
function shownOf(state) {
  const { work, incoming, busy, outage } = state;
  const connection = { waiting: isWaiting(state), leaving: incoming !== null, busy, outage };
  if (!work) return { ...nothingShown(catalog.view), ...connection };
  const history = foresee(work);
  const unsent = work.queue.some((request) => request.type === "change" && request.command);
  return {
    id: work.id,
    frame: frameFor(state, history.present),
    history,
    view: withMade(work.view, history.present.made),
    unsent,
    ...connection,
  };
}

/** @param {import("./core/snapshot.js").Moment} moment The one at which a change has cut the run. */
function cutNotice({ step, reached }) {
  const steps =
    step + 1 === reached ? `Step ${count(reached)} is` : `Steps ${count(step + 1)} to ${count(reached)} are`;
  const copy = hidden ? "" : ", and the earlier run is kept under My experiments";
  return `${steps} replaced. Undo goes back${copy}.`;
}
