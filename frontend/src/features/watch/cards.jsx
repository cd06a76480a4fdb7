import { useState } from "preact/hooks";
import { board } from "../../experiment/store.js";
import { floats } from "../../lib/binary.js";
import { count, number } from "../../lib/format.js";
import { Tabs } from "../../ui/controls.jsx";
import { Plot } from "../../ui/Plot.jsx";
import { errors, progress } from "./state.js";

/** @type {Record<string, string>} */
const TABLES = { values: "values", q: "Q table", policy: "policy" };

/** The student's tables beside the exact answer. */
export function Standing() {
  if (!progress.value) return null;
  const { tables, gamma, predicts, states, rms_error, wrong_arrows, optimal, verdict, trouble } =
    progress.value;
  return (
    <section class="card watch-standing" aria-label="Against the exact answer">
      <header>
        <h2 class="grow">
          {tables.length ? `Your ${tables.map((name) => TABLES[name]).join(", ")}` : "No table yet"}
        </h2>
        <small>
          against {predicts ? "the policy's values" : "the optimum"} at γ = {gamma}
        </small>
      </header>
      {tables.length ? (
        <dl>
          {rms_error !== null && <Figure label="RMS error" text={number(rms_error)} />}
          {wrong_arrows !== null && (
            <Figure label="Wrong arrows" text={`${count(wrong_arrows)} of ${count(states)}`} />
          )}
          {optimal !== null && (
            <Figure label="From the start" text={optimal ? "Optimal" : "Not yet"} good={optimal} />
          )}
        </dl>
      ) : (
        <p class="aside">
          Hand one over to see it on the board: <code>bellmaze.watch(env, q=Q)</code>
        </p>
      )}
      {trouble && (
        <p class="watch-trouble" role="alert">
          {trouble}
        </p>
      )}
      {verdict && <p class="watch-report">{verdict}</p>}
    </section>
  );
}

/** @param {{label: string, text: string, good?: boolean}} props */
function Figure({ label, text, good }) {
  return (
    <div>
      <dt>{label}</dt>
      <dd class={good ? "watch-good" : ""}>{text}</dd>
    </div>
  );
}

export function Curves() {
  const [wanted, choose] = useState("returns");
  const curve = board.value?.curve;
  if (!curve) return null;
  // A planner has no episodes, and a policy no error.
  const [walks, errs] = [Boolean(board.value?.walker), progress.value?.rms_error != null];
  const returns = !errs || (walks && wanted === "returns");
  const title = returns ? "Total reward per episode" : "RMS error";
  const series = returns ? { x: floats(curve.x), y: floats(curve.y) } : errors.value;
  const label = progress.value?.predicts ? "expected" : "optimal policy";
  return (
    <section class="card chart" aria-label="Progress">
      <header>
        <h2 class="grow">{title}</h2>
        {walks && errs && (
          <Tabs
            label="Chart"
            tabs={[
              ["returns", "Total"],
              ["error", "Error"],
            ]}
            current={wanted}
            choose={choose}
          />
        )}
      </header>
      {series.x.length > 1 ? (
        <Plot
          label={title}
          series={[{ name: "Your agent", ...series }]}
          xLabel={returns ? "episode" : "step"}
          yLabel={returns ? "total reward" : "RMS error"}
          yRange={[returns ? null : 0, null]}
          goal={returns && curve.goal !== null ? { level: curve.goal, label } : null}
        />
      ) : (
        <p class="empty">The curve grows as your script runs.</p>
      )}
    </section>
  );
}
