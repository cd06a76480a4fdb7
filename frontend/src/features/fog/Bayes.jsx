import { termColour } from "../../board/colours.js";
import { changeWorld, world } from "../../experiment/world.js";
import { count, number } from "../../lib/format.js";
import { theme } from "../../lib/theme.js";
import { Scroll } from "../../ui/controls.jsx";
import { Terms } from "../panels/index.js";
import { withoutStarts } from "./Sight.jsx";
import { acting, stepsOf } from "./state.js";

/** @param {boolean} moved @returns {Wire.Term[]} */
const rule = (moved) => [
  { text: "b′(s′) = ", colour: null },
  { text: moved ? "Σ P(s′|s,a) b(s)" : "P(start in s′)", colour: "old" },
  { text: " × ", colour: null },
  { text: "Z(o|s′)", colour: "next" },
  { text: " ÷ ", colour: null },
  { text: "P(o)", colour: "reward" },
];

/** The last update of the belief, one state a line. @param {{walk: Wire.WalkState}} props */
export function Bayes({ walk: { update, story, total } }) {
  const steps = stepsOf(story);
  return (
    <section class="card fog-bayes" aria-label="The belief's update">
      <header>
        <h2>{update ? (steps ? "This Bayes update" : "The first belief") : "The episode has ended"}</h2>
      </header>
      <Scroll>
        {update && (
          <p class="rule">
            <Terms terms={rule(steps > 0)} />
          </p>
        )}
        <p class="sentence" aria-live={acting.value && update ? "off" : "polite"}>
          {update?.text ??
            `It took ${count(steps)} ${steps === 1 ? "move" : "moves"}, for a return of ${number(total)}.`}
        </p>
        {update && <Working update={update} />}
        {update?.suspects.length === 1 && withoutStarts() && (
          <p class="row aside">
            <span class="grow">It knows where it began, so it is not lost.</span>
            <button type="button" onClick={() => changeWorld({ ...withoutStarts() })}>
              Start anywhere
            </button>
          </p>
        )}
      </Scroll>
      <footer>
        <small>Moves and observations are its evidence. Rewards are not.</small>
      </footer>
    </section>
  );
}

const BY_NUMBERS = new Intl.Collator("en", { numeric: true });

/** The board's own order, so that a state's line stays in its place from move to move. @param {Wire.BayesRow} a @param {Wire.BayesRow} b */
function asOnBoard({ state: a }, { state: b }) {
  const shown = world.value;
  return shown.kind === "maze" ? BY_NUMBERS.compare(a, b) : shown.names.indexOf(a) - shown.names.indexOf(b);
}

/** @param {{update: Wire.BayesUpdate}} props */
function Working({ update: { suspects, evidence, unlisted, action } }) {
  const tinted = (/** @type {string} */ name) => ({ color: termColour(theme.value, name) });
  return (
    <table class="fog-working">
      <thead>
        <tr>
          <th>state</th>
          {action !== null && <th>before</th>}
          <th style={tinted("old")}>{action === null ? "start" : "moved"}</th>
          <th style={tinted("next")}>× fit</th>
          <th style={tinted("reward")}>÷ chance</th>
          <th>= now</th>
        </tr>
      </thead>
      <tbody>
        {suspects.toSorted(asOnBoard).map(({ state, prior, predicted, likelihood, posterior }) => (
          <tr key={state} class={state === suspects[0].state ? "likeliest" : ""}>
            <th scope="row">{state}</th>
            {action !== null && <td class="aside">{number(prior)}</td>}
            <td style={tinted("old")}>{number(predicted)}</td>
            <td style={tinted("next")}>{number(likelihood)}</td>
            <td style={tinted("reward")}>{number(evidence)}</td>
            <td>{number(posterior)}</td>
          </tr>
        ))}
      </tbody>
      {unlisted > 0 && (
        <caption>
          The {suspects.length} likeliest states, of {count(suspects.length + unlisted)}
        </caption>
      )}
    </table>
  );
}
