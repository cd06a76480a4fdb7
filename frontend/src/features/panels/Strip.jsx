import { useLayoutEffect, useRef } from "preact/hooks";
import { GLYPHS } from "../../board/geometry.js";
import { board, described } from "../../experiment/store.js";
import { world } from "../../experiment/world.js";
import { count, number, signed } from "../../lib/format.js";
import { termsOf } from "./terms.js";

const ENDS = { "going-on": "return so far", terminal: "return, episode ended", cut: "return, episode cut" };

/** The episode as states, actions and rewards, and under each its term of the return. */
export function Strip() {
  const track = useRef(/** @type {HTMLOListElement | null} */ (null));
  const shown = board.value;
  const strip = shown?.walker?.strip;
  const current = shown?.explanation.moment ?? (strip?.length ?? 0) - 1;
  useLayoutEffect(() => {
    const item = track.current?.querySelector("[aria-current=true]");
    if (item instanceof HTMLElement && track.current)
      track.current.scrollLeft = item.offsetLeft - track.current.clientWidth / 2;
  }, [strip]);

  if (described.value.unit === "sweep") return <p class="hint">{plannerLine(shown)}</p>;
  if (!strip) return <p class="hint">The episode will appear here, step by step.</p>;
  const terms = termsOf(strip.moments);
  const whole = strip.begin + strip.moments.length === strip.length;
  return (
    <div class="strip">
      <p class="total">
        <span>
          <var>G</var>
          <sub>{count(strip.origin)}</sub> = <b>{number(strip.total)}</b>
        </span>
        <small>{ENDS[strip.end]}</small>
      </p>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <ol ref={track} aria-label="The episode" tabIndex={0}>
        {strip.moments.map(({ state, action, reward, counted }, i) => (
          <li
            key={strip.begin + i}
            aria-current={strip.begin + i === current}
            class={counted ? "" : "skipped"}
            title={counted ? undefined : "Not a first visit, so it is not learned from"}
          >
            <span>
              <b>{state}</b> {(world.value.kind === "maze" && GLYPHS[action]) || action}{" "}
              <em>{signed(reward)}</em>
            </span>
            <small>{strip.begin + i > strip.origin ? `+ ${terms[i]}` : terms[i]}</small>
          </li>
        ))}
        <li>
          <span>
            <b>{whole ? strip.reached : "…"}</b>
          </span>
        </li>
      </ol>
    </div>
  );
}

/** @param {Wire.Board | undefined} shown */
function plannerLine(shown) {
  if (shown?.finished)
    return `Converged after ${count(shown.rounds)} sweeps. Edit the world or a parameter, and it carries on.`;
  return "A planner knows the rules, so nothing walks. Each step is one backup.";
}
