import { Dices, Play, Square } from "lucide-preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { lookAtChains } from "../../board/graph/web.js";
import { view, waiting } from "../../experiment/store.js";
import { floats } from "../../lib/binary.js";
import { count, number } from "../../lib/format.js";
import { Button, Check, Spoken } from "../../ui/controls.jsx";
import { NumberField } from "../../ui/NumberField.jsx";
import { Plot } from "../../ui/Plot.jsx";
import { hovered, nameOf, pointing } from "./linked.js";

const KINDS = {
  path: {
    field: "length",
    most: 1e6,
    leap: 1000,
    now: "share of visits",
    how: "One walker takes one random step after another.",
  },
  distribution: {
    field: "time",
    most: 1000,
    leap: 10,
    now: "chance",
    how: "All paths at once: each step multiplies the chances by P.",
  },
};

/** A path's visits, or a distribution, beside the stationary one. @param {{kind: keyof typeof KINDS, approach: Wire.Approach, text: string}} props */
export function ApproachView({ kind, approach, text }) {
  const { field, most, leap, now, how } = KINDS[kind];
  const { seed, restart, length, time } = view.value.chains;
  const steps = kind === "path" ? length : time;
  const go = (/** @type {number} */ to) => lookAtChains({ [field]: Math.min(to, most) });

  // Single steps that the eye can follow, then ever longer strides.
  const [running, setRunning] = useState(false);
  const ready = !waiting.value;
  useEffect(() => {
    if (steps >= most) setRunning(false);
    if (!running || !ready) return;
    const timer = setTimeout(() => go(Math.floor(steps * 1.05) + 1), Math.max(40, 400 - 16 * steps));
    return () => clearTimeout(timer);
  }, [running, ready, steps]);

  const series = useMemo(
    () => [{ name: "gap", x: floats(approach.steps), y: floats(approach.gaps) }],
    [approach],
  );
  const widest = Math.max(...approach.shares.flatMap((share) => [share.now, share.stationary]));
  const width = (/** @type {number} */ share) => `${(100 * share) / widest}%`;
  return (
    <>
      <p class="aside">{how}</p>
      <div class="row wrap stepping">
        <Button class="primary" disabled={steps >= most} onClick={() => setRunning(!running)}>
          {running ? <Square size={14} /> : <Play size={14} />} {running ? "Stop" : "Run"}
        </Button>
        {[1, leap].map((more) => (
          <Button key={more} disabled={steps >= most} onClick={() => go(steps + more)}>
            +{count(more)}
          </Button>
        ))}
        <NumberField bare label="Steps" value={steps} min={0} max={most} step={1} onChange={go} />
        <span class="aside grow">{steps === 1 ? "step" : "steps"}</span>
        {kind === "path" ? (
          <button type="button" onClick={() => lookAtChains({ length: 0, seed: seed + 1 })}>
            <Dices size={16} /> New path
          </button>
        ) : (
          <Button disabled={!steps} onClick={() => go(0)}>
            Start over
          </Button>
        )}
      </div>
      <table class="shares">
        <thead>
          <tr>
            <th scope="col">state</th>
            <td class="aside">{approach.others > 0 && `and ${count(approach.others)} more on the board`}</td>
            <th scope="col">
              <i class="bar" /> {now}
            </th>
            <th scope="col">
              <i class="tick" /> stationary
            </th>
          </tr>
        </thead>
        <tbody>
          {approach.shares.map(({ slot, now, stationary }) => (
            <tr
              key={slot}
              data-lit={hovered.value === slot ? "old" : undefined}
              {...pointing({ from: slot, to: [] })}
            >
              <th scope="row">{nameOf(slot)}</th>
              <td>
                <div>
                  <i class="bar" style={{ width: width(now) }} />
                  <i class="tick" style={{ left: width(stationary) }} />
                </div>
              </td>
              <td>{number(now)}</td>
              <td>{number(stationary)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <h2>
        Gap to the stationary distribution{" "}
        <small class="aside">{number(series[0].y.at(-1))}, half the sum of the differences</small>
      </h2>
      <Spoken>
        {!running && `Step ${count(series[0].x.at(-1) ?? 0)}. The gap is ${number(series[0].y.at(-1))}.`}
      </Spoken>
      <Plot
        series={series}
        label="Gap to the stationary distribution"
        xLabel="step"
        yLabel="gap"
        logX={kind === "path" && steps > 50}
        yRange={[0, null]}
      />
      <p>{text}</p>
      {approach.ends && (
        <Check
          label="After an ending, start again"
          checked={restart}
          onChange={(restart) => lookAtChains({ restart })}
        />
      )}
    </>
  );
}
