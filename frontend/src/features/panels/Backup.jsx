// A backup diagram, as in Sutton and Barto: hollow circles are states, dots are actions, squares end the episode.
import { termColour } from "../../board/colours.js";
import { GLYPHS } from "../../board/geometry.js";
import { theme } from "../../lib/theme.js";

/** @typedef {{node: Wire.Node, along: number, depth: number, parent: Placed | null}} Placed */

/** Leaves take one place each, in order, and a parent stands over the middle of its children. @param {Wire.Node} root */
function place(root) {
  /** @type {Placed[]} */
  const placed = [];
  let leaves = 0;
  /** @param {Wire.Node} node @param {Placed | null} parent */
  function visit(node, parent) {
    const own = { node, parent, depth: parent ? parent.depth + 1 : 0, along: 0 };
    placed.push(own);
    const places = node.children.map((child) => visit(child, own));
    own.along = places.length ? (places[0] + places[places.length - 1]) / 2 : leaves++;
    return own.along;
  }
  visit(root, null);
  return { placed, leaves, levels: Math.max(...placed.map(({ depth }) => depth)) };
}

/** @param {string} label */
const brief = (label) =>
  label
    .split(" ")
    .map((word) => GLYPHS[word] ?? word)
    .join(" ")
    .replace(/(?<=^.{15}).{2,}/, "…");

/** @param {{root: Wire.Node}} props */
export function Backup({ root }) {
  const { placed, leaves, levels } = place(root);
  // A long chain runs from left to right; a tree hangs down.
  const lying = levels > 3;
  const column = Math.max(30, ...placed.map(({ node }) => 7 * node.edge.length + 3));
  const width = Math.max(370, lying ? 34 * levels + 50 : column * leaves + 20);
  const height = lying ? 70 + 24 * leaves : 150;
  const gap = Math.min(70, (width - 20) / leaves);
  // Where the edges fan out too tightly for their rewards, each reward stands under its leaf.
  const crowded = !lying && gap < 2 * column;
  /** @param {Placed} spot */
  const at = ({ along, depth }) =>
    lying
      ? { x: 28 + (depth * (width - 56)) / levels, y: 44 + 24 * along }
      : {
          x: width / 2 + (along - (leaves - 1) / 2) * gap,
          y: 14 + (depth * (height - 46)) / Math.max(levels, 1),
        };
  return (
    <svg
      class="backup"
      viewBox={`0 0 ${width} ${crowded ? height + 12 : height}`}
      role="img"
      aria-label={`Backup diagram, ${levels} levels deep and ${leaves} wide`}
    >
      {placed.map((spot, i) => {
        if (!spot.parent) return null;
        const [a, b] = [at(spot.parent), at(spot)];
        const below = crowded && !spot.node.children.length;
        const beside = { x: a.x + (b.x - a.x) * 0.62 + 5, y: a.y + (b.y - a.y) * 0.62 };
        const label = lying ? { x: (a.x + b.x) / 2, y: b.y - 10 } : below ? { x: b.x, y: b.y + 37 } : beside;
        return (
          <g key={i}>
            <line x1={a.x} y1={a.y} x2={b.x} y2={b.y} />
            <text {...label} class="edge" text-anchor={lying || below ? "middle" : "start"}>
              {spot.node.edge}
            </text>
          </g>
        );
      })}
      {placed.map((spot, i) => {
        const { kind, label, colour, gather, children } = spot.node;
        const { x, y } = at(spot);
        const under = lying || !children.length;
        return (
          <g
            key={i}
            transform={`translate(${x} ${y})`}
            style={{ color: colour ? termColour(theme.value, colour) : undefined }}
          >
            {gather === "max" && children.length > 1 && !lying && <path d="M-34 13Q0 36 34 13" />}
            {gather && children.length > 1 && (
              <text
                x={lying ? 0 : -16}
                y={lying ? -16 : 4}
                class="gather"
                text-anchor={lying ? "middle" : "end"}
              >
                {gather === "max" ? "max" : "mean"}
              </text>
            )}
            {kind === "state" && <circle r={8} class="state" />}
            {kind === "action" && <circle r={4.5} class="action" />}
            {kind === "terminal" && <rect x={-7} y={-7} width={14} height={14} rx={2} />}
            {kind === "gap" && (
              <text y={4} text-anchor="middle" class="gap">
                ⋯
              </text>
            )}
            {label !== "…" && (
              <text x={under ? 0 : 13} y={under ? 23 : 4} text-anchor={under ? "middle" : "start"}>
                {brief(label)}
              </text>
            )}
          </g>
        );
      })}
    </svg>
  );
}
