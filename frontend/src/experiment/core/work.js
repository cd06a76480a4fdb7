// One experiment as the page owns it: its undo history, its kept versions, and what the user has asked for
// that has not happened yet. All of it is plain data that never changes in place, so storing it is cheap.
import { countOf, upToStep } from "./edits.js";
import { beginHistory, commit, DEPTH, redo, undo } from "./history.js";
import { editsOf, firstSnapshot, momentOf, revised } from "./snapshot.js";
import { completeView } from "./view.js";

/** @typedef {import("./snapshot.js").Snapshot} Snapshot */
/** @typedef {import("./history.js").History<Snapshot>} History */

/**
 * @typedef {object} Work
 * @property {string} id
 * @property {"borrowed" | "adopted" | "copy" | "own"} standing A lesson's scene is borrowed, and adopted when the user
 *   takes it over; neither is stored. A preset or an entry of the library opens as a copy, which only keeps the tab's
 *   place. An adopted one or a copy becomes the user's own, and is listed, once it is changed or run.
 * @property {string | null} source Names the link or file that it still equals.
 * @property {History} history
 * @property {Request[]} queue
 * @property {Version[]} versions Oldest first.
 * @property {Wire.View} view Its made parts are those of the history's present.
 *
 * @typedef {object} Version
 * @property {"saved" | "lost edits" | "lost steps"} reason Steps can be made again, so only the latest few of those stay.
 * @property {number} time
 * @property {Snapshot} snapshot
 * @property {Wire.View} view
 *
 * @typedef {Ask.EditWorld | Ask.Tune | Ask.Drive | Ask.Restart | Ask.Recast} RunChange
 *
 * @typedef {object} Change One step of the undo history, or part of one.
 * @property {RunChange} [command]
 * @property {Pick<Wire.Scene, "world" | "states">} [preview] The world that the command will give.
 * @property {import("./view.js").Made} [made]
 * @property {string | null} [name]
 * @property {Version} [version] To go back to.
 *
 * @typedef {({type: "change"} & Change) | {type: "move", command: Ask.Command, automatic?: boolean} | {type: "undo" | "redo", of?: string} | {type: "save"} | {type: "forget" | "recall", version: Version}} Wish
 * @typedef {Wish & {gesture: string, time: number, ticket?: number}} Request Its ticket is settled with the outcome.
 * @typedef {Request & {type: "change"}} ChangeRequest
 */

const LONG_RUN = 100; // steps that are worth keeping through a restart
const MOST_RERUNNABLE = 10;
const HISTORY_BYTES = 20e6; // of worlds, which shortens the history of a huge one
const IMPACTS = ["none", "edit", "jump"];

/**
 * @param {Pick<Work, "id" | "standing"> & Partial<Pick<Work, "source">>} identity
 * @param {string} document An experiment. The server has yet to say whether it is sound.
 * @param {Wire.View} defaults
 * @param {Wire.Scene | null} [scene] To show meanwhile, if it is known to be sound.
 * @returns {Work}
 */
export function newWork(identity, document, defaults, scene = null) {
  const fields = Object(JSON.parse(document));
  const view = completeView(fields.view, defaults);
  const history = beginHistory({ ...firstSnapshot(document, view), moment: momentOf(fields), scene });
  return { source: null, ...identity, history, queue: [], versions: [], view };
}

/** @param {Work} work @returns {Work} */
function touched(work) {
  return work.standing === "borrowed" ? work : { ...work, standing: "own", source: null };
}

/** Whether the page can do it without the server. @param {Request} request */
export const isLocal = (request) => !("command" in request);

/**
 * Adds a request. A brush or a slider makes many, and each takes the place of the last that still waits.
 * @param {Work} work @param {Request} request @param {number} sent How many at the queue's head are with the server.
 * @returns {{work: Work, overtaken?: Request}}
 */
export function enqueue(work, request, sent = 0) {
  if (request.type === "move") {
    const queued = { ...work, queue: [...work.queue, request] };
    return { work: runsOn(work, request.command) && !request.automatic ? touched(queued) : queued };
  }
  const { queue } = work;
  if (request.type === "undo" || request.type === "redo") {
    // It is meant for the change that the user sees. If that one comes to nothing, it must not take another.
    const { past, present, future } = foresee(work);
    const of = (request.type === "undo" ? past.length && present : future.at(-1)) || null;
    if (!of) return { work, overtaken: request };
    return { work: touched({ ...work, queue: [...queue, { ...request, of: of.gesture }] }) };
  }
  const gestureBegins =
    queue.findLastIndex(({ gesture, type }) => gesture !== request.gesture || type !== "change") + 1;
  const stream = streamOf(request);
  const at = queue.findLastIndex((other) => streamOf(other) === stream);
  if (!stream || at < Math.max(gestureBegins, sent))
    return { work: touched({ ...work, queue: [...queue, request] }) };
  const both = merged(/** @type {ChangeRequest} */ (queue[at]), /** @type {ChangeRequest} */ (request));
  return { work: { ...work, queue: queue.with(at, both) }, overtaken: queue[at] };
}

/** Whether a move makes new steps, and does not only revisit old ones. @param {Work} work @param {Ask.Command} command */
function runsOn({ history }, command) {
  const { step, reached } = history.present.moment;
  if (command.type === "seek") return command.step > reached;
  return command.type === "play" || (command.type === "step" && !command.back && step === reached);
}

/** Names the changes that can be merged with each other. @param {Request} request */
function streamOf(request) {
  if (request.type !== "change" || request.version) return null;
  const { command } = request;
  if (!command) return "page";
  if (command.type === "tune") return `parameters ${command.board}`;
  return command.type === "edit" && command.fields ? "fields" : null;
}

/** @param {ChangeRequest} older @param {ChangeRequest} newer @returns {ChangeRequest} */
function merged(older, newer) {
  const both = { ...older, ...newer, ...(older.made && { made: { ...older.made, ...newer.made } }) };
  if (!newer.command) return both;
  const part = newer.command.type === "tune" ? "parameters" : "fields";
  const values = { ...Object(older.command)[part], ...Object(newer.command)[part] };
  return { ...both, command: { ...newer.command, [part]: values } };
}

/** The history as it will be if the server agrees to all that waits. This is what the page shows. @param {Work} work */
export function foresee(work) {
  let ahead = work;
  for (const request of work.queue) {
    if (isLocal(request)) ahead = obey(ahead, request).work;
    else if (request.type === "change")
      ahead = committed(ahead, request, predicted(ahead.history.present, request), "edit");
  }
  return ahead.history;
}

/** @param {Snapshot} snapshot @param {Change} change @returns {Snapshot} */
function predicted(snapshot, { command, preview }) {
  const { scene, draft } = snapshot;
  if (!scene || !command) return snapshot;
  if (preview) return { ...snapshot, scene: { ...scene, ...preview }, draft: undefined };
  if (command.type === "edit") return { ...snapshot, draft: { ...draft, ...command.fields } };
  if (command.type === "restart")
    return { ...snapshot, scene: { ...scene, seed: command.seed ?? scene.seed } };
  if (command.type !== "tune") return snapshot;
  const methods = scene.methods.map((method, board) =>
    board === command.board
      ? { ...method, parameters: { ...method.parameters, ...command.parameters } }
      : method,
  );
  return { ...snapshot, scene: { ...scene, methods } };
}

/**
 * Does a local request. Unless its impact is none, the server's run must then be brought into line.
 * @param {Work} work @param {Request} request
 * @returns {{work: Work, impact: Snapshot["impact"]}}
 */
export function obey(work, request) {
  const { present } = work.history;
  switch (request.type) {
    case "undo":
    case "redo": {
      const history = (request.type === "undo" ? undo : redo)(work.history);
      const crossed = request.type === "undo" ? present : history.present;
      const fits = history !== work.history && crossed.gesture === request.of;
      return fits ? travelled(work, history, crossed) : { work, impact: "none" };
    }
    case "save":
      return { work: withVersion(work, "saved", request.time), impact: "none" };
    case "forget": {
      const versions = work.versions.filter(({ time }) => time !== request.version.time);
      return { work: { ...work, versions }, impact: "none" };
    }
    case "recall": {
      const versions = [...work.versions, request.version].sort((a, b) => a.time - b.time);
      return { work: { ...work, versions }, impact: "none" };
    }
    default: {
      const change = /** @type {ChangeRequest} */ (request);
      if (!change.version) return { work: committed(work, change, present, "none"), impact: "none" };
      const { snapshot, view } = change.version;
      const left = withVersion(work, "lost edits", request.time);
      return { work: committed({ ...left, view }, change, snapshot, "jump"), impact: "jump" };
    }
  }
}

/**
 * Undo and Redo leave the run at its step where they can, as if the change had never been made, or unmade.
 * @param {Work} work @param {History} history With the present that is wanted. @param {Snapshot} crossed The one that the change made.
 */
function travelled(work, history, { impact, page }) {
  const left = work.history.present;
  let { present } = history;
  if (impact === "none")
    present = { ...present, recipe: left.recipe, moment: left.moment, scene: left.scene };
  if (impact === "edit" && left.moment.step > present.moment.step) {
    const { step } = left.moment;
    present = { ...present, moment: momentOf({ step, reached: Math.max(step, present.moment.reached) }) };
  }
  const view = page === work.view.page ? work.view : { ...work.view, page };
  return { work: { ...work, history: { ...history, present }, view }, impact };
}

/** @param {Work} work @param {ChangeRequest} change @param {Snapshot} result @param {Snapshot["impact"]} impact @returns {Work} */
function committed(work, change, result, impact) {
  const { history } = work;
  const { name = result.name, made, gesture } = change;
  if (impact === "none" && !made && name === result.name) return work;
  const earlier = gesture === history.gesture ? history.present.impact : "none";
  const next = {
    ...result,
    name,
    gesture,
    since: result.moment.reached,
    made: made ? { ...result.made, ...made } : result.made,
    impact: IMPACTS.indexOf(earlier) > IMPACTS.indexOf(impact) ? earlier : impact,
    page: work.view.page,
  };
  const depth = Math.min(DEPTH, Math.ceil(HISTORY_BYTES / (result.scene?.world.length ?? 1)));
  // Redo ends here, and a long run that only it could bring back is kept.
  const longRuns = history.future.filter(
    (each) => each.impact === "jump" && each.moment.reached - each.since >= LONG_RUN,
  );
  const kept = longRuns.reduce((sum, run) => withVersion(sum, "lost steps", change.time, run), work);
  return { ...kept, history: commit(history, next, gesture, Math.max(depth, 10)) };
}

/** Keeps a snapshot beside the history, unless it is kept already. @param {Work} work @param {Version["reason"]} reason @param {number} when @returns {Work} */
function withVersion(work, reason, when, present = work.history.present) {
  const twin = work.versions.find(({ snapshot }) => isSame(snapshot, present));
  if (twin && reason !== "saved") return work;
  // Its time is also what tells a version from the others.
  const time = Math.max(when, (work.versions.at(-1)?.time ?? 0) + 1);
  const all = [
    ...work.versions.filter((other) => other !== twin),
    { reason, time, snapshot: present, view: work.view },
  ];
  const surplus = all.filter((version) => version.reason === "lost steps").slice(0, -MOST_RERUNNABLE);
  return { ...work, versions: all.filter((version) => !surplus.includes(version)) };
}

/** @param {Snapshot} a @param {Snapshot} b */
function isSame(a, b) {
  const sameMoment = a.moment.step === b.moment.step && a.moment.reached === b.moment.reached;
  return sameMoment && a.recipe === b.recipe && a.made === b.made && a.name === b.name;
}

/** The first frame of an opening. @param {Work} work @param {Wire.Frame} frame @param {Wire.Scene | null} scene */
export function opened(work, frame, scene) {
  const { present } = work.history;
  const moved = follow(work, frame, scene);
  // The page's own recipe is kept where the server only repeats it, as the undo history shares its edits.
  const known =
    typeof present.recipe !== "string" && frame.recipe?.edits.length === countOf(editsOf(present));
  const recipe = frame.recipe && !known ? revised(present.recipe, frame.recipe) : present.recipe;
  return { ...work, history: { ...moved.history, present: { ...moved.history.present, recipe } } };
}

/** A frame of a run that has at most moved along its timeline. @param {Work} work @param {Wire.Frame} frame @param {Wire.Scene | null} scene */
export function follow(work, frame, scene) {
  const present = { ...work.history.present, moment: momentOf(frame), scene };
  return { ...work, history: { ...work.history, present } };
}

/**
 * The frame that shows a change made. A run that the change cuts short is kept as a version.
 * @param {Work} work @param {ChangeRequest} change @param {Wire.Frame} frame @param {Wire.Scene | null} scene
 * @returns {{work: Work, cut: boolean}} `cut` says that steps beyond the present one were replaced.
 */
export function confirm(work, change, frame, scene) {
  const before = work.history.present;
  const recipe = frame.recipe ? revised(before.recipe, frame.recipe) : before.recipe;
  const after = { ...before, recipe, moment: momentOf(frame), scene };
  const { step, reached } = before.moment;
  if (!frame.recipe && frame.reached >= reached)
    return { work: committed(follow(work, frame, scene), change, after, "none"), cut: false };

  const type = change.command?.type;
  const restarted = type === "restart" || frame.step < step;
  const cut = type !== "recast" && !restarted && step < reached;
  // A recast replays the same timeline with other boards, and so loses nothing of it.
  const loss = type !== "recast" && (restarted || cut) ? lossOf(before, cut) : null;
  const kept = loss ? withVersion(work, loss, change.time) : work;
  return { work: committed(kept, change, after, restarted || type === "drive" ? "jump" : "edit"), cut };
}

/** What is lost, if it is worth keeping, when a run restarts or is cut at its step. @param {Snapshot} before @param {boolean} cut */
function lossOf(before, cut) {
  const edits = editsOf(before);
  if (upToStep(edits, before.moment.step) !== edits) return "lost edits";
  return cut || edits || before.moment.reached >= LONG_RUN ? "lost steps" : null;
}

/** Does a local request for an experiment that is not on the board, as soon as it can be done. @param {Work} work @param {Request} request */
export function amended(work, request) {
  return work.queue.length ? enqueue(work, request).work : touched(obey(work, request).work);
}

/** Without what is only of the moment, and so is not stored. @param {Work} work */
export function lasting({ history, queue, versions, view }) {
  return {
    history,
    queue: queue.filter(({ type }) => type !== "move").map(({ ticket, ...request }) => request),
    versions,
    view,
  };
}
