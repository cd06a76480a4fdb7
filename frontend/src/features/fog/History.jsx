import { useLayoutEffect, useRef } from "preact/hooks";
import { GLYPHS } from "../../board/geometry.js";
import { world } from "../../experiment/world.js";
import { signed } from "../../lib/format.js";

const SIDES = ["up", "down", "left", "right"];

/** @param {string} action */
export const actionText = (action) => (world.value.kind === "maze" && GLYPHS[action]) || action;

/** What was observed: its mark, within the walls that were felt. @param {{sighting: Wire.Percept}} props */
export function Observation({ sighting: { observation, mark } }) {
  if (!mark || observation === null) return <b>{observation ?? "end"}</b>;
  const walls =
    world.value.fields.sight === "walls" ? SIDES.filter((side) => observation.includes(side)) : [];
  return (
    <b
      class={`fog-seen ${walls.join(" ")}`}
      role="img"
      aria-label={`${mark}: ${observation}`}
      title={observation}
    >
      {mark}
    </b>
  );
}

/**
 * The history as a strip of O, R and A. With a `memory`, the part that makes the state is marked.
 * @param {{story: Wire.History, memory?: number}} props
 */
export function History({ story: { begin, sightings }, memory }) {
  const track = useRef(/** @type {HTMLOListElement | null} */ (null));
  useLayoutEffect(() => {
    if (track.current) track.current.scrollLeft = track.current.scrollWidth;
  }, [sightings]);
  const first = memory === undefined ? Infinity : sightings.length - 1 - memory;

  /** @param {string} letter @param {number} i @param {import("preact").ComponentChildren} content */
  const item = (letter, i, content) => (
    <li key={letter + i} class={letter !== "R" && i >= first ? "in-state" : ""}>
      <small>
        <var>{letter}</var>
        <sub>{begin + i + 1}</sub>
      </small>
      <span>{content}</span>
      {letter !== "R" && i >= first && <span class="unseen">(part of the state)</span>}
    </li>
  );
  return (
    <div class="fog-history">
      <p>
        <b>History</b>
        <small>{memory === undefined ? "so far" : <mark>its state</mark>}</small>
      </p>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <ol ref={track} aria-label="The history" tabIndex={0}>
        {sightings.flatMap((sighting, i) => {
          const next = sightings[i + 1]?.action;
          return [
            item("O", i, <Observation sighting={sighting} />),
            sighting.reward !== null && item("R", i, <em>{signed(sighting.reward)}</em>),
            next && item("A", i, actionText(next)),
          ];
        })}
      </ol>
    </div>
  );
}
