import { ChevronLeft, ChevronRight, ChevronsRight, Flag, Pause, Play, RotateCcw } from "lucide-preact";
import { useState } from "preact/hooks";
import { algorithm } from "../../experiment/catalog.js";
import { upToStep } from "../../experiment/core/edits.js";
import * as playback from "../../experiment/playback.js";
import { board, described, edits, methods, readable, view } from "../../experiment/store.js";
import { world } from "../../experiment/world.js";
import { capitalised, compact, count } from "../../lib/format.js";
import { Menu } from "../../ui/controls.jsx";
import { NumberField } from "../../ui/NumberField.jsx";

const MARKS = {
  world: "The world was edited",
  parameters: "Parameters changed",
  move: "Driven by hand",
  layout: "The layout changes",
};

export function Transport() {
  const { playing = false, over = false } = readable.value ?? {};
  const { unit } = described.value;
  return (
    <footer class="transport">
      <div class="buttons">
        <button type="button" title="Forget what was learned, and keep the maze (R)" onClick={playback.reset}>
          <RotateCcw size={16} />
          <span>Reset</span>
        </button>
        <button type="button" title="One update back (←)" onClick={playback.back}>
          <ChevronLeft size={17} />
          <span>Back</span>
        </button>
        <PlayButton title="Space" disabled={over && !playing} />
        <button type="button" title="One update (→)" disabled={over} onClick={playback.step}>
          <span>Step</span>
          <ChevronRight size={17} />
        </button>
        <button
          type="button"
          title={`To the end of the ${unit} (E)`}
          disabled={over || Boolean(board.value?.finished)}
          onClick={playback.round}
        >
          <span>{capitalised(unit)}</span>
          <ChevronsRight size={17} />
        </button>
        <Menu
          name="Run until"
          label={
            <>
              <Flag size={15} />
              <span>Until</span>
            </>
          }
        >
          <Until />
        </Menu>
      </div>
      <Timeline />
      <Counter />
      <Speed />
    </footer>
  );
}

function Counter() {
  return (
    <p class="counter">
      step <b>{count(readable.value?.step ?? 0)}</b> · {described.value.unit}s{" "}
      <b>{count(board.value?.rounds ?? 0)}</b>
    </p>
  );
}

/** @param {{title?: string, disabled: boolean}} props */
export function PlayButton({ title, disabled }) {
  const playing = readable.value?.playing;
  const Toggle = playing ? Pause : Play;
  return (
    <button
      type="button"
      class="primary play"
      title={title}
      disabled={disabled}
      onClick={playback.togglePlay}
    >
      <Toggle size={16} fill="currentColor" />
      {playing ? "Pause" : "Play"}
    </button>
  );
}

export function Speed() {
  const { speed } = view.value;
  return (
    <label class="speed">
      <span>Speed</span>
      <input
        type="range"
        aria-label="Speed"
        aria-valuetext={speed ? `${speed} steps a second` : "full speed"}
        min={0}
        max={playback.SPEEDS.length - 1}
        value={playback.notch()}
        onInput={(event) => playback.setNotch(event.currentTarget.valueAsNumber)}
      />
      <span>{speed && !readable.value?.hurrying ? `${compact(speed)} / s` : "full"}</span>
    </label>
  );
}

function Timeline() {
  const [dragged, setDragged] = useState(/** @type {number | null} */ (null));
  const { step = 0, reached = 0 } = readable.value ?? {};
  /** @type {{at_step: number}[]} */
  const changes = described.value.unit === "episode" ? world.value.fields.changes : [];
  /** @type {{step: number, kind: keyof typeof MARKS}[]} */
  const marks = [
    // The last edit in each hundredth of the timeline is enough, however many there are.
    ...Array.from(
      { length: 101 },
      (_, place) => upToStep(edits.value, ((place + 0.499) * reached) / 100) ?? [],
    ).flat(),
    ...changes.map(({ at_step }) => ({ step: at_step, kind: /** @type {const} */ ("layout") })),
  ];
  // Marks that would fall on top of each other are drawn once.
  const spread = new Map(
    marks
      .filter((mark) => mark.step <= reached)
      .map((mark) => [Math.round((100 * mark.step) / (reached || 1)), mark]),
  );
  const shown = dragged ?? step;
  return (
    <div class="timeline" style={{ "--done": `${(100 * shown) / (reached || 1)}%` }}>
      <input
        type="range"
        aria-label="Timeline"
        aria-valuetext={`step ${count(shown)} of ${count(reached)}`}
        min={0}
        max={reached}
        value={shown}
        disabled={!reached}
        onInput={({ currentTarget: { valueAsNumber: wanted } }) => {
          setDragged(wanted);
          playback.seek(wanted).then(() => setDragged((latest) => (latest === wanted ? null : latest)));
        }}
      />
      <div class="marks">
        {[...spread].map(([place, { step, kind }]) => (
          <button
            key={place}
            type="button"
            class={kind}
            style={{ left: `${(100 * step) / (reached || 1)}%` }}
            aria-label={`${MARKS[kind]} at ${count(step)}`}
            title={`${MARKS[kind]} at step ${count(step)}`}
            onClick={() => playback.seek(step)}
          />
        ))}
      </div>
    </div>
  );
}

const wishes = { error: 0.1, rounds: 500, steps: 10000 };

function Until() {
  const [values, setValues] = useState(wishes);
  const seeks = methods.value.some((method) => !algorithm(method.algorithm).predicts);
  /** @type {[keyof typeof wishes, string][]} */
  const rows = [
    ["error", "the RMS error is under"],
    ["rounds", `more ${described.value.unit}s:`],
    ["steps", "more steps:"],
  ];
  return (
    <div class="until">
      <h3>Run at full speed until…</h3>
      {seeks && (
        <div class="row">
          <span class="grow">the greedy path is optimal</span>
          <button
            type="button"
            aria-label="Run until optimal"
            onClick={() => playback.runUntil({ optimal: true })}
          >
            Run
          </button>
        </div>
      )}
      {rows.map(([key, label]) => (
        <div key={key} class="row">
          <span class="grow">{label}</span>
          <NumberField
            bare
            label={label}
            value={values[key]}
            min={key === "error" ? 1e-12 : 1}
            step={key === "error" ? undefined : 1}
            onChange={(value) => setValues({ ...Object.assign(wishes, { [key]: value }) })}
          />
          <button
            type="button"
            aria-label={`Run until ${label} ${values[key]}`}
            onClick={() => playback.runUntil({ [key]: wishes[key] })}
          >
            Run
          </button>
        </div>
      ))}
    </div>
  );
}
