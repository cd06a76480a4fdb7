// Arrows and labels between placed states. Each tries a few shapes and takes the one that covers the least ink.

/** @typedef {import("./placing.js").Point} Point */
/** @typedef {{width: number, height: number}} Size */
/** @typedef {Point & Size} Box Centred on its point. */
/** @typedef {{line: Point[], box: Box, cost: number}} Route */

export const RADIUS = 36;
const GRAIN = 8;
const AROUND = Array.from({ length: 16 }, (_, i) => (i * Math.PI) / 8 - Math.PI / 2);

/** @param {Point} a @param {Point} b */
export const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
/** @param {Point} from @param {number} angle @param {number} far */
export const toward = ({ x, y }, angle, far) => ({
  x: x + far * Math.cos(angle),
  y: y + far * Math.sin(angle),
});

/** What has been drawn so far, on a coarse grid. */
export class Ink {
  /** @type {Map<number, number>} */
  #solid = new Map();
  /** @type {Map<number, number>} */
  #lines = new Map();

  /** @param {Point[]} states */
  constructor(states) {
    for (const state of states) {
      const inside = grains({ ...state, width: 2 * RADIUS, height: 2 * RADIUS });
      for (const point of inside) if (apart(point, state) < RADIUS) this.#solid.set(keyOf(point), 3);
      // The agent and the marks of an update come and go at two places on the rim.
      for (const angle of [-Math.PI / 4, (3 * Math.PI) / 4])
        for (const point of grains({ ...toward(state, angle, RADIUS + 5), width: 12, height: 12 }))
          this.#lines.set(keyOf(point), 2);
    }
  }

  /** Draws a route, or with `amount` −1, rubs it out. @param {Route} route */
  lay({ line, box }, amount = 1) {
    const add = (/** @type {Map<number, number>} */ map, /** @type {Point} */ point) =>
      map.set(keyOf(point), (map.get(keyOf(point)) ?? 0) + amount);
    for (const point of grains(box)) add(this.#solid, point);
    for (const point of line)
      for (const near of grains({ ...point, width: GRAIN, height: GRAIN }, 0)) add(this.#lines, near);
  }

  /** @param {Route[]} routes */
  cheapest(routes) {
    /** @param {Point[]} points @param {number} onSolid @param {number} onLine */
    const covered = (points, onSolid, onLine) =>
      points.reduce((sum, point) => {
        const key = keyOf(point);
        return sum + onSolid * (this.#solid.get(key) ?? 0) + onLine * (this.#lines.get(key) ?? 0);
      }, 0);
    let best = routes[0];
    let least = Infinity;
    for (const route of routes) {
      if (route.cost >= least) continue;
      const cost = route.cost + covered(route.line, 3, 0.35) + covered(grains(route.box), 6, 0.35);
      if (cost < least) [best, least] = [route, cost];
    }
    return best;
  }
}

/** @param {Point} point */
const keyOf = ({ x, y }) => Math.round(x / GRAIN) * 32768 + Math.round(y / GRAIN);

/** A point in each grain that a box and its margin cover. @param {Box} box */
function grains({ x, y, width, height }, margin = 2) {
  const points = [];
  const [dx, dy] = [width / 2 + margin, height / 2 + margin];
  for (let i = Math.round((x - dx) / GRAIN); width && i <= Math.round((x + dx) / GRAIN); i++)
    for (let j = Math.round((y - dy) / GRAIN); j <= Math.round((y + dy) / GRAIN); j++)
      points.push({ x: i * GRAIN, y: j * GRAIN });
  return points;
}

/** Points along a curve, from where it leaves the state or box `a` to where it meets state `b`. @param {(t: number) => Point} at @param {number} length @param {Point | Box} a @param {Point | null} b */
function traced(at, length, a, b) {
  const clear = (/** @type {Point} */ point) =>
    ("width" in a
      ? Math.abs(point.x - a.x) > a.width / 2 - 4 || Math.abs(point.y - a.y) > a.height / 2 - 9
      : apart(point, a) > RADIUS + 2) &&
    (!b || apart(point, b) > RADIUS + 5);
  const fine = Math.min(400, Math.ceil(length / 2) + 1);
  const points = Array.from({ length: fine + 1 }, (_, i) => at(i / fine)).filter(clear);
  return points.filter((_, i) => i === 0 || (points.length - 1 - i) % 4 === 0);
}

/** @param {Point} a @param {Point} b @param {number} bend Of the middle, to the left of the way, as a share of the length. */
const arc = (a, b, bend) => (/** @type {number} */ t) => {
  const aside = 4 * t * (1 - t) * bend;
  return { x: a.x + (b.x - a.x) * t + (b.y - a.y) * aside, y: a.y + (b.y - a.y) * t - (b.x - a.x) * aside };
};

/** @param {Point[]} line @param {number} share @param {Size} size @param {Point} fallback */
const boxOn = (line, share, size, fallback) => {
  const { x, y } = line[Math.round(share * (line.length - 1))] ?? fallback;
  return { x, y, ...size };
};

/** From a state or an action's box to a state. `liked` is the bend to take if all are free. @param {Point | Box} a @param {Point} b @param {Size} size @param {number} liked @returns {Route[]} */
export function arcs(a, b, size, liked) {
  return [0, 0.11, -0.11, 0.2, -0.2, 0.32, -0.32, 0.46, -0.46, 0.66, -0.66].flatMap((bend) => {
    const line = traced(arc(a, b, bend), apart(a, b) * (1 + Math.abs(bend)), a, b);
    const cramped = Math.max(0, size.width + 26 - line.length * GRAIN);
    return [0.46, 0.33, 0.6].map((share) => ({
      line,
      box: boxOn(line, share, size, a),
      cost: 30 * Math.abs(bend - liked) + 12 * Math.abs(share - 0.46) + cramped / 4,
    }));
  });
}

/** From a state back to itself. @param {Point} state @param {Size} size @param {number} outward The angle to take if all are free. @returns {Route[]} */
export function loops(state, size, outward) {
  return [25, 36, 48].flatMap((radius) =>
    AROUND.map((angle) => {
      const middle = toward(state, angle, RADIUS + radius * 0.62);
      const at = (/** @type {number} */ t) => toward(middle, angle + Math.PI * (1 + 2 * t), radius);
      const hidden = Math.max(0, size.width * 0.42 - radius);
      return {
        line: traced(at, 7 * radius, state, state),
        box: { ...at(0.5), ...size },
        cost: radius / 5 + hidden - 2 * Math.cos(angle - outward),
      };
    }),
  );
}

/**
 * From a state to a box nearby, from which arrows go on to `targets`.
 * @param {Point} state @param {Size} size @param {Point[]} targets @param {number} outward @param {number[]} reaches
 * @returns {Route[]}
 */
export function stems(state, size, targets, outward, reaches) {
  return reaches.flatMap((reach) =>
    AROUND.map((angle) => {
      const box = {
        ...toward(state, angle, RADIUS + reach + (Math.abs(Math.cos(angle)) * size.width) / 2),
        ...size,
      };
      // An arrow needs some length for its label, and no more.
      const onward = targets.reduce((sum, target) => {
        const spare = apart(box, target) - 150;
        // In line with its target, the stem would pass for that one arrow.
        const detour = apart(state, box) + apart(box, target) - apart(state, target);
        return sum + (spare > 0 ? spare / 14 : -spare / 2.5) + Math.max(0, 70 - detour) / 3;
      }, 0);
      return {
        line: traced(arc(state, box, 0), apart(state, box), state, null),
        box,
        cost: reach / 30 + onward - Math.cos(angle - outward),
      };
    }),
  );
}
