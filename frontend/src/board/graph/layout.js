// A graph as a diagram: its states, arrows and labels, in units of its own.

import { number, signed } from "../../lib/format.js";
import { placeStates } from "./placing.js";
import { arcs, Ink, loops, RADIUS, stems } from "./routing.js";

/** @typedef {import("../../experiment/world.js").Graph} Graph */
/** @typedef {import("./placing.js").Point} Point */
/** @typedef {import("./routing.js").Route} Route */
/**
 * An action with one outcome is one arrow. One with several is a stem, and an arrow from it for each.
 * Where a state has no choice, its arrows leave the state itself.
 * @typedef {object} Link
 * @property {"arrow" | "stem" | "start"} kind
 * @property {number} from
 * @property {number[]} to
 * @property {string} action
 * @property {boolean} choice Its state has other actions.
 * @property {boolean} named Its label is the action's name.
 * @property {string} words
 * @property {string} reward
 * @property {Link} [stem]
 *
 * @typedef {{left: number, top: number, width: number, height: number}} Bounds
 * @typedef {{states: Point[], links: (Link & Route)[], bounds: Bounds, omitted: string}} Diagram
 */

export const MOST_STATES = 200;
const MOST_LINKS = 800;
const CROWD = 12; // outcomes of one state, beyond which those that lead to the same place share an arrow
export const TYPE = 14;

const ruler = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));

/** @param {string} text @param {number} [size] */
export function widthOf(text, size = TYPE) {
  ruler.font = `600 ${size}px Inter, system-ui, sans-serif`;
  return ruler.measureText(text).width;
}

/** @param {string} text @param {number} most */
export const shortened = (text, most) =>
  [...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text;

/** @typedef {{p: number, to: string, reward: string}} Outcome */

/** @param {number} reward */
const paid = (reward) => (reward ? signed(reward) : "");

/** @param {[number, string, number][]} outcomes */
function byDestination(outcomes) {
  const groups = new Map(outcomes.map(([, to]) => [to, /** @type {typeof outcomes} */ ([])]));
  for (const outcome of outcomes) groups.get(outcome[1])?.push(outcome);
  return [...groups.values()];
}

/** The outcomes that lead to one state, as one. @param {[number, string, number][]} outcomes @returns {Outcome} */
function bundled(outcomes) {
  const [[first, to, reward]] = outcomes;
  const p = outcomes.reduce((sum, [chance]) => sum + chance, 0);
  const mean = outcomes.reduce((sum, [chance, , each]) => sum + (chance * each) / p, 0);
  const written = signed(Number(mean.toFixed(10)));
  if (outcomes.every((outcome) => outcome[2] === reward)) return { p, to, reward: paid(reward) };
  const tossed = outcomes.length === 2 && first === outcomes[1][0];
  return { p, to, reward: tossed ? `${written} ± ${number(Math.abs(reward - mean))}` : `mean ${written}` };
}

/** @param {Graph} graph @returns {Link[]} */
function linksOf({ names, states, fields }) {
  const slots = new Map(names.map((name, slot) => [name, slot]));
  const moves = names.slice(0, MOST_STATES).flatMap((name, from) => {
    const actions = Object.entries(states[name] ?? {});
    const crowded = actions.flatMap(([, listed]) => listed).length > CROWD;
    return actions.flatMap(([action, listed]) => {
      const possible = listed.filter(([p]) => p > 0);
      const outcomes = (crowded ? byDestination(possible) : possible.map((outcome) => [outcome])).map(
        bundled,
      );
      const choice = actions.length > 1;
      const common = { from, action, choice, named: false };
      /** @type {Link[]} */
      const arrows = outcomes.map(({ p, to, reward }) => ({
        ...common,
        kind: "arrow",
        to: [slots.get(to) ?? from],
        words: p < 1 - 1e-9 ? number(p) : "",
        reward,
      }));
      if (!choice) return arrows;
      const title = { named: true, words: shortened(action, 14) };
      if (arrows.length === 1) return [{ ...arrows[0], ...title }];
      const reward = arrows.every((arrow) => arrow.reward === arrows[0].reward) ? arrows[0].reward : "";
      const to = arrows.map((arrow) => arrow.to[0]).filter((slot) => slot < MOST_STATES);
      /** @type {Link} */
      const stem = { ...common, ...title, kind: "stem", to, reward };
      return [stem, ...arrows.map((arrow) => ({ ...arrow, stem, reward: reward ? "" : arrow.reward }))];
    });
  });
  const starts = typeof fields.start === "string" ? [[fields.start, 1]] : Object.entries(fields.start ?? {});
  const signs = starts.flatMap(([name, p]) => {
    const from = slots.get(String(name)) ?? 0;
    const sign = { from, to: [], action: "", choice: false, named: false, reward: "" };
    return p
      ? [/** @type {Link} */ ({ ...sign, kind: "start", words: p < 1 ? `start ${number(p)}` : "start" })]
      : [];
  });
  return [...moves, ...signs].filter(({ from, to }) => Math.max(from, to[0] ?? 0) < MOST_STATES);
}

/** Beside a number, a reward wears a badge, so that the two do not read as a sum. @param {Link} link */
export const isBadged = ({ words, reward }) => Boolean(reward) && /\d$/.test(words);

/** An action's label has room for its value below its name. @param {Link} link */
function sizeOf(link) {
  const { words, reward, named } = link;
  const badge = isBadged(link) ? 12 : 0;
  const text = `${words} ${reward}`.trim();
  return named
    ? { width: Math.max(52, widthOf(text) + 24 + badge), height: 40 }
    : { width: text ? widthOf(text) + 12 + badge : 0, height: 20 };
}

/** @param {Point[]} states @param {Link[]} links */
function route(states, links) {
  const ink = new Ink(states);
  const middle = (/** @type {"x" | "y"} */ axis) =>
    states.reduce((sum, state) => sum + state[axis], 0) / states.length;
  const centre = { x: middle("x"), y: middle("y") + 1 };
  const direct = new Set(
    links.flatMap(({ kind, stem, from, to }) => (kind === "arrow" && !stem ? `${from} ${to}` : [])),
  );
  /** @type {Map<Link | undefined, Route>} */
  const routes = new Map();

  /** @param {Link} link */
  function candidates(link) {
    const from = states[link.from];
    const to = link.to.map((slot) => states[slot]);
    const size = sizeOf(link);
    const outward = Math.atan2(from.y - centre.y, from.x - centre.x);
    const hub = routes.get(link.stem)?.box;
    if (link.kind === "start") return stems(from, size, [], outward, [34]);
    if (link.kind === "stem") return stems(from, size, to, outward, [60, 95, 130, 165]);
    if (hub) return arcs(hub, to[0], size, to[0] === from ? 0.32 : 0);
    if (to[0] === from) return loops(from, size, outward);
    return arcs(from, to[0], size, direct.has(`${link.to} ${link.from}`) ? 0.11 : 0);
  }

  // What has the least freedom goes first. Later rounds let each group make way for those after it.
  const freedom = (/** @type {Link} */ { kind, from, to }) =>
    kind === "start" ? 3 : kind === "stem" ? 1 : to[0] === from ? 2 : 0;
  const groups = links
    .filter(({ stem }) => !stem)
    .sort((a, b) => freedom(a) - freedom(b))
    .map((link) => [link, ...links.filter(({ stem }) => stem === link)]);
  for (let round = links.length > 80 ? 1 : 3; round > 0; round--) {
    for (const group of groups) {
      for (const old of group.flatMap((link) => routes.get(link) ?? [])) ink.lay(old, -1);
      for (const link of group) {
        const best = ink.cheapest(candidates(link));
        routes.set(link, best);
        ink.lay(best);
      }
    }
  }
  return links.map((link) => ({ ...link, .../** @type {Route} */ (routes.get(link)) }));
}

/** @param {Point[]} states @param {Route[]} routes @returns {Bounds} */
function boundsOf(states, routes) {
  const boxes = [
    ...states.map(({ x, y }) => ({ x, y, width: 2 * RADIUS + 24, height: 2 * RADIUS + 24 })),
    ...routes.flatMap(({ line, box }) => [box, ...line.map((point) => ({ ...point, width: 8, height: 8 }))]),
  ];
  const [left, right, top, bottom] = boxes.reduce(
    ([left, right, top, bottom], { x, y, width, height }) => [
      Math.min(left, x - width / 2),
      Math.max(right, x + width / 2),
      Math.min(top, y - height / 2),
      Math.max(bottom, y + height / 2),
    ],
    [Infinity, -Infinity, Infinity, -Infinity],
  );
  return { left: left - 6, top: top - 6, width: right - left + 12, height: bottom - top + 12 };
}

/** @type {Map<string, Diagram>} */
const known = new Map();

/**
 * @param {Graph} graph
 * @param {Map<string, number[]>} places The states that the user has put somewhere.
 * @param {boolean} upright With x and y exchanged, for a tall board.
 * @returns {Diagram}
 */
export function diagramOf(graph, places, upright) {
  const names = graph.names.slice(0, MOST_STATES);
  const wanted = linksOf(graph);
  const links = wanted.slice(0, MOST_LINKS);
  const pinned = names.map((name) => places.get(name)).map((place) => place && { x: place[0], y: place[1] });
  const omitted =
    graph.names.length > names.length
      ? `The first ${MOST_STATES} of ${graph.names.length} states are drawn`
      : wanted.length > links.length
        ? `The first ${MOST_LINKS} of ${wanted.length} arrows are drawn`
        : "";
  const key = JSON.stringify([links, pinned, upright, omitted]);
  const cached = known.get(key);
  if (cached) return cached;

  const widest = Math.max(0, ...links.map((link) => sizeOf(link).width));
  /** The arrows that join the same two states. @type {Map<string, number>} */
  const abreast = new Map();
  for (const { from, to } of links) abreast.set(`${from} ${to}`, 1 + (abreast.get(`${from} ${to}`) ?? 0));
  const crowding = Math.min(Math.max(links.length / names.length, ...abreast.values()), 9);
  const states = placeStates(
    pinned,
    links.flatMap(({ from, to }) => to.map((slot) => [from, slot])),
    links.find(({ kind }) => kind === "start")?.from ?? 0,
    2 * RADIUS + widest + 26 + 7 * crowding ** 1.6,
  ).map(({ x, y }) => (upright ? { x: y, y: x } : { x, y }));
  const routed = route(states, links);
  const diagram = { states, links: routed, bounds: boundsOf(states, routed), omitted };
  if (known.size > 40) known.clear();
  known.set(key, diagram);
  return diagram;
}
