// A graph: states as discs, actions as dots between them, outcomes as arrows.
import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";
import { termColour } from "../board/colours.js";
import { drawAgent } from "../board/overlay.js";
import { cellNumber, number, signed } from "../ui/format.js";

/** @typedef {import("../state/world.js").Graph} Graph */
/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point & {slot: number, action?: string, outcomes?: [number, string, number][]}} Spot */

const DRAWN_STATES = 150;
/** @type {Map<string, Spot[]>} */
const layouts = new Map();

/** States first, by slot, then a spot for each action. @param {Graph} graph */
function arrange({ names, states }) {
  const shown = names.slice(0, DRAWN_STATES);
  const key = JSON.stringify(shown.map((name) => [name, states[name]]));
  const known = layouts.get(key);
  if (known) return known;
  const ring = (/** @type {number} */ turn, /** @type {number} */ radius) => ({
    x: -radius * Math.cos(turn),
    y: -radius * Math.sin(turn),
  });
  /** @type {Spot[]} */
  const spots = shown.map((_, slot) => ({
    slot,
    ...ring((2 * Math.PI * slot) / shown.length, 25 * shown.length),
  }));
  const links = [];
  for (const [slot, name] of shown.entries()) {
    for (const [action, outcomes] of Object.entries(states[name])) {
      const offset = ring(spots.length, 20);
      links.push({ source: slot, target: spots.length });
      for (const target of new Set(outcomes.map(([, to]) => shown.indexOf(to)))) {
        if (target >= 0 && target !== slot) links.push({ source: spots.length, target });
      }
      spots.push({ slot, action, outcomes, x: spots[slot].x + offset.x, y: spots[slot].y + offset.y });
    }
  }
  forceSimulation(spots)
    .force(
      "links",
      forceLink(links).distance((link) =>
        "action" in /** @type {Spot} */ (/** @type {unknown} */ (link.source)) ? 90 : 60,
      ),
    )
    .force("apart", forceManyBody().strength(-500))
    .force("room", forceCollide(30))
    .force("x", forceX().strength(0.03))
    .force("y", forceY().strength(0.09))
    .stop()
    .tick(spots.length > 300 ? 60 : 300);
  if (layouts.size > 40) layouts.clear();
  layouts.set(key, spots);
  return spots;
}

/** Where each state and action of a graph is on the screen. */
export class Web {
  /** @param {Graph} graph @param {number} width @param {number} height */
  constructor(graph, width, height) {
    const spots = arrange(graph);
    const [xs, ys] = [spots.map(({ x }) => x), spots.map(({ y }) => y)];
    const [left, right, top, bottom] = [
      Math.min(...xs) - 42,
      Math.max(...xs) + 42,
      Math.min(...ys) - 42,
      Math.max(...ys) + 42,
    ];
    const [sx, sy] = [width / (right - left), height / (bottom - top)];
    const unit = Math.min(sx, sy, 2.4);
    this.graph = graph;
    this.radius = 21 * unit;
    this.spots = spots.map((spot) => ({
      ...spot,
      x: width / 2 + (spot.x - (left + right) / 2) * Math.min(sx, 1.5 * unit),
      y: height / 2 + (spot.y - (top + bottom) / 2) * Math.min(sy, 1.5 * unit),
    }));
  }

  /** @param {number} x @param {number} y */
  slotAt(x, y) {
    return (
      this.spots.find((spot) => !spot.action && Math.hypot(spot.x - x, spot.y - y) < this.radius + 6)?.slot ??
      null
    );
  }
}

/**
 * A gently bent line that stops short of its ends. Returns its middle.
 * @param {import("../board/pens.js").Pen} pen @param {Point} a @param {Point} b @param {[number, number]} short
 * @param {number} bend @param {number} head @param {import("../board/pens.js").Paint} paint
 */
function link(pen, a, b, short, bend, head, paint) {
  const control = { x: (a.x + b.x) / 2 + (b.y - a.y) * bend, y: (a.y + b.y) / 2 - (b.x - a.x) * bend };
  const points = Array.from({ length: 61 }, (_, i) => {
    const [t, u] = [i / 60, 1 - i / 60];
    return {
      x: u * u * a.x + 2 * t * u * control.x + t * t * b.x,
      y: u * u * a.y + 2 * t * u * control.y + t * t * b.y,
    };
  }).filter(
    ({ x, y }) => Math.hypot(x - a.x, y - a.y) >= short[0] && Math.hypot(x - b.x, y - b.y) >= short[1],
  );
  if (points.length < 2) return control;
  pen.shapes([points.flatMap(({ x, y }) => [x, y])], paint);
  const [before, tip] = points.slice(-2);
  const angle = Math.atan2(tip.y - before.y, tip.x - before.x);
  const barbs = [-0.42, 0.42].flatMap((turn) => [
    tip.x - head * Math.cos(angle + turn),
    tip.y - head * Math.sin(angle + turn),
  ]);
  if (head) pen.shapes([[tip.x, tip.y, ...barbs]], { ...paint, fill: paint.stroke });
  return points[Math.floor(points.length / 2)];
}

/** @param {import("../board/pens.js").Pen} pen @param {import("../board/picture.js").Picture} picture @param {Web} web @param {number | null} [selected] */
export function drawGraph(
  pen,
  { theme, tables, scale, board, numbers, arrows, notices },
  { graph, spots, radius },
  selected = null,
) {
  const type = Math.min(14, Math.max(9, radius * 0.34));
  const worded = radius >= 15;
  /** @type {[string, Point, string][]} */
  const labels = [];
  for (const spot of spots) {
    if (!spot.action || !spot.outcomes) continue;
    const index = tables ? spot.slot * tables.actions.length + tables.actions.indexOf(spot.action) : 0;
    const choice = Object.keys(graph.states[graph.names[spot.slot]]).length > 1;
    const taken = arrows && choice && tables ? tables.policy[index] / 255 : 0;
    const stroke = taken ? (tables?.mistakes?.[index] ? theme.bad : theme.ink) : theme.soft;
    const width = Math.min(1.2, radius / 12) * (1 + 2 * taken);
    link(pen, spots[spot.slot], spot, [radius, 0], 0, 0, { stroke, width });
    for (const [p, name, reward] of spot.outcomes) {
      const slot = graph.names.indexOf(name);
      if (!p || slot >= DRAWN_STATES) continue;
      const middle = link(
        pen,
        spot,
        spots[slot],
        [0, radius + 3],
        slot === spot.slot ? 0.7 : 0.1,
        radius * 0.22,
        { stroke, width },
      );
      const text = [p < 1 ? number(p) : "", reward ? `r ${signed(reward)}` : ""].filter(Boolean).join(" · ");
      if (text) labels.push([text, middle, theme.soft]);
    }
    const q = tables?.q && numbers ? ` ${number(tables.q[index])}` : "";
    pen.disc(spot.x, spot.y, radius * 0.13, { fill: stroke });
    if (choice || q) labels.push([(choice ? spot.action : "") + q, spot, theme.ink]);
  }
  for (const [text, { x, y }, fill] of worded ? labels : []) {
    const width = type * (0.6 + 0.56 * text.length);
    const action = fill === theme.ink;
    pen.box(x - width / 2, y - type * 0.8, width, type * 1.6, type * 0.8, {
      fill: action ? theme.card : theme.page,
      stroke: action ? theme.soft : undefined,
    });
    pen.text(text, x, y, { size: type * (action ? 1 : 0.92), fill, weight: action ? 600 : 500 });
  }
  for (const { slot, x, y, action } of spots) {
    if (action) break;
    const name = graph.names[slot];
    const value = tables?.shown[slot] ?? Number.NaN;
    const known = scale && !Number.isNaN(value);
    const ends = !Object.keys(graph.states[name]).length;
    const mark = board?.explanation.marks.find((candidate) => candidate.slot === slot);
    const troubled = notices?.some((notice) => notice.slots.includes(slot));
    const edge = mark
      ? { stroke: termColour(theme, mark.colour), width: 4 }
      : { stroke: troubled ? theme.bad : theme.soft, width: 1.2, dash: troubled ? [4, 4] : undefined };
    const fill = ends ? theme.goal : known ? scale.shades[scale.shade(value)] : theme.floor;
    pen.box(x - radius, y - radius, 2 * radius, 2 * radius, ends ? radius * 0.3 : radius, { fill, ...edge });
    if (slot === selected) pen.disc(x, y, radius + 6, { stroke: theme.ink, width: 2, dash: [5, 5] });
    const valued = known && numbers;
    const short = name.length > 14 ? `${name.slice(0, 13)}…` : name;
    const ink = ends ? theme.onGoal : theme.ink;
    if (worded)
      pen.text(short, x, valued ? y - radius * 0.3 : y, {
        size: Math.min(radius * 0.36, (radius * 3) / short.length),
        fill: ink,
        weight: 500,
      });
    if (worded && valued)
      pen.text(cellNumber(value, Math.max(-scale.low, scale.high)), x, y + radius * 0.24, {
        size: radius * 0.46,
        fill: ink,
        weight: 700,
      });
    if (board?.walker?.slot === slot)
      drawAgent(pen, x + radius * 0.75, y - radius * 0.75, radius * 0.3, theme);
  }
  if (graph.names.length > DRAWN_STATES) {
    pen.text(`The first ${DRAWN_STATES} of ${graph.names.length} states`, 8, 12, {
      size: 13,
      fill: theme.soft,
      align: "left",
    });
  }
}
