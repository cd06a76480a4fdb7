// While a question is open, a room gets no more of a frame than the projector shows.
import { badgesOf } from "../../board/badges.js";
import { picturesOf } from "../../board/picture.js";
import { world } from "../../experiment/world.js";
import { floats } from "../../lib/binary.js";
import { theme } from "../../lib/theme.js";

const SHADES = 32; // to which a number is rounded when only its colour is on show
const NONE = new Uint8Array();

/** @typedef {import("../../board/colours.js").Scale} Scale */

/**
 * @param {Wire.Frame} frame @param {Wire.View} view
 * @param {Lessons.Shot["panel"] | null} panel The scene's one card, or null if the presenter has them all.
 * @returns {Wire.Frame}
 */
export function asShown(frame, view, panel) {
  const shows = (/** @type {typeof panel} */ name) => (panel ?? name) === name;
  const drawn = view.page === "board" || (view.page === "fog" && view.fog.tab === "state");
  const pictures = drawn ? picturesOf(world.value, frame, view, theme.value) : [];
  const scale = pictures[0]?.scale;
  const { exact, fog } = frame;
  return {
    ...frame,
    checksum: "",
    fog: fog?.walk && panel ? { ...fog, walk: { ...fog.walk, plan: null } } : fog,
    exact: exact && {
      tables: tablesAsShown(exact.tables, view, scale),
      start_value: Number.NaN,
      optimal_value: Number.NaN,
      inspection: shows("inspector") ? exact.inspection : null,
      notices: [],
    },
    boards: frame.boards.map((board, index) => ({
      ...board,
      tables: tablesAsShown(board.tables, view, exact ? undefined : scale),
      explanation: shows("update") ? board.explanation : marksOf(board.explanation, pictures[index]),
      exhibits: shows("update") ? board.exhibits : [],
      walker: board.walker && { ...board.walker, strip: shows("episode") ? board.walker.strip : null },
      curve: shows("chart") ? board.curve : { x: NONE, y: NONE, goal: null, sampling: null },
      inspection: shows("inspector") && !exact ? board.inspection : null,
      notices: [],
    })),
  };
}

/** @param {Wire.Tables} tables @param {Wire.View} view @param {Scale} [scale] None if the tables are not drawn. @returns {Wire.Tables} */
function tablesAsShown(tables, { numbers, arrows }, scale) {
  const { values, heat, q, policy, mistakes } = tables;
  /** @param {Uint8Array} bytes */
  const shown = (bytes) =>
    !scale ? blank(bytes) : numbers ? bytes : changed(bytes, (x) => coarse(x, scale));
  return {
    ...tables,
    values: heat ? blank(values) : shown(values),
    heat: heat && shown(heat),
    q: q && shown(q),
    policy: scale && arrows ? policy : new Uint8Array(policy.length),
    mistakes: scale && arrows ? mistakes : null,
  };
}

/** @param {Uint8Array} bytes @param {(value: number) => number} change */
const changed = (bytes, change) => new Uint8Array(floats(bytes).map(change).buffer);
/** @param {Uint8Array} bytes */
const blank = (bytes) => changed(bytes, () => Number.NaN);

/** Rounds outward, so that the numbers still call for the same legend. @param {number} value @param {Scale} scale */
function coarse(value, { low, high, kind }) {
  if (kind === "category" || !Number.isFinite(value)) return value;
  const reach = Math.max(-low, high);
  const power = kind === "amount" ? 2 : 1;
  const size = reach * (Math.ceil(SHADES * (Math.abs(value) / reach) ** (1 / power)) / SHADES) ** power;
  return Math.max(low, Math.min(Math.sign(value) * size, high));
}

/** What the board itself draws of an update. @param {Wire.Explanation} explanation @param {import("../../board/picture.js").Picture} [picture] @returns {Wire.Explanation} */
function marksOf({ marks, action, moment, imagined, numbers }, picture) {
  const working = { before: null, target: null, after: null, choice: null, backup: null, rule: [], sums: [] };
  const reward = numbers.filter(({ colour }) => colour === "reward").slice(0, 1);
  const badged = picture ? badgesOf(picture).map(({ mark }) => mark) : [];
  const drawn = marks.map((mark) => (badged.includes(mark) ? mark : { ...mark, value: null, action: null }));
  return {
    ...working,
    state: null,
    heading: "",
    text: "",
    marks: drawn,
    action,
    moment,
    imagined,
    numbers: reward,
  };
}
