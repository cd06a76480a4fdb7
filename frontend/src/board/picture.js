// All that one board shows, gathered from a frame. Drawing functions take this and hold no state.

import { floats } from "../lib/binary.js";
import { noiseIn, scaleFor } from "./colours.js";

const READABLE_SPEED = 5; // steps a second

/**
 * @typedef {object} Tables
 * @property {string[]} actions
 * @property {Float32Array} shown The numbers of the heat map: values, or another layer.
 * @property {boolean} [ofValues] Whether the states show their values or action values, and not a layer.
 * @property {Float32Array | null} q
 * @property {Uint8Array} policy
 * @property {Uint8Array | null} mistakes
 * @property {Uint8Array | null} guessed
 *
 * @typedef {object} Picture
 * @property {import("../experiment/world.js").World} world
 * @property {import("../lib/theme.js").Theme} theme
 * @property {Tables} [tables]
 * @property {import("./colours.js").Scale} [scale]
 * @property {string} [legend]
 * @property {boolean} [numbers]
 * @property {boolean} [arrows]
 * @property {boolean} [racing] Whether updates follow each other too fast to be read.
 * @property {Wire.Board} [board] Whose agent and last update are shown.
 * @property {Wire.Notice[]} [notices]
 */

/**
 * One picture for each board, all on one colour scale.
 * @param {import("../experiment/world.js").World} world
 * @param {Wire.Frame | null} frame
 * @param {Wire.View} view
 * @param {import("../lib/theme.js").Theme} theme
 * @returns {Picture[]}
 */
export function picturesOf(world, frame, view, theme) {
  const sources = frame?.exact ? [frame.exact] : (frame?.boards ?? []);
  const slots = world.kind === "maze" ? world.cells.length + 1 : world.names.length;
  // A resize shows at once, before there are numbers for it.
  if (sources[0]?.tables.values.length !== 4 * slots)
    return (sources.length ? sources : [0]).map(() => ({ world, theme }));

  const layer = frame?.exact
    ? undefined
    : frame?.boards.flatMap((board) => board.layers).find(({ name }) => name === view.heat);
  const tables = sources.map(({ tables: { values, heat, q, ...rest } }) => ({
    ...rest,
    shown: layer && !heat ? new Float32Array(slots).fill(Number.NaN) : floats(heat ?? values),
    ofValues: !layer,
    q: q && (!layer || layer.name === "error") ? floats(q) : null,
  }));
  const scale = scaleFor(
    tables.flatMap(({ shown, q }) => (q ? [shown, q] : [shown])),
    layer?.kind ?? "signed",
    theme,
    layer?.kind === "signed" ? noiseIn(sources.map(({ tables }) => floats(tables.values))) : 0,
  );
  return sources.map((source, index) => ({
    world,
    theme,
    tables: tables[index],
    scale,
    legend: layer?.title ?? (tables[index].q ? "Action value" : "Value"),
    numbers: view.numbers,
    arrows: view.arrows,
    racing: frame?.playing && (frame.hurrying || !view.speed || view.speed > READABLE_SPEED),
    board: frame?.exact ? undefined : frame?.boards[index],
    notices: source.notices,
  }));
}

/**
 * A plain heat map of `tables[index]`, on a scale that suits all of `tables`.
 * @param {Picture} picture @param {Float32Array[]} tables @param {number} index
 * @param {Partial<Tables>} [arrows] The actions and the policy, to draw those too.
 * @returns {Picture}
 */
export function withValues(picture, tables, index, arrows) {
  const bare = { actions: [], policy: new Uint8Array(), q: null, mistakes: null, guessed: null };
  return {
    ...picture,
    tables: { ...bare, shown: tables[index], ...arrows },
    scale: scaleFor(tables, "signed", picture.theme),
    arrows: Boolean(arrows),
  };
}
