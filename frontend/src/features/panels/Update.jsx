import { ChevronLeft, ChevronRight, ChevronsRight } from "lucide-preact";
import { termColour } from "../../board/colours.js";
import { GLYPHS } from "../../board/geometry.js";
import { seek } from "../../experiment/playback.js";
import { board, described, look, readable, view } from "../../experiment/store.js";
import { world } from "../../experiment/world.js";
import { count, number, percent } from "../../lib/format.js";
import { theme } from "../../lib/theme.js";
import { IconButton, Scroll, Tabs } from "../../ui/controls.jsx";
import { Backup } from "./Backup.jsx";
import { Exhibit } from "./Exhibit.jsx";
import { Narrator } from "./Narrator.jsx";

const HOW = {
  explored: "Explored",
  exploited: "Exploited",
  policy: "Followed its policy",
  behaviour: "Acted at random (policy b)",
  given: "The move was given",
};

/** The last update, spelled out; its backup diagram; and whatever else the method has to show. */
export function Update() {
  const shown = board.value;
  const explanation = shown?.explanation;
  const exhibits = shown?.exhibits ?? [];
  /** @type {[Wire.View["panel"], string][]} */
  const tabs = [
    ["equation", "Equation"],
    ["backup", "Diagram"],
  ];
  if (shown?.has_exhibits) tabs.push(["inside", "Inside"]);
  const tab = tabs.find(([name]) => name === view.value.panel)?.[0] ?? "equation";
  return (
    <section class={tab === "inside" ? "card update inside" : "card update"} aria-label="The last update">
      <header>
        <h2 class="grow">
          {tab === "inside" ? "Under the hood" : (explanation?.heading ?? "No update yet")}
        </h2>
        {Boolean(shown?.steps || shown?.has_exhibits) && (
          <Tabs label="How to show it" tabs={tabs} current={tab} choose={(panel) => look({ panel })} />
        )}
      </header>
      <Scroll>
        {(!shown || !explanation || !shown.steps) && tab !== "inside" && <Welcome />}
        {tab === "equation" && explanation && shown.steps > 0 && <Equation explanation={explanation} />}
        {tab !== "inside" && explanation?.backup && (
          <div class={tab === "backup" ? "diagram" : "diagram if-room"}>
            <Backup root={explanation.backup} />
          </div>
        )}
        {tab === "backup" && shown && shown.steps > 0 && !explanation?.backup && (
          <p class="aside">This step made no backup.</p>
        )}
        {tab === "inside" && exhibits.map((exhibit) => <Exhibit key={exhibit.title} exhibit={exhibit} />)}
      </Scroll>
      {shown && tab !== "inside" && (explanation?.choice || shown.updates > 1) && <Footer shown={shown} />}
      <Narrator />
    </section>
  );
}

function Welcome() {
  return (
    <div class="welcome">
      <p>
        <b>{described.value.title}.</b> {described.value.summary}
      </p>
      <p class="aside">
        Press <b>Play</b> to watch it work, or <b>Step</b> to see one update with its numbers.
      </p>
    </div>
  );
}

/** @param {Wire.Choice} choice @param {boolean} briefly */
function odds({ how, chance }, briefly) {
  if (how === "given") return "";
  // Exploring draws from all actions, and only the greedy one can be likelier than not.
  if (how === "explored" && chance > 0.5) return `, but drew the greedy action${briefly ? "" : " by luck"}`;
  const share = `${percent(chance)} chance`;
  if (briefly) return `: ${share}`;
  return how === "explored" ? `: drawn at random, ${share} in all` : `: this action had a ${share}`;
}

/** @param {{shown: Wire.Board}} props */
function Footer({
  shown: {
    explanation: { choice },
    update,
    updates,
  },
}) {
  const step = readable.value?.step ?? 0;
  return (
    <footer>
      <small class="grow">
        {choice && (
          <>
            <b>{HOW[choice.how]}</b>
            {odds(choice, updates > 1)}
          </>
        )}
      </small>
      {updates > 1 && (
        <span class="walk">
          <IconButton
            icon={ChevronLeft}
            label="Previous update"
            disabled={update === 0}
            onClick={() => seek(step, update - 1)}
          />
          <small>
            {count(update + 1)} of {count(updates)}
          </small>
          <IconButton
            icon={ChevronRight}
            label="Next update"
            disabled={update === updates - 1}
            onClick={() => seek(step, update + 1)}
          />
          <IconButton
            icon={ChevronsRight}
            label="Last update"
            disabled={update === updates - 1}
            onClick={() => seek(step)}
          />
        </span>
      )}
    </footer>
  );
}

/** @param {{terms: Wire.Term[]}} props */
export function Terms({ terms }) {
  return terms.map(({ text, colour }, i) =>
    colour ? (
      <mark key={i} style={{ "--term": termColour(theme.value, colour) }}>
        {text}
      </mark>
    ) : (
      text
    ),
  );
}

/** A sum may wrap before an outcome, but not inside one. @param {Wire.Term} term */
const unbroken = (term) => ({
  ...term,
  text: term.text.replaceAll(" ", "\u00a0").replace(/^\u00a0(?=\+.*(\[|more)$)/, " "),
});

/** @param {{explanation: Wire.Explanation}} props */
function Equation({ explanation: { rule, numbers, sums, after, text } }) {
  const spelled = numbers.map((term) => term.text).join("");
  // The sentence need not say again the sum that stands above it.
  const sentence = spelled ? text.replace(`: ${spelled} =`, ",").replace(`${spelled} = `, "") : text;
  return (
    <>
      {rule.length > 0 && (
        <p class="rule">
          <Terms terms={rule} />
        </p>
      )}
      {sums.length > 0 && (
        <table class="sums">
          <tbody>
            {sums.map(({ label, terms, value, best }, i) => (
              <tr key={i} class={`${best ? "best" : ""} ${label.length > 11 ? "stacked" : ""}`}>
                <th scope="row" aria-label={label}>
                  {(world.value.kind === "maze" && GLYPHS[label]) || label}
                </th>
                <td>
                  <Terms terms={terms.some(({ text }) => text.endsWith("[")) ? terms.map(unbroken) : terms} />{" "}
                  <b>= {number(value)}</b>
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {numbers.length > 0 && (
        <p class={sums.length ? "numbers modest" : "numbers"}>
          <Terms terms={numbers} /> <b>= {number(after)}</b>
        </p>
      )}
      <p class="sentence">{sentence}</p>
    </>
  );
}
