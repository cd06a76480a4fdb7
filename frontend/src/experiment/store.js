// The run on the server, as the page knows it, and the way to command it.
import { batch, computed, signal } from "@preact/signals";
import { complain, tell } from "../lib/toasts.js";
import { Dropped, Line } from "../transport/line.js";
import { algorithm, catalog } from "./catalog.js";

/** @template T @typedef {import("@preact/signals").Signal<T>} Signal */

/** @type {Signal<Wire.Frame | null>} */
export const frame = signal(null);
/** @type {Signal<Wire.Scene | null>} */
export const scene = signal(null);
/** @type {Signal<Wire.Recipe | null>} */
export const recipe = signal(null);
/** @type {Signal<Wire.Busy | null>} */
export const busy = signal(null);
export const offline = signal(false);
/** The server has been told to open another experiment than the one on the board. */
export const superseded = signal(false);
/** The server holds the run that is on the board, and is opening no other. */
export const serving = signal(false);
/** Why the server has closed the connection, if it has said. */
export const turnedAway = signal("");
/** How many commands the server has yet to answer. */
export const unanswered = signal(0);
/** @type {Signal<Wire.View>} */
export const view = signal(catalog.view);

const GLANCE = 200; // ms
/** @type {{frame: Wire.Frame | null, time: number}} */
let glanced = { frame: null, time: 0 };
/** The frame for words and charts. Nobody can read a racing run at the board's pace, so they follow less often. */
export const readable = computed(() => {
  const [next, now, { speed }] = [frame.value, performance.now(), view.peek()];
  const racing = next?.playing && (next.hurrying || !speed || speed > 100);
  const usual = racing && !next.scene && next.id === glanced.frame?.id;
  if (!usual || now > glanced.time + GLANCE) glanced = { frame: next, time: now };
  return glanced.frame;
});

export const methods = computed(() => scene.value?.methods ?? []);
/** The board whose parameters and updates the panels show. */
export const focus = computed(() => Math.max(0, Math.min(view.value.board, methods.value.length - 1)));
export const board = computed(() => readable.value?.boards[focus.value]);
export const described = computed(() => algorithm(methods.value[focus.value]?.algorithm));

/** What the keeper of experiments needs to hear of. */
export const hooks = {
  /** Called before a frame is shown. @type {(next: Wire.Frame) => void} */
  arriving: () => {},
  /** The server knows nothing yet, and needs the experiment. @type {() => void} */
  connected: () => {},
};

/** @type {Pick<Line, "ask" | "drawn" | "lastId">} */
let line;
/** Commands that wait for an earlier one of their kind. @type {Map<string, (() => void) | null>} */
const held = new Map();
/** The newest of each kind, until it is obeyed or refused. @type {Map<string, {command: Ask.Command, settled: () => void}>} */
const unsettled = new Map();

export function connect(path = "socket") {
  line = new Line(
    {
      reply: receive,
      closed(refusal) {
        held.clear();
        batch(() => {
          [offline.value, serving.value, turnedAway.value] = [true, false, refusal];
          busy.value = null;
          if (frame.value) frame.value = { ...frame.value, playing: false };
        });
        setTimeout(connect, refusal ? 5000 : 700, path);
      },
    },
    path,
  );
  hooks.connected();
}

/** For a page with no run of its own: its commands go to `other`. @param {typeof line} other */
export function standIn(other) {
  line = other;
}

/** @param {Wire.Reply} reply */
function receive(reply) {
  batch(() => {
    offline.value = false;
    busy.value = reply.type === "busy" ? reply : null;
    if (reply.type === "refusal" && !reply.id) tell(reply.text, true);
    if (reply.type !== "frame") return;
    hooks.arriving(reply);
    frame.value = reply;
    scene.value = reply.scene ?? scene.value;
    recipe.value = reply.recipe ?? recipe.value;
    for (const message of reply.messages) tell(message);
  });
  const from = line;
  // While playing, the display sets the pace. Otherwise the next answer should not wait for it.
  if (reply.type === "frame" && reply.playing) requestAnimationFrame(() => from.drawn());
  else if (reply.type === "frame") from.drawn();
}

/** Commands that are made for the run on the board, and would spoil another. */
const CHANGES = ["edit", "tune", "drive", "restart", "recast"];

/**
 * Sends a command, after any that were held back. Rejects if it is refused.
 * @param {Ask.Command} command
 */
export function ask(command) {
  if (superseded.value && CHANGES.includes(command.type))
    return Promise.reject(new Dropped("Another experiment is opening."));
  for (const [kind, release] of held) {
    held.set(kind, null);
    release?.();
  }
  return counted(command);
}

/** @param {Ask.Command} command */
function counted(command) {
  unanswered.value = unanswered.peek() + 1;
  // A timer lets whatever follows from the answer be asked first.
  return line.ask(command).finally(() => setTimeout(() => unanswered.value--));
}

/** The number of the command sent last, which frames will carry once it is obeyed. */
export function lastCommand() {
  return line.lastId;
}

/** A lost connection has its own banner. @param {Error} error */
export function report(error) {
  if (!(error instanceof Dropped)) complain(error);
}

export const NEEDS_CONNECTION = "That needs the server. Try again once the connection is back.";

/** Like `ask`, and a refusal is shown to the user. @param {Ask.Command} command */
export function send(command) {
  if (offline.value && CHANGES.includes(command.type)) tell(NEEDS_CONNECTION);
  return ask(command).catch(report);
}

/**
 * For a stream of commands of which only the newest matters, as from a brush or a slider: one is under way at
 * a time. `settled` is called once the newest has been obeyed or refused.
 * @param {string} kind
 * @param {Ask.Command} command
 * @param {() => void} [settled]
 */
export function sendLatest(kind, command, settled = () => {}) {
  unsettled.set(kind, { command, settled });
  if (offline.value || (superseded.value && CHANGES.includes(command.type))) return;
  const release = async () => {
    const mine = counted(command);
    underWay.set(kind, mine);
    held.set(kind, null);
    const outcome = await mine.catch((error) => error);
    if (outcome instanceof Dropped) return;
    if (outcome instanceof Error) complain(outcome);
    if (underWay.get(kind) !== mine) return;
    const next = held.get(kind);
    held.delete(kind);
    if (next) next();
    else if (unsettled.get(kind)?.command === command) {
      unsettled.delete(kind);
      settled();
    }
  };
  if (held.has(kind)) held.set(kind, release);
  else release();
}
/** @type {Map<string, Promise<unknown>>} */
const underWay = new Map();

/** The changes of parameters that the run does not have yet, by kind. @returns {[string, Ask.Tune][]} */
export function tunings() {
  return [...unsettled].flatMap(([kind, { command }]) => (command.type === "tune" ? [[kind, command]] : []));
}

export function resendTunings() {
  for (const [kind, command] of tunings()) {
    if (!held.has(kind)) sendLatest(kind, command, unsettled.get(kind)?.settled);
  }
}

export function abandonUnsettled() {
  for (const { settled } of unsettled.values()) settled();
  unsettled.clear();
}

/** @param {Partial<Wire.View>} changes */
export function look(changes) {
  view.value = { ...view.value, ...changes };
  if (Object.keys(changes).some((key) => key !== "camera"))
    sendLatest("view", { type: "view", view: view.value });
}
