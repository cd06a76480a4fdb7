// The versions of an experiment: moments that the user saved, and runs that a change would otherwise lose.
import { upToStep } from "./edits.js";
import { editsOf } from "./snapshot.js";

/** @typedef {import("./snapshot.js").Snapshot} Snapshot */
/** @typedef {import("./work.js").Work} Work */
/** @typedef {import("./work.js").Version} Version */

const LONG_RUN = 100; // steps that are worth keeping through a restart
const MOST_RERUNNABLE = 10;

/** Keeps a snapshot beside the history, unless it is kept already. @param {Work} work @param {Version["reason"]} reason @param {number} when @returns {Work} */
export function withVersion(work, reason, when, present = work.history.present) {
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
export function isSame(a, b) {
  const sameMoment = a.moment.step === b.moment.step && a.moment.reached === b.moment.reached;
  return sameMoment && a.recipe === b.recipe && a.made === b.made && a.name === b.name && a.typed === b.typed;
}

/** What is lost, if it is worth keeping, when a run restarts or is cut at its step. @param {Snapshot} before @param {boolean} cut */
export function lossOf(before, cut) {
  const edits = editsOf(before);
  if (upToStep(edits, before.moment.step) !== edits) return "lost edits";
  return cut || edits || before.moment.reached >= LONG_RUN ? "lost steps" : null;
}

/** A new change ends Redo, so the long runs that only Redo could bring back are kept. @param {Work} work @param {number} when */
export function withRunsOfRedo(work, when) {
  const long = work.history.future.filter(
    ({ impact, moment, since }) => impact === "jump" && moment.reached - since >= LONG_RUN,
  );
  return long.reduce((kept, run) => withVersion(kept, "lost steps", when, run), work);
}
