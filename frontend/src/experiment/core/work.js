// One experiment as the page owns it: its undo history, its kept versions, and what the user has asked for
// that has not happened yet. All of it is plain data that never changes in place, so storing it is cheap.
import { countOf } from "./edits.js";
import { beginHistory, commit, DEPTH, redo, undo } from "./history.js";
import { editsOf, firstSnapshot, momentOf, revised } from "./snapshot.js";
import { lossOf, withRunsOfRedo, withVersion } from "./versions.js";
import { completeView } from "./view.js";

/** @typedef {import("./snapshot.js").Snapshot} Snapshot */
/** @typedef {import("./history.js").History<Snapshot>} History */

/**
 * @typedef {object} Work
 * @property {string} id
 * @property {"borrowed" | "adopted" | "copy" | "own"} standing A lesson's scene is borrowed, and adopted when the user
 *   takes it over; neither is stored. A preset or an entry of the library opens as a copy, which only keeps the tab's
 *   place. An adopted one or a copy becomes the user's own, and is listed, once it is changed or run.
 * @property {string[]} sources They name the links and files that it still equals.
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
 * @property {string | null} [typed]
 * @property {Version} [version] To go back to.
 *
 * @typedef {({type: "change"} & Change) | {type: "move", command: Ask.Command, automatic?: boolean} | {type: "undo" | "redo", of?: string} | {type: "save"} | {type: "forget" | "recall", version: Version}} Wish
 * @typedef {Wish & {gesture: string, time: number, ticket?: number}} Request Its ticket is settled with the outcome.
 * @typedef {Request & {type: "change"}} ChangeRequest
 */

const HISTORY_BYTES = 20e6; // of worlds, which shortens the history of a huge one
const MOST_SOURCES = 20;
const IMPACTS = ["none", "edit", "jump"];

/**
 * @param {Pick<Work, "id" | "standing"> & Partial<Pick<Work, "sources">>} identity
 * @param {string} document An experiment. The server has yet to say whether it is sound.
 * @param {Wire.View} defaults
 * @param {Wire.Scene | null} [scene] To show meanwhile, if it is known to be sound.
 * @returns {Work}
 */
export function newWork(identity, document, defaults, scene = null) {
  const fields = Object(JSON.parse(document));
  const view = completeView(fields.view, defaults);
  const history = beginHistory({ ...firstSnapshot(document, view), moment: momentOf(fields), scene });
  return { sources: [], ...identity, history, queue: [], versions: [], view };
}

/** Changing or running an experiment makes it the user's own. @param {Work} work @returns {Work} */
export function touched(work) {
  return work.standing === "borrowed" ? work : { ...work, standing: "own", sources: [] };
}

/** @param {Work} work @param {string} source @returns {Work} */
export function withSource(work, source) {
  return { ...work, sources: [...new Set([...work.sources, source])].slice(-MOST_SOURCES) };
}

/** Whether the page can do it without the server. @param {Request} request */
export const isLocal = (request) => !("command" in request);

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
function travelled(work, history, crossed) {
  const { impact, page } = crossed;
  const left = work.history.present;
  let { present } = history;
  if (impact === "none")
    present = { ...present, recipe: left.recipe, moment: left.moment, scene: left.scene };
  if (impact === "edit") {
    const { moment } = present;
    const place = left.moment.step > moment.step ? momentOf({ step: left.moment.step }) : moment;
    // Undo keeps the whole timeline. Redo cuts it again, where the edit did.
    const reached = Math.max(place.reached, moment.reached, crossed === left ? left.moment.reached : 0);
    present = { ...present, moment: { ...place, reached } };
  }
  const view = page === work.view.page ? work.view : { ...work.view, page };
  return { work: { ...work, history: { ...history, present }, view }, impact };
}

/** @param {Work} work @param {ChangeRequest} change @param {Snapshot} result @param {Snapshot["impact"]} impact @returns {Work} */
function committed(work, change, result, impact) {
  const { history } = work;
  const { name = result.name, typed = result.typed, made, gesture } = change;
  if (impact === "none" && !made && name === result.name && typed === result.typed) return work;
  const earlier = gesture === history.gesture ? history.present.impact : "none";
  const next = {
    ...result,
    name,
    typed,
    gesture,
    since: result.moment.reached,
    made: made ? { ...result.made, ...made } : result.made,
    impact: IMPACTS.indexOf(earlier) > IMPACTS.indexOf(impact) ? earlier : impact,
    page: work.view.page,
  };
  const depth = Math.min(DEPTH, Math.ceil(HISTORY_BYTES / (result.scene?.world.length ?? 1)));
  const kept = withRunsOfRedo(work, change.time);
  return { ...kept, history: commit(history, next, gesture, Math.max(depth, 10)) };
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

/** Without what is only of the moment, and so is not stored. @param {Work} work */
export function lasting({ history, queue, versions, view }) {
  return {
    history,
    queue: queue.filter(({ type }) => type !== "move").map(({ ticket, ...request }) => request),
    versions,
    view,
  };
}
