// Joining the queue of an experiment: what the user has asked for, and what has not happened yet.
import { foresee, obey, touched } from "./work.js";

/** @typedef {import("./work.js").Work} Work */
/** @typedef {import("./work.js").Request} Request */
/** @typedef {import("./work.js").ChangeRequest} ChangeRequest */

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
    const undoable = past.length ? present : undefined;
    const target = request.type === "undo" ? undoable : future.at(-1);
    if (!target) return { work, overtaken: request };
    return { work: touched({ ...work, queue: [...queue, { ...request, of: target.gesture }] }) };
  }
  // Saving keeps the experiment, and changes nothing in it.
  if (request.type === "save")
    return { work: { ...touched({ ...work, queue: [...queue, request] }), sources: work.sources } };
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

/** Does a local request for an experiment that is not on the board, as soon as it can be done. @param {Work} work @param {Request} request */
export function amended(work, request) {
  return work.queue.length ? enqueue(work, request).work : touched(obey(work, request).work);
}
