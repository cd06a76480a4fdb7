// A graph: states as discs, actions as pills, outcomes as arrows. A small drawing drops its words.

import { cellNumber, compact } from "../../lib/format.js";
import { badgesOf, drawPill, firstFit } from "../badges.js";
import { mix, termColour } from "../colours.js";
import { inkOf } from "../ink.js";
import { drawAgent } from "../overlay.js";
import { isBadged, shortened, TYPE, widthOf } from "./layout.js";
import { apart, RADIUS, toward } from "./routing.js";

export { Web } from "./web.js";

/** @typedef {import("../../ui/pens.js").Pen} Pen */
/** @typedef {import("../picture.js").Picture} Picture */
/** @typedef {import("./layout.js").Diagram["links"][number]} Link */
/** @typedef {import("./placing.js").Point} Point */

const TANGLE = 40; // arrows
const LEGIBLE = 0.66;
const WORDED = 0.38; // the least scale at which words can be read
// Spots for a badge, in radii from a state's middle, the nearest first.
const BESIDE = [
  [0, -1.35],
  [0, 1.6],
  [1, -1.35],
  [-1, -1.35],
  [1, 1.6],
  [-1, 1.6],
  [2.6, 0],
  [-2.6, 0],
  [0, -1.9],
  [0, 2.15],
];

/** @param {Pen} pen @param {Picture} picture @param {import("./web.js").Web} web */
export function drawGraph(pen, picture, web) {
  drawDiagram(pen, picture, web);
  drawBadges(pen, picture, web);
}

/** A few states stay readable however much room their arrows take. @param {Picture} picture @param {import("./web.js").Web} web */
const stateScale = ({ numbers }, { diagram, scale }) =>
  diagram.states.length <= 30 && numbers ? Math.max(scale, LEGIBLE) : scale;

/** Each goes beside its state, where it covers no words. @param {Pen} pen @param {Picture} picture @param {import("./web.js").Web} web */
function drawBadges(pen, picture, web) {
  const { states } = web.diagram;
  const scale = stateScale(picture, web);
  const badges = badgesOf(picture).filter(({ mark }) => mark.slot < states.length);
  if (!badges.length || scale < WORDED) return;
  // A badge may lie across an arrow, as the labels do.
  const taken = inkOf((ruler) => drawDiagram({ ...ruler, shapes() {} }, picture, web), Infinity);
  const bounds = { left: 0, top: 0, right: web.width, bottom: web.height };
  for (const { mark, wordings } of badges) {
    const { x, y } = web.onScreen(states[mark.slot]);
    const spots = BESIDE.map(([dx, dy]) => ({ x: x + dx * RADIUS * scale, y: y + dy * RADIUS * scale }));
    const placed = firstFit(wordings, [12 * scale], spots, bounds, taken);
    if (!placed) continue;
    taken.push(placed.area);
    drawPill(pen, placed.text, placed.x, placed.y, placed.type, mark.colour, picture.theme);
  }
}

/** @param {Pen} pen @param {Picture} picture @param {import("./web.js").Web} web */
function drawDiagram(pen, picture, web) {
  const { states, links, omitted } = web.diagram;
  const own = scaled(pen, web.onScreen({ x: 0, y: 0 }), web.scale);
  // In a tangle, only the policy's arrows and those of the state being updated stand out and have words.
  const { board } = picture;
  const current = board?.explanation.marks[0]?.slot ?? board?.walker?.slot;
  const tangled = board && links.length > Math.max(TANGLE, 4 * states.length);
  const styled = links.map((link) => {
    const style = styleOf(link, picture);
    const faint = tangled && !style.chance && link.from !== current;
    return { link, faint, style: faint ? { ...style, stroke: picture.theme.line, width: 1.2 } : style };
  });
  styled.sort((a, b) => a.style.width - b.style.width);
  for (const { link, style } of styled) drawLine(own, link, style);
  for (const { link, style, faint } of styled)
    if (!faint && (link.named || web.scale >= WORDED)) drawLabel(own, picture, link, style);
  const scale = stateScale(picture, web);
  for (const [slot, point] of states.entries()) {
    drawState(scaled(pen, web.onScreen(point), scale), picture, web.graph, slot, { x: 0, y: 0 });
  }
  if (omitted) pen.text(omitted, 8, 12, { size: 13, fill: picture.theme.soft, align: "left" });
}

/** A pen that takes the diagram's units. @param {Pen} pen @param {Point} origin @param {number} scale @returns {Pen} */
function scaled(pen, origin, scale) {
  const [X, Y] = [origin.x, origin.y].map((at) => (/** @type {number} */ x) => at + x * scale);
  const thinned = (/** @type {import("../../ui/pens.js").Paint} */ paint) => ({
    ...paint,
    width: Math.max(0.7, (paint.width ?? 1) * scale),
  });
  return {
    ...pen,
    box: (x, y, w, h, radius, paint) =>
      pen.box(X(x), Y(y), w * scale, h * scale, radius * scale, thinned(paint)),
    disc: (x, y, radius, paint) => pen.disc(X(x), Y(y), radius * scale, thinned(paint)),
    shapes: (lines, paint) =>
      pen.shapes(
        lines.map((line) => line.map((part, i) => (i % 2 ? Y : X)(part))),
        thinned(paint),
      ),
    text: (text, x, y, type) =>
      scale >= WORDED && pen.text(text, X(x), Y(y), { ...type, size: type.size * scale }),
  };
}

/** The policy's actions are bold, and the moves of the last update wear its colours. @param {Link} link @param {Picture} picture */
function styleOf({ from, to, action, choice, kind }, { tables, theme, arrows, board }) {
  const column = tables?.actions.indexOf(action) ?? -1;
  const index = tables && column >= 0 ? from * tables.actions.length + column : -1;
  const chance = arrows && choice ? (tables?.policy[index] ?? 0) / 255 : 0;
  const wrong = chance > 0 && Boolean(tables?.mistakes?.[index]);
  const { marks = [], action: updated = null } = board?.explanation ?? {};
  const leaves =
    kind !== "start" &&
    (updated ?? action) === action &&
    marks.some((mark) => mark.colour === "old" && mark.slot === from);
  const mark = leaves && marks.find(({ colour, slot }) => colour.startsWith("next") && to.includes(slot));
  const plain = mix(theme.soft, theme.page, 0.2);
  const stroke = mark
    ? termColour(theme, mark.colour)
    : wrong
      ? theme.bad
      : mix(plain, theme.ink, Math.sqrt(chance));
  return { stroke, width: Math.max(mark ? 2.4 : 0, 1.3 + 1.9 * chance), chance, wrong, index };
}

/** @param {Pen} pen @param {Link} link @param {ReturnType<typeof styleOf>} style */
function drawLine(pen, { kind, line, box }, { stroke, width }) {
  const flat = (/** @type {Point[]} */ points) => [points.flatMap(({ x, y }) => [x, y])];
  const points = kind === "start" ? line.toReversed() : line;
  const tip = points.at(-1);
  if (!tip) return;
  if (kind === "stem") return pen.shapes(flat([...points, box]), { stroke, width });
  const size = 8 + 1.5 * width;
  const shaft = points.filter((point, i) => i < points.length - 3 || apart(point, tip) >= size * 0.7);
  const neck = shaft.at(-1) ?? tip;
  const back = Math.atan2(neck.y - tip.y, neck.x - tip.x);
  pen.shapes(flat([...shaft, toward(tip, back, size * 0.6)]), { stroke, width });
  const head = [
    tip,
    toward(tip, back - 0.4, size),
    toward(tip, back, size * 0.76),
    toward(tip, back + 0.4, size),
  ];
  pen.shapes(flat(head), { fill: stroke, stroke });
}

/** @param {Pen} pen @param {Picture} picture @param {Link} link @param {ReturnType<typeof styleOf>} style */
function drawLabel(pen, { theme, tables, scale, numbers }, link, style) {
  const { box, words, reward, named } = link;
  const { x, y, width } = box;
  if (!width) return;
  const q = named && scale ? (tables?.q?.[style.index] ?? Number.NaN) : Number.NaN;
  const heated = scale && !Number.isNaN(q);
  const valued = heated && numbers;
  const height = valued ? box.height : named ? 27 : box.height;
  const paint = named
    ? {
        fill: heated ? scale.shades[scale.shade(q)] : theme.card,
        stroke: style.stroke,
        width: style.width * 0.8,
        dash: style.wrong ? [5, 5] : undefined,
      }
    : { fill: theme.page };
  pen.box(x - width / 2, y - height / 2, width, height, 13.5, paint);
  const half = width / 2 - (named ? 12 : 6);
  const row = valued ? y - 8 : y;
  const both = words && reward;
  const type = {
    size: TYPE,
    fill: named ? theme.ink : theme.soft,
    weight: style.chance && named ? 650 : 520,
  };
  if (words) pen.text(words, both ? x - half : x, row, { ...type, align: both ? "left" : "center" });
  const paid = { size: TYPE, fill: heated ? theme.ink : theme.terms.reward, weight: 650 };
  const room = widthOf(reward);
  const at = both ? x + half - room / 2 : x;
  const badge = { fill: mix(theme.card, theme.terms.reward, 0.12), stroke: theme.terms.reward };
  if (isBadged(link)) pen.box(at - room / 2 - 6, row - 9, room + 12, 18, 9, badge);
  if (reward) pen.text(reward, at, row, paid);
  if (valued) pen.text(`Q ${written(q, scale)}`, x, y + 9, { size: 12.5, fill: theme.ink, weight: 700 });
}

/** @param {number} value @param {import("../colours.js").Scale} scale */
function written(value, { kind, low, high }) {
  const whole = kind === "amount" && high > 1 && Number.isInteger(value);
  return whole ? compact(value) : cellNumber(value, Math.max(-low, high));
}

/** @param {Pen} pen @param {Picture} picture @param {import("../../experiment/world.js").Graph} graph @param {number} slot @param {Point} point */
function drawState(pen, picture, graph, slot, point) {
  const { theme, tables, scale, numbers, board, notices } = picture;
  const { x, y } = point;
  const name = shortened(graph.names[slot], 13);
  const value = tables?.shown[slot] ?? Number.NaN;
  const known = scale && !Number.isNaN(value);
  const ends = !Object.keys(graph.states[graph.names[slot]] ?? {}).length;
  const fill = known ? scale.shades[scale.shade(value)] : ends ? theme.pit : theme.floor;
  const dash = tables?.guessed?.[slot] ? [2, 5] : undefined;
  pen.disc(x, y, RADIUS, { fill, stroke: theme.soft, width: 1.3, dash });
  if (ends) pen.disc(x, y, RADIUS - 4, { stroke: theme.soft, width: 1.3 });

  const valued = known && numbers && scale.kind !== "category";
  const size = Math.min(valued ? 14 : 17, (TYPE * RADIUS * (ends ? 1.5 : 1.66)) / widthOf(name));
  pen.text(name, x, valued ? y - 10 : y, { size, fill: theme.ink, weight: valued ? 500 : 600 });
  if (valued) pen.text(written(value, scale), x, y + 10, { size: 18, fill: theme.ink, weight: 680 });

  const marks = board?.explanation.marks.filter((mark) => mark.slot === slot).slice(0, 2) ?? [];
  for (const [i, { colour }] of marks.entries()) {
    const dash = board?.explanation.imagined ? [7, 7] : undefined;
    pen.disc(x, y, RADIUS - 3.5 * i, { stroke: termColour(theme, colour), width: 3.5, dash });
  }
  /** @param {number} eighths Of a turn. @param {string} text @param {string} fill @param {boolean} maths */
  function badge(eighths, text, fill, maths) {
    const at = toward(point, (eighths * Math.PI) / 4, RADIUS + 2);
    pen.disc(at.x, at.y, 10, { fill, stroke: theme.page, width: 1.5 });
    pen.text(text, at.x, at.y - (maths ? 1 : 0), {
      size: text.length > 2 ? 10 : 15,
      fill: theme.card,
      maths,
    });
  }
  for (const [i, { colour, label }] of marks.entries())
    if (label) badge(3 - i, label, termColour(theme, colour), true);
  if (notices?.some(({ slots }) => slots.includes(slot))) badge(1, "!", theme.bad, false);
  const corner = toward(point, -Math.PI / 4, RADIUS + 2);
  const walker = board?.walker;
  if (walker?.slot === slot) drawAgent(pen, corner.x, corner.y, 11, theme);
  else if (walker?.next_slot === slot)
    pen.disc(corner.x, corner.y, 10, { stroke: theme.ink, width: 1.5, dash: [3, 4] });
}
