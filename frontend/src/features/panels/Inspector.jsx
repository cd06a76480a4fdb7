import { X } from "lucide-preact";
import { paintState } from "../../experiment/policy.js";
import { board, described, look, readable, view } from "../../experiment/store.js";
import { count, number, percent, signed } from "../../lib/format.js";
import { IconButton, Scroll } from "../../ui/controls.jsx";
import { NumberField } from "../../ui/NumberField.jsx";
import { Chart } from "./Chart.jsx";

/** What the selected state is doing, in the run or in the exact answer on the board. */
export const inspection = () => (readable.value?.exact ?? board.value)?.inspection;

export function ChartOrInspector() {
  const facts = inspection();
  return facts ? <Inspector facts={facts} /> : <Chart />;
}

/** @param {{facts: Wire.Inspection}} props */
export function Inspector({ facts: { state, seen_as, value, exact, visits, actions } }) {
  const { source, selected } = view.value;
  const painting = source === "painted";
  const offPolicy = described.value.follows;
  const behaves = actions.some(({ behaviour }) => behaviour !== null);

  /** The other actions share what is left, as they did before. @param {string} action @param {number} chance */
  function setChance(action, chance) {
    const others = actions.filter((each) => each.action !== action);
    const total = others.reduce((sum, { policy }) => sum + policy, 0);
    const shares = others.map((each) => [
      each.action,
      (1 - chance) * (total ? each.policy / total : 1 / others.length),
    ]);
    paintState(selected ?? 0, { ...Object.fromEntries(shares), [action]: chance });
  }

  return (
    <section class="card inspector" aria-label="Inspector">
      <header>
        <h2>State {state}</h2>
        <small class="grow">
          worth <b>{number(value)}</b>
          {exact !== null && ` · ${painting ? "at best" : "exact"} ${number(exact)}`}
          {visits !== null && ` · ${count(visits)} ${visits === 1 ? "visit" : "visits"}`}
        </small>
        <IconButton icon={X} label="Close the inspector" onClick={() => look({ selected: null })} />
      </header>
      <Scroll>
        {seen_as && <p class="aside">The agent knows it only as “{seen_as}”.</p>}
        {actions.length === 0 ? (
          <p class="aside">Episodes end here, so nothing lies ahead.</p>
        ) : (
          <table class="facts">
            <thead>
              <tr>
                <th scope="col">Action</th>
                <th scope="col">Q</th>
                {exact !== null && <th scope="col">{painting ? "Best" : "Exact"}</th>}
                <th scope="col">{behaves ? (offPolicy ? "Target" : "Greedy") : "Policy"}</th>
                {behaves && (
                  <th scope="col">
                    {offPolicy ? "Behaviour" : described.value.predicts ? "Policy π" : "Followed"}
                  </th>
                )}
                <th scope="col">Leads to</th>
              </tr>
            </thead>
            <tbody>
              {actions.map((each) => (
                <tr key={each.action} class={each.policy ? "best" : ""}>
                  <th scope="row">{each.action}</th>
                  <td>{number(each.q)}</td>
                  {exact !== null && <td>{number(each.exact)}</td>}
                  <td>
                    {painting ? (
                      <NumberField
                        bare
                        label={`Chance of ${each.action}`}
                        value={Number(each.policy.toFixed(3))}
                        min={0}
                        max={1}
                        onChange={(chance) => setChance(each.action, chance)}
                      />
                    ) : (
                      percent(each.policy)
                    )}
                  </td>
                  {behaves && <td>{percent(each.behaviour ?? 0)}</td>}
                  <td>
                    {each.outcomes.map(([p, to, reward], i) => (
                      <div key={i}>
                        {p < 1 && `${percent(p)} `}
                        {to} <em>{signed(reward)}</em>
                      </div>
                    ))}
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </Scroll>
    </section>
  );
}
