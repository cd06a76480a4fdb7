// The page's core: one pure function from a state and an event to the next state and its effects.
// Sockets, storage and messages are effects, so any order of events can be tested without a browser.
//
// The page owns the experiment, and the server runs it. Requests wait in the experiment's queue and are done in
// order. One change is with the server at a time, so the frame that answers it shows that change and no other.
import { sharedCount, textsOf } from "./edits.js";
import { enqueue } from "./queue.js";
import { experimentDocument } from "./snapshot.js";
import { withMade } from "./view.js";
import { confirm, follow, isLocal, obey, opened, withSource } from "./work.js";

/** @typedef {import("./work.js").Work} Work */
/** @typedef {import("./work.js").Request} Request */

/**
 * @typedef {object} State
 * @property {"connecting" | "opening" | "live" | "offline"} phase
 * @property {Work | null} work The experiment on the board.
 * @property {Work | null} incoming One that takes the board if the server can open it.
 * @property {Wire.Frame | null} frame The latest of `work`.
 * @property {string} cast The algorithms that this frame has boards for.
 * @property {Wire.Busy | null} busy
 * @property {string | null} outage The server's reason, or "", from a lost connection until its next word.
 * @property {Session} session
 *
 * @typedef {object} Session What the present connection has been told, and has said.
 * @property {number} lastId
 * @property {number} opening The id of the command whose frames count. All others are stale.
 * @property {import("./snapshot.js").Snapshot["recipe"] | null} recipe The one that the server runs, if that is known.
 * @property {Wire.Scene | null} scene
 * @property {{view: Wire.View, made: unknown} | null} view
 * @property {{id: number, request?: Request}[]} unanswered
 *
 * @typedef {{type: "connected" | "close" | "adopt"}
 *   | {type: "disconnected", reason: string}
 *   | {type: "reply", reply: Wire.Reply}
 *   | {type: "open", work: Work}
 *   | {type: "shared", source: string}
 *   | {type: "look", changes: Partial<Wire.View>}
 *   | {type: "request", request: Request}} Event
 *
 * @typedef {{type: "send", command: Ask.Command}
 *   | {type: "keep", work: Work}
 *   | {type: "settle", ticket: number | string, outcome: string | boolean}
 *   | {type: "tell", text: string, bad: boolean}
 *   | {type: "refusal", text: string}
 *   | {type: "cut", moment: import("./snapshot.js").Moment}
 *   | {type: "vacant", refused: Work}} Effect An opening's ticket is its work's id. An export's outcome is its text.
 */

/** @type {Session} */
const NEW_SESSION = { lastId: 0, opening: 0, recipe: null, scene: null, view: null, unanswered: [] };
/** @type {State} */
export const START = {
  phase: "connecting",
  work: null,
  incoming: null,
  frame: null,
  cast: "",
  busy: null,
  outage: null,
  session: NEW_SESSION,
};
/** The recipe of a watched script. Its run is on the server already, so there is nothing to open. */
export const SCRIPT = "{}";
const STORED = ["copy", "own"];
/** These overtake the queue, since they are there to end a wait. */
const URGENT = ["pause", "cancel"];

/** @param {State} state @param {Event} event @returns {{state: State, effects: Effect[]}} */
export function transition(state, event) {
  const turn = new Turn(state);
  turn.handle(event);
  turn.advance();
  const { work } = turn.state;
  if (work && work !== state.work && STORED.includes(work.standing))
    turn.effects.push({ type: "keep", work });
  return turn;
}

/** Whether the server has anything left to do or to answer. @param {State} state */
export function isWaiting({ phase, work, session, outage }) {
  return (
    outage === null && (phase !== "live" || session.unanswered.length > 0 || Boolean(work?.queue.length))
  );
}

/** @param {Wire.Scene | null} scene */
const castOf = (scene) => String(scene?.methods.map(({ algorithm }) => algorithm));

/**
 * Undo shows the experiment ahead of its numbers. Those of other algorithms, or of a step that the experiment has
 * left while no new frame can come, are not shown meanwhile.
 * @param {State} state @param {import("./snapshot.js").Snapshot} present
 */
export function frameFor({ frame, cast, outage }, { scene, moment }) {
  return cast === castOf(scene) && (outage === null || frame?.step === moment.step) ? frame : null;
}

/** The making of one transition. It works on a copy of the state. */
class Turn {
  /** @param {State} state */
  constructor(state) {
    this.state = { ...state, session: { ...state.session } };
    /** @type {Effect[]} */
    this.effects = [];
  }

  get #connected() {
    return this.state.phase === "opening" || this.state.phase === "live";
  }

  /** The change at the head of the queue, if it is with the server. */
  get #sentChange() {
    return this.state.session.unanswered.find(({ request }) => request?.type === "change");
  }

  /** @param {Event} event */
  handle(event) {
    const { state } = this;
    switch (event.type) {
      case "connected":
        state.phase = "opening";
        return this.#open();
      case "disconnected":
        return this.#disconnect(event.reason);
      case "reply":
        return this.#receive(event.reply);
      case "open":
        return this.#welcome(event.work);
      case "close":
        return this.#clearBoard();
      case "adopt":
        if (state.work?.standing === "borrowed") state.work = { ...state.work, standing: "adopted" };
        return;
      case "shared":
        state.work &&= withSource(state.work, event.source);
        return;
      case "look":
        return this.#look(event.changes);
      case "request":
        return this.#request(event.request);
    }
  }

  /** Works through the queue for as long as nothing has to be waited for. */
  advance() {
    const { state } = this;
    while (state.work?.queue.length && state.phase !== "opening" && !this.#sentChange) {
      const [request, ...queue] = state.work.queue;
      const moving = state.session.unanswered.some((command) => command.request);
      // A change or a saved version belongs to the step at which earlier moves end.
      if (moving && (request.type === "save" || (request.type === "change" && !isLocal(request)))) break;
      if (isLocal(request)) this.#obey({ ...state.work, queue }, request);
      else if (state.phase !== "live") break;
      else {
        this.#showView();
        this.#send(Object(request).command, request);
        if (request.type === "move") state.work = { ...state.work, queue };
      }
    }
    this.#showView();
  }

  /** @param {Work} work */
  #welcome(work) {
    const { state } = this;
    const { incoming } = state;
    this.#dismissIncoming();
    if (work.id === state.work?.id) return incoming && this.#open(); // it is on the board already
    if (state.work) state.work = this.#withoutMoves(state.work);
    // A world that is known to be sound is shown at once on an empty board, as the server may be compiling.
    if (!state.work && (work.history.present.scene || work.history.present.recipe === SCRIPT))
      state.work = work;
    else state.incoming = work;
    this.#open();
  }

  /** Nobody should wait for the experiment that leaves the board. Its queue is stored with it. */
  #abandon() {
    const { work } = this.state;
    for (const request of work?.queue ?? []) this.#settle(request.ticket, false);
    if (work) this.#settle(work.id, false);
  }

  #clearBoard() {
    const { state } = this;
    this.#abandon();
    state.work = null;
    state.frame = null;
    this.#open();
  }

  #dismissIncoming() {
    const { incoming } = this.state;
    if (incoming) this.#settle(this.#withoutMoves(incoming).id, false);
    this.state.incoming = null;
  }

  /** Makes the server run the experiment that is wanted, as the page has it. */
  #open() {
    if (!this.#connected) return;
    const { state } = this;
    const work = state.incoming ?? state.work;
    // Until it answers, nothing is known of what the server runs.
    const served = this.#sentChange ? null : state.session.recipe;
    this.#forgetUnanswered();
    state.phase = "opening";
    Object.assign(state.session, { opening: -1, recipe: null });
    if (!work) return;
    const { recipe, made } = work.history.present;
    const command = recipe === SCRIPT ? null : openingCommand(work, served);
    state.session.opening = command ? this.#send(command) : 0;
    if (command?.type === "revise") return;
    // A document that the server has not read yet holds a view of its own.
    state.session.view = command && typeof recipe === "string" ? null : { view: work.view, made };
  }

  /** @param {string} reason */
  #disconnect(reason) {
    const { state } = this;
    this.#forgetUnanswered();
    state.phase = "offline";
    state.outage = reason;
    state.session = { ...NEW_SESSION };
    state.busy = null;
    if (state.work) state.work = this.#withoutMoves(state.work);
    if (state.incoming) state.incoming = this.#withoutMoves(state.incoming);
    if (state.frame) state.frame = { ...state.frame, playing: false, hurrying: false };
  }

  /** A change that was not answered is still in its queue, and will be sent again. */
  #forgetUnanswered() {
    const { session } = this.state;
    for (const { request } of session.unanswered)
      if (request?.type === "move") this.#settle(request.ticket, false);
    session.unanswered = [];
  }

  /** Moves are of the moment, and are not kept for later. @param {Work} work @returns {Work} */
  #withoutMoves(work, only = "") {
    const moves = work.queue.filter(
      (request) => request.type === "move" && (!only || request.command.type === only),
    );
    for (const { ticket } of moves) this.#settle(ticket, false);
    return moves.length ? { ...work, queue: work.queue.filter((request) => !moves.includes(request)) } : work;
  }

  /** @param {Partial<Wire.View>} changes */
  #look(changes) {
    const { state } = this;
    const { work, session } = state;
    if (!work) return;
    const view = { ...work.view, ...changes };
    // Frames are the same at any zoom.
    const zoomOnly = Object.keys(changes).every((key) => key === "camera");
    if (zoomOnly && session.view?.view === work.view) session.view = { ...session.view, view };
    state.work = { ...work, view };
  }

  #showView() {
    const { phase, work, session } = this.state;
    if (phase !== "live" || !work) return;
    const { made } = work.history.present;
    if (session.view?.view === work.view && session.view.made === made) return;
    session.view = { view: work.view, made };
    this.#send({ type: "view", view: withMade(work.view, made) });
  }

  /** @param {Request} request */
  #request(request) {
    const { state } = this;
    // A change is made to what the user sees. A move is meant for what the user has just chosen.
    const place = request.type === "move" && state.incoming ? "incoming" : "work";
    const work = state[place];
    if (!work || (request.type === "move" && state.phase === "offline"))
      return this.#settle(request.ticket, false);
    if (request.type === "move" && URGENT.includes(request.command.type) && this.#connected) {
      state[place] = this.#withoutMoves(work, request.command.type === "pause" ? "play" : "export");
      return void this.#send(request.command, request);
    }
    const queued = enqueue(work, request, this.#sentChange ? 1 : 0);
    this.#settle(queued.overtaken?.ticket, true);
    state[place] = queued.work;
  }

  /** @param {Work} rest Without the request in its queue. @param {Request} request */
  #obey(rest, request) {
    const { state } = this;
    const { work, impact } = obey(rest, request);
    state.work = work;
    this.#settle(request.ticket, true);
    if (impact === "none") return;
    const { frame } = state;
    if (impact === "edit" && state.phase === "live" && frame?.playing && !frame.hurrying)
      state.work = enqueue(work, {
        ...request,
        type: "move",
        command: { type: "play" },
        ticket: undefined,
      }).work;
    this.#open();
  }

  /** @param {Wire.Reply} reply */
  #receive(reply) {
    const { state } = this;
    state.outage = null;
    state.busy = reply.type === "busy" ? reply : null;
    if (reply.type === "frame") this.#receiveFrame(reply);
    if (reply.type === "refusal") this.#receiveRefusal(reply);
    if (reply.type === "file") this.#settle(this.#answered(reply.id)?.request?.ticket, reply.text);
  }

  /** @param {Wire.Frame} frame */
  #receiveFrame(frame) {
    const { state } = this;
    const { session } = state;
    // The server sends a scene only when it changes, and that may be in a stale frame.
    session.scene = frame.scene ?? session.scene;
    const current = state.incoming ?? state.work;
    if (frame.opening !== session.opening || !current) return;
    const sent = this.#sentChange;
    if (state.phase === "opening") this.#arrive(opened(current, frame, session.scene));
    else if (sent?.request?.type === "change" && sent.id <= frame.id) {
      const { work, cut } = confirm(
        { ...current, queue: current.queue.slice(1) },
        sent.request,
        frame,
        session.scene,
      );
      state.work = work;
      if (cut) this.effects.push({ type: "cut", moment: current.history.present.moment });
    } else state.work = follow(current, frame, session.scene);
    state.frame = frame;
    state.cast = castOf(session.scene);
    session.recipe = state.work?.history.present.recipe ?? null;
    for (const { id, request } of session.unanswered) if (id <= frame.id) this.#settle(request?.ticket, true);
    session.unanswered = session.unanswered.filter(({ id }) => id > frame.id);
    for (const text of frame.messages) this.#tell(text, false);
  }

  /** @param {Work} work */
  #arrive(work) {
    const { state } = this;
    if (state.incoming) this.#abandon();
    state.phase = "live";
    state.work = work;
    state.incoming = null;
    this.#settle(work.id, true);
  }

  /** @param {Wire.Refusal} refusal */
  #receiveRefusal({ id, text }) {
    const { state } = this;
    const refused = this.#answered(id);
    if (id && !refused) return; // it was asked before the latest opening
    // Whoever wrote a document needs its fields' own names. Whoever used a control needs that control's.
    const written =
      id === state.session.opening || (refused?.request?.type === "change" && refused.request.typed === null);
    if (written) this.#tell(text, true);
    else this.effects.push({ type: "refusal", text });
    this.#settle(refused?.request?.ticket, false);
    if (id && id === state.session.opening) this.#turnAway();
    else if (refused?.request?.type === "change" && state.work)
      state.work = { ...state.work, queue: state.work.queue.slice(1) };
  }

  /** The server cannot run what was asked for last. */
  #turnAway() {
    const { state } = this;
    const refused = /** @type {Work} */ (state.incoming ?? state.work);
    if (state.incoming) {
      this.#dismissIncoming();
      this.#open();
    } else this.#clearBoard();
    if (!state.work) this.effects.push({ type: "vacant", refused });
  }

  /** Takes a command off the list of those unanswered. @param {number} id */
  #answered(id) {
    const { session } = this.state;
    const found = session.unanswered.find((command) => command.id === id);
    session.unanswered = session.unanswered.filter((command) => command !== found);
    return found;
  }

  /** @param {Ask.Command} command @param {Request} [request] */
  #send(command, request) {
    const { session } = this.state;
    const id = ++session.lastId;
    session.unanswered = [...session.unanswered, { id, request }];
    this.effects.push({ type: "send", command: { ...command, id } });
    return id;
  }

  /** @param {number | string | undefined} ticket @param {string | boolean} outcome */
  #settle(ticket, outcome) {
    if (ticket !== undefined) this.effects.push({ type: "settle", ticket, outcome });
  }

  /** @param {string} text @param {boolean} bad */
  #tell(text, bad) {
    this.effects.push({ type: "tell", text, bad });
  }
}

/**
 * A run that differs from the server's only in its last edits is revised, which costs no more than those edits.
 * The server is never told the experiment's name, so that no frame can bring an old one back.
 * @param {Work} work @param {Session["recipe"]} served @returns {Ask.Command}
 */
function openingCommand({ history: { present }, view }, served) {
  const { recipe } = present;
  if (typeof recipe === "string") return { type: "open", experiment: recipe };
  if (!served || typeof served === "string" || served.start !== recipe.start)
    return { type: "open", experiment: experimentDocument({ ...present, name: null }, view) };
  const kept = sharedCount(served.edits, recipe.edits);
  const { step, update, reached } = present.moment;
  return { type: "revise", kept, edits: textsOf(recipe.edits, kept), step, update, reached };
}
