// Where frames come from. The board and the panels show a run, a watched script and a followed room alike.

/**
 * @typedef {object} Source
 * @property {import("@preact/signals").ReadonlySignal<Shown>} shown
 * @property {(changes: Partial<Wire.View>) => void} look
 * @property {(wish: import("./core/work.js").Wish) => Promise<string | boolean>} ask Resolves to whether it was
 *   done, or to the text of an export. The source itself tells the user of a refusal.
 *
 * @typedef {object} Shown
 * @property {string} id Differs from one experiment to the next.
 * @property {Wire.Frame | null} frame
 * @property {import("./core/history.js").History<import("./core/snapshot.js").Snapshot> | null} history Its present
 *   has the world and the methods, with the changes that are still on their way.
 * @property {Wire.View} view
 * @property {boolean} waiting Something that was asked for is not shown yet.
 * @property {boolean} unsent A change has not reached the run yet.
 * @property {boolean} leaving Another experiment is being opened.
 * @property {Wire.Busy | null} busy
 * @property {string | null} outage Null while there is a connection. Otherwise the server's reason, or "".
 */

/** @param {Wire.View} view @returns {Shown} */
export function nothingShown(view) {
  return {
    id: "",
    frame: null,
    history: null,
    view,
    waiting: true,
    unsent: false,
    leaving: false,
    busy: null,
    outage: null,
  };
}
