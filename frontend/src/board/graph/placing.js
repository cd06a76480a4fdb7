// Where the states of a graph go: as far apart on the page as they are in moves.
import { forceCollide, forceLink, forceSimulation } from "d3-force";

/** @typedef {{x: number, y: number}} Point */

/** The fewest moves between each two states, either way. Separate parts count as two moves apart. @param {number} n @param {number[][]} pairs */
function hops(n, pairs) {
  const neighbours = Array.from({ length: n }, () => new Set());
  for (const [a, b] of pairs) {
    neighbours[a].add(b);
    neighbours[b].add(a);
  }
  return neighbours.flatMap((_, source) => {
    const found = new Map([[source, 0]]);
    for (const [here, far] of found)
      for (const next of neighbours[here]) if (!found.has(next)) found.set(next, far + 1);
    return Array.from({ length: source }, (_, target) => {
      const far = found.get(target);
      return { source, target, far: far ?? 2, weight: far ? far ** -2 : 0.3 / n };
    });
  });
}

/** Turns the drawing so that it is wider than tall, with `first` on the left. @param {Point[]} points @param {number} first */
function levelled(points, first) {
  const turned = Array.from({ length: 360 }, (_, degrees) => {
    const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
    const spots = points.map(({ x, y }) => ({ x: x * cos - y * sin, y: x * sin + y * cos }));
    const [xs, ys] = [spots.map(({ x }) => x), spots.map(({ y }) => y)];
    const height = Math.max(...ys) - Math.min(...ys);
    const leftness = (xs[first] + xs[0]) / 2 - (Math.max(...xs) + Math.min(...xs)) / 2;
    return { spots, cost: height + leftness / 5 + ys[first] / 500 };
  });
  return turned.reduce((best, next) => (next.cost < best.cost ? next : best)).spots;
}

/**
 * @param {(Point | undefined)[]} pinned One entry for each state.
 * @param {number[][]} pairs The states that a move joins.
 * @param {number} first The state to read from.
 * @param {number} spacing The length of one move.
 * @returns {Point[]}
 */
export function placeStates(pinned, pairs, first, spacing) {
  const n = pinned.length;
  if (pinned.every((point) => point !== undefined)) return pinned;
  const springs = hops(n, pairs);
  const depth = [0, ...springs.filter(({ target }) => target === 0).map(({ far }) => far)];
  // Springs can settle in a tangle, so a small graph gets several starts: in a line, then in spirals.
  const attempts = Array.from({ length: n > 30 ? 1 : 6 }, (_, attempt) => {
    const nodes = pinned.map((point, i) => {
      const turn = attempt ? i * attempt * 1.1 : Math.sin(i) / 200;
      const reach = spacing * (attempt ? Math.sqrt(i + 1) : depth[i]);
      return { x: reach * Math.cos(turn), y: reach * Math.sin(turn), fx: point?.x, fy: point?.y };
    });
    const links = forceLink(springs.map((spring) => ({ ...spring })))
      .distance(({ far }) => far * spacing)
      .strength(({ weight }) => Math.min(1, 4 * weight) / 2);
    forceSimulation(nodes)
      .force("springs", links)
      .force("room", forceCollide(spacing * 0.42))
      .stop()
      .tick(300);
    const strain = springs.reduce((sum, { source, target, far, weight }) => {
      const length = Math.hypot(nodes[source].x - nodes[target].x, nodes[source].y - nodes[target].y);
      return sum + weight * (length / spacing - far) ** 2;
    }, 0);
    return { nodes, strain };
  });
  const { nodes } = attempts.reduce((best, next) => (next.strain < best.strain - 0.01 ? next : best));
  return pinned.some(Boolean) ? nodes : levelled(nodes, first);
}
