import { useEffect, useState } from "preact/hooks";
import { capitalised, count } from "../../lib/format.js";
import { Select, Tabs } from "../../ui/controls.jsx";
import { CurveKey, Plot } from "../../ui/Plot.jsx";
import { findings } from "./findings.js";

const COLOURS = 8;
const NEVER_NEGATIVE = ["length", "first-action", "episodes", "error", "optimal"];

/** @param {{study: import("./running.js").Running, goal?: [string, number] | null}} props */
export function Results({ study, goal }) {
  const [wanted, setTab] = useState(/** @type {"curves" | "overall" | "final"} */ ("overall"));
  const [method, setMethod] = useState("");
  const [whole, setWhole] = useState(false);
  const report = study.progress?.report;
  useEffect(() => {
    findings.value = report ? { report, goal } : null;
    return () => {
      findings.value = null;
    };
  }, [report, goal]);
  if (!report)
    return (
      <section class="card results" aria-label="Results">
        {study.trouble ? (
          <p class="empty trouble" role="alert">
            {capitalised(study.trouble)}
          </p>
        ) : (
          <p class="empty">
            {study.busy ? <span class="spinner" /> : "Cancelled before any seed was finished."}
          </p>
        )}
      </section>
    );

  const response = report.response?.numeric ? report.response : null;
  const tab = response ? wanted : "curves";
  // Where the colours would run out, the curves are shown a method at a time.
  const names = [...new Set(report.curves.map((curve) => curve.method))];
  const split = tab === "curves" && report.curves.length > COLOURS && names.length > 1 && report.response;
  const chosen = split ? (names.includes(method) ? method : names[0]) : null;
  const curves = report.curves.filter((curve) => chosen === null || curve.method === chosen);
  const zoomable = tab === "curves" && report.window !== null;
  const sizes = curves.map(({ seeds, diverged }) => seeds - diverged);
  const fewest = Math.min(...sizes);
  const most = Math.max(...sizes);
  const sample = fewest === most ? count(most) : `${count(fewest)} to ${count(most)}`;
  const band = most > 1 ? `mean of ${sample} seeds, with its 95% confidence band` : "";
  const note = [report.world, band, report.complete ? "" : "unfinished"].filter(Boolean).join(", ");
  return (
    <section class={`card results ${study.stale ? "stale" : ""}`} aria-label="Results">
      <header>
        <h2>{report.title}</h2>
        <small class="grow">{band}</small>
        {chosen !== null && (
          <Select bare label="Method shown" value={chosen} options={names} onChange={setMethod} />
        )}
        {zoomable && (
          <button type="button" class="chip" aria-pressed={whole} onClick={() => setWhole(!whole)}>
            Whole range
          </button>
        )}
        {response && (
          <Tabs
            label="Chart"
            tabs={[
              ["overall", "On average"],
              ["final", capitalised(report.final_span)],
              ["curves", "Curves"],
            ]}
            current={tab}
            choose={setTab}
          />
        )}
      </header>
      {response && tab !== "curves" ? (
        <Lines
          label={`${report.title} against ${response.symbol}, ${tab === "final" ? report.final_span : "on average"}`}
          note={note}
          yLabel={report.title}
          x={response.values}
          lines={response[tab]}
          xLabel={response.symbol}
          logX={response.logarithmic}
        />
      ) : (
        <Lines
          label={report.title}
          note={note}
          yLabel={report.title}
          x={report.x}
          lines={curves}
          xLabel={report.unit}
          yRange={rangeOf(report, whole, goal?.[1])}
          goal={goal && { label: goal[0], level: goal[1] }}
          marks={report.changes.map((x) => ({ x, label: "the maze changes" }))}
        />
      )}
      <Summary
        report={report}
        curves={curves}
        lineOf={(curve) => (tab === "curves" ? curves.indexOf(curve) : names.indexOf(curve.method))}
      />
    </section>
  );
}

/** @param {{x: number[], lines: Studies.Line[]} & Omit<import("../../ui/Plot.jsx").PlotProps, "series">} props */
function Lines({ x, lines, ...rest }) {
  const numbers = (/** @type {(number | null)[]} */ figures) => figures.map((figure) => figure ?? Number.NaN);
  /** @type {import("../../ui/Plot.jsx").Series[]} */
  const series = lines.map(({ label, mean, low, high }) => ({
    name: label,
    x,
    y: numbers(mean),
    band: [numbers(low), numbers(high)],
  }));
  return <Plot large series={series} {...rest} />;
}

/** @param {{report: Studies.Report, curves: Studies.Curve[], lineOf: (curve: Studies.Curve) => number}} props */
function Summary({ report, curves, lineOf }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
    <section class="scroll summary" aria-label="Summary" tabIndex={0}>
      <table class="facts">
        <thead>
          <tr>
            <th scope="col">Method</th>
            <th scope="col">On average</th>
            <th scope="col">{capitalised(report.final_span)}</th>
            <th scope="col">Seeds</th>
          </tr>
        </thead>
        <tbody>
          {curves.map((curve) => (
            <tr key={curve.label}>
              <th scope="row">
                <CurveKey index={lineOf(curve)} />
                {curve.label}
              </th>
              <Estimate {...curve.overall} />
              <Estimate {...curve.final} />
              <td>{count(curve.seeds - curve.diverged)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {report.notes.map((note) => (
        <p key={note}>{note}</p>
      ))}
    </section>
  );
}

/** @param {Studies.Estimate} props */
function Estimate({ text }) {
  const [mean, margin] = text.replaceAll("-", "−").split(" ± ");
  return (
    <td>
      <b>{mean}</b>
      {margin && <small> ± {margin}</small>}
    </td>
  );
}

/** @param {Studies.Report} report @param {boolean} whole @param {number} [goal] @returns {[number | null, number | null]} */
function rangeOf({ window, measure }, whole, goal = -Infinity) {
  if (whole || !window) return [NEVER_NEGATIVE.includes(measure) ? 0 : null, null];
  const [low, high] = window;
  return [low, Math.max(high, goal + (high - low) / 10)];
}
