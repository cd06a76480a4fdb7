import { count, percent } from "../../lib/format.js";

const LISTED = 12;

/**
 * A graph's belief, whose states have no places to draw a heat map on: the likeliest of them, in their own order.
 * @param {{title: import("preact").ComponentChildren, names: string[], chances: Float32Array}} props
 */
export function BeliefBars({ title, names, chances }) {
  const ranked = [...names.keys()].sort((a, b) => chances[b] - chances[a]);
  const listed = ranked.slice(0, LISTED).filter((slot) => names.length <= LISTED || chances[slot]);
  const others = ranked.slice(LISTED).filter((slot) => chances[slot]);
  const rest = others.reduce((sum, slot) => sum + chances[slot], 0);
  /** @type {[string, number][]} */
  const bars = listed.sort((a, b) => a - b).map((slot) => [names[slot], chances[slot]]);
  if (others.length) bars.push([`${count(others.length)} others`, rest]);
  return (
    <figure class="fog-board">
      <figcaption>{title}</figcaption>
      <dl class="fog-bars">
        {bars.map(([name, chance], i) => (
          <div key={i} style={{ "--chance": chance }}>
            <dt>{name}</dt>
            <dd>{chance && chance < 0.001 ? "<0.1%" : percent(chance)}</dd>
          </div>
        ))}
      </dl>
    </figure>
  );
}
