import { Dices } from "lucide-preact";
import { lookAtChains } from "../../board/graph/web.js";
import { view } from "../../experiment/store.js";
import { count, number, signed } from "../../lib/format.js";
import { GammaKnob } from "../panels/index.js";
import { hovered, nameOf, pointing } from "./linked.js";

/** @param {{valuation: Wire.Valuation, origin: number, text: string}} props */
export function ValuesView({ valuation, origin, text }) {
  const { rows, size, singular, bellman } = valuation;
  const part = size > rows.length;
  return (
    <>
      <div class="knobs">
        <GammaKnob />
      </div>
      <div class="wide-table">
        <table class="matrix solved" aria-label="The values as a product">
          <thead>
            <tr>
              <td />
              <th scope="col">
                <var>v</var>
              </th>
              <td class="sign">=</td>
              <th scope="col" colSpan={singular ? 1 : rows.length}>
                <var>
                  (I − γP)<sup>−1</sup>
                </var>
              </th>
              <td class="sign">×</td>
              <th scope="col">
                <var>R</var>
              </th>
            </tr>
          </thead>
          <tbody>
            {rows.map(({ slot: from, value, inverse, reward }, i) => (
              <tr key={from} data-lit={(hovered.value ?? origin) === from ? "old" : undefined}>
                <th scope="row" {...pointing({ from, to: [] })}>
                  {nameOf(from)}
                </th>
                <td class="value">{number(value)}</td>
                <td class="sign" />
                {singular && i === 0 && (
                  <td rowSpan={rows.length} class="zero singular">
                    no inverse
                  </td>
                )}
                {inverse.map((visits, j) => (
                  <td
                    key={j}
                    class={visits ? "" : "zero"}
                    style={{ "--share": visits / Math.max(...rows.flatMap((row) => row.inverse)) }}
                    {...pointing({ from, to: [rows[j].slot] })}
                  >
                    {visits < 0.005 && visits > 0 ? "≈0" : number(Number(visits.toFixed(2)))}
                  </td>
                ))}
                <td class="sign">{part && "…"}</td>
                <td class="paid">{number(reward)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <p class="aside">
        {text} {part && `These are ${rows.length} of ${count(size)} states.`}
      </p>
      <p class="working">
        <var>v</var>(<mark data-term="old">{nameOf(origin)}</mark>) = <var>R + γPv</var> = {bellman}
      </p>
      {valuation.length > 0 && <SampledReturn valuation={valuation} />}
    </>
  );
}

/** @param {{valuation: Wire.Valuation}} props */
function SampledReturn({ valuation: { payments, length, ended, total, expected, trail } }) {
  return (
    <>
      <div class="row sampled">
        <h2 class="grow">The weights on one sampled return</h2>
        <button
          type="button"
          class="quiet"
          onClick={() => lookAtChains({ seed: view.value.chains.seed + 1 })}
        >
          <Dices size={16} /> Sample another
        </button>
      </div>
      <ol class="payments">
        {payments.map(({ slot, reward, weight }, t) => (
          <li key={t} {...pointing({ from: slot, to: [trail[t + 1]], trail: trail.slice(0, t + 2) })}>
            <div>
              <small>{number(weight)}</small>
              <i style={{ height: `calc(${weight} * (100% - 1.2rem))` }} />
            </div>
            <em>{signed(reward)}</em>
            <small title={nameOf(slot)}>{nameOf(slot)}</small>
          </li>
        ))}
      </ol>
      <p>
        Each reward counts{" "}
        <var>
          γ<sup>t</sup>
        </var>{" "}
        times. Over {ended ? "its" : "its first"} {count(length)} {length === 1 ? "step" : "steps"}, this
        episode has a return of <b>{number(total)}</b>. The mean of all returns is the value,{" "}
        <b>{number(expected)}</b>.
      </p>
    </>
  );
}
