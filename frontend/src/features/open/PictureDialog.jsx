// A picture beside the maze that was found in it, for the user to check and correct.
import { TriangleAlert } from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import { Thumbnail, usePicture } from "../../board/Thumbnail.jsx";
import { capitalised, count } from "../../lib/format.js";
import { call } from "../../transport/http.js";
import { Button, Dialog, Select } from "../../ui/controls.jsx";
import { NumberField } from "../../ui/NumberField.jsx";
import { showWorld, traced } from "./importing.js";
import "./picture.css";

const MOST_LINES = 130; // past this, the lines would hide the picture

/** @typedef {import("./importing.js").Traced} Traced */

export function PictureDialog() {
  const first = traced.value;
  return (
    <Dialog title="Maze from a picture" wide>
      {first && <Corrections key={first.file} first={first} />}
    </Dialog>
  );
}

/** @param {{first: Traced}} props */
function Corrections({ first }) {
  const { shown, hints, fault, busy, correct } = useCorrections(first);
  const { tracing, world } = shown;
  const chosen = { ...tracing, ...hints };
  const problem = fault ?? tracing.doubt;
  const marks = ["none", ...tracing.hues].map(titled);
  /** A colour marks one thing only. @param {"start" | "goal"} role @param {"start" | "goal"} other @param {string} hue */
  const mark = (role, other, hue) =>
    correct({ [role]: hue, [other]: hue !== "none" && chosen[other] === hue ? chosen[role] : chosen[other] });
  return (
    <div class="tracing" aria-busy={busy}>
      <figure>
        <Original tracing={tracing} />
        <figcaption>{first.file.name}</figcaption>
      </figure>
      <figure>
        <Thumbnail picture={usePicture(world)} />
        <figcaption aria-live="polite">{summary(JSON.parse(world).rows)}</figcaption>
      </figure>
      {problem && (
        <p class="tracing-problem" role="alert">
          <TriangleAlert size={18} />
          {capitalised(problem)}.
        </p>
      )}
      <div class="tracing-controls">
        <NumberField
          label="Cell size in pixels"
          value={chosen.cell}
          min={1}
          max={Math.max(tracing.width, tracing.height)}
          onChange={(cell) => correct({ cell })}
          onClear={() => correct({ cell: undefined })}
        />
        <Select
          label="Walls"
          value={chosen.wall}
          options={["dark", "light"].map(titled)}
          onChange={(wall) => correct({ wall })}
        />
        {tracing.hues.length > 0 && (
          <>
            <Select
              label="Start"
              value={chosen.start}
              options={marks}
              onChange={(hue) => mark("start", "goal", hue)}
            />
            <Select
              label="Goal"
              value={chosen.goal}
              options={marks}
              onChange={(hue) => mark("goal", "start", hue)}
            />
          </>
        )}
        {chosen.frame && (
          <Select
            label="Frame"
            value={chosen.frame}
            options={["first", "last"].map(titled)}
            onChange={(frame) => correct({ frame })}
          />
        )}
        <Button class="primary" disabled={busy || fault !== null} onClick={() => showWorld(world)}>
          Use this maze
        </Button>
      </div>
    </div>
  );
}

/** Has the picture read again after each correction. Only the latest answer counts. @param {Traced} first */
function useCorrections(first) {
  const [state, setState] = useState({
    shown: first,
    hints: /** @type {Partial<Wire.Tracing>} */ ({}),
    fault: /** @type {string | null} */ (null),
    busy: false,
  });
  const latest = useRef(new AbortController());
  /** @param {Partial<Wire.Tracing>} changes */
  async function correct(changes) {
    // Other cells may hold other marks, so those are found anew.
    const kept = "start" in changes ? state.hints : { ...state.hints, start: undefined, goal: undefined };
    const hints = Object.fromEntries(
      Object.entries({ ...kept, ...changes }).filter(([, value]) => value !== undefined),
    );
    latest.current.abort();
    latest.current = new AbortController();
    const { signal } = latest.current;
    setState({ ...state, hints, busy: true });
    try {
      const { readings, tracing } = await call(
        "read",
        { ...hints, name: first.file.name },
        first.file,
        signal,
      );
      setState({ shown: { ...first, world: readings[0].world, tracing }, hints, fault: null, busy: false });
    } catch (error) {
      const fault = /** @type {Error} */ (error).message.replace(/^cell: |\.$/g, "");
      if (!signal.aborted) setState({ shown: state.shown, hints, fault, busy: false });
    }
  }
  return { ...state, correct };
}

/** The picture under the lines between its cells. @param {{tracing: Wire.Tracing}} props */
function Original({ tracing: { image, width, height, row_bounds: rows, column_bounds: columns } }) {
  /** @param {number[]} bounds */
  const drawn = (bounds) =>
    Math.max(rows.length, columns.length) > MOST_LINES ? [bounds[0], bounds.at(-1)] : bounds;
  const lines = [
    ...drawn(rows).map((y) => `M${columns[0]} ${y}H${columns.at(-1)}`),
    ...drawn(columns).map((x) => `M${x} ${rows[0]}V${rows.at(-1)}`),
  ];
  return (
    <svg viewBox={`0 0 ${width} ${height}`} role="img" aria-label="The picture, with lines between its cells">
      <image
        href={image}
        width={width}
        height={height}
        class={Math.max(width, height) < 200 ? "pixels" : ""}
      />
      <path d={lines.join("")} />
    </svg>
  );
}

/** @param {string} value @returns {[string, string]} */
const titled = (value) => [value, capitalised(value)];

/** @param {string[]} rows */
function summary(rows) {
  const size = `${count(rows.length)} × ${count(rows[0].length)} cells`;
  const lacking = Object.entries({ S: "start", G: "goal" }).filter(
    ([tile]) => !rows.some((row) => row.includes(tile)),
  );
  if (!lacking.length) return size;
  return `${size}. Draw the ${lacking.map(([, role]) => role).join(" and ")} on the board next.`;
}
