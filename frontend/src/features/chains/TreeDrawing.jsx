import { useMemo, useRef } from "preact/hooks";
import { GLYPHS } from "../../board/geometry.js";
import { shortened } from "../../board/graph/layout.js";
import { world } from "../../experiment/world.js";
import { number } from "../../lib/format.js";
import { theme } from "../../lib/theme.js";
import { useSize } from "../../ui/hooks.js";
import { hovered, nameOf, pointed, pointing } from "./linked.js";

/** @typedef {Wire.TreeNode & {trail: number[], children: Node[], left: number, span: number}} Node `left` and `span` are in leaves. */

const LETTER = 6.6; // pixels

/** Gives each leaf a column, and each other node the columns of its leaves. @param {Wire.TreeNode[]} twigs Parents first. */
function spread(twigs) {
  /** @type {Node[]} */
  const nodes = [];
  for (const twig of twigs) {
    const parent = nodes[twig.parent];
    nodes.push({ ...twig, trail: [...(parent?.trail ?? []), twig.slot], children: [], left: 0, span: 1 });
    parent?.children.push(nodes[nodes.length - 1]);
  }
  for (const node of nodes.toReversed())
    node.span = node.children.reduce((sum, { span }) => sum + span, 0) || 1;
  for (const { children, left } of nodes) {
    children.reduce((next, child) => {
      child.left = next;
      return next + child.span;
    }, left);
  }
  return nodes;
}

/** @param {number} x0 @param {number} y0 @param {number} x1 @param {number} y1 */
const curve = (x0, y0, x1, y1) => `M${x0} ${y0}C${x0} ${(y0 + y1) / 2} ${x1} ${(y0 + y1) / 2} ${x1} ${y1}`;

/** The tree, and below it, threads from its leaves to the states that they are. @param {{twigs: Wire.TreeNode[], label: string}} props */
export function TreeDrawing({ twigs, label }) {
  const box = useRef(/** @type {HTMLDivElement | null} */ (null));
  const { width, height } = useSize(box);
  const nodes = useMemo(() => spread(twigs), [twigs]);
  const leaves = nodes.filter(({ children }) => !children.length);
  const reached = [...new Set(leaves.toSorted((a, b) => a.left - b.left).map(({ slot }) => slot))];
  const column = width / nodes[0].span;
  const berth = width / reached.length;
  const rise = (height * 0.72 - 14) / Math.max(1, nodes[nodes.length - 1].trail.length - 1);
  const xOf = (/** @type {Node} */ { left, span }) => (left + span / 2) * column;
  const yOf = (/** @type {Node} */ { trail }) => 14 + (trail.length - 1) * rise;
  const berthOf = (/** @type {number} */ slot) => (reached.indexOf(slot) + 0.5) * berth;
  const colourOf = (/** @type {number} */ slot) => theme.value.series[reached.indexOf(slot) % 8];
  const sought = pointed.value ? pointed.value.to[0] : hovered.value;
  const dim = (/** @type {number} */ slot) => sought != null && reached.includes(sought) && slot !== sought;
  const floor = height - 32;

  /** The branches of one action. A dot parts those that chance picks among. @param {Node} parent @param {Node[]} outcomes */
  function fork(parent, outcomes) {
    const { action, left } = outcomes[0];
    const span = outcomes.reduce((sum, each) => sum + each.span, 0);
    const split = outcomes.length > 1;
    const [x, y] = [(left + span / 2) * column, yOf(parent) + rise * (split ? 0.42 : 0.62)];
    const word = (world.value.kind === "maze" && GLYPHS[action]) || shortened(action, 12);
    return (
      <g key={action}>
        <path d={`${curve(xOf(parent), yOf(parent), x, y)}${split ? "" : `V${yOf(outcomes[0])}`}`} />
        {split &&
          outcomes.map((node) => (
            <path key={node.slot} class="chance" d={curve(x, y, xOf(node), yOf(node))} />
          ))}
        {rise > 60 &&
          split &&
          outcomes.map(
            (node) =>
              node.span * column > 34 && (
                <text key={node.slot} class="soft" x={xOf(node)} y={yOf(node) - 20}>
                  {number(node.chance)}
                </text>
              ),
          )}
        {span * column > word.length * LETTER + 7 && rise > 40 ? (
          <text x={x} y={y}>
            {word}
          </text>
        ) : (
          split && <circle class="fork" cx={x} cy={y} r={Math.min(2.5, column)} />
        )}
      </g>
    );
  }

  /** A state, by name if there is room. @param {number} slot @param {number} x @param {number} y @param {number} room @param {string} [colour] */
  function disc(slot, x, y, room, colour) {
    const name = shortened(nameOf(slot), 12);
    const wide = name.length * LETTER + 11;
    if (room < wide + 2 || rise < 26)
      return <circle cx={x} cy={y} r={Math.min(5, Math.max(1.3, room / 2.6))} style={{ fill: colour }} />;
    return (
      <>
        <rect x={x - wide / 2} y={y - 10} width={wide} height={20} rx={10} style={{ stroke: colour }} />
        <text class="name" x={x} y={y}>
          {name}
        </text>
      </>
    );
  }

  return (
    <div ref={box} class="tree">
      {width > 0 && (
        <svg width={width} height={height} role="img" aria-label={label}>
          {leaves.map((leaf) => (
            <path
              key={leaf.left}
              class="thread"
              d={curve(xOf(leaf), yOf(leaf), berthOf(leaf.slot), floor)}
              style={{ stroke: colourOf(leaf.slot), opacity: dim(leaf.slot) ? 0.07 : undefined }}
            />
          ))}
          {nodes.map((node, i) => (
            <g key={i}>
              {[...new Set(node.children.map(({ action }) => action))].map((action) =>
                fork(
                  node,
                  node.children.filter((child) => child.action === action),
                ),
              )}
            </g>
          ))}
          {nodes.map((node, i) => (
            <g
              key={i}
              class="node"
              {...pointing({ from: nodes[0].slot, to: [node.slot], trail: node.trail })}
            >
              {disc(
                node.slot,
                xOf(node),
                yOf(node),
                node.span * column,
                node.children.length ? undefined : colourOf(node.slot),
              )}
            </g>
          ))}
          {reached.map((slot) => (
            <g key={slot} class="node" {...pointing({ from: nodes[0].slot, to: [slot] })}>
              {disc(slot, berthOf(slot), floor, berth, colourOf(slot))}
              {berth > 20 && (
                <text class="soft" x={berthOf(slot)} y={floor + 21}>
                  ×{leaves.filter((leaf) => leaf.slot === slot).length}
                </text>
              )}
            </g>
          ))}
        </svg>
      )}
    </div>
  );
}
