import { useMemo, useRef } from "preact/hooks";
import { GLYPHS, Grid } from "../../board/geometry.js";
import { Thumbnail } from "../../board/Thumbnail.jsx";
import { stateName } from "../../experiment/world.js";
import { writeNumber } from "../../lib/numbers.js";
import { theme } from "../../lib/theme.js";
import { useSize } from "../../ui/hooks.js";
import { whenRead } from "../../ui/NumberField.jsx";
import { readGuess } from "./guess.js";
import "./card.css";

/**
 * @typedef {object} Props
 * @property {Lessons.Question} question
 * @property {import("../../experiment/world.js").World} world
 * @property {import("./card.js").Guess | null} guess
 * @property {(guess: import("./card.js").Guess) => void} onGuess
 */

/** The control with which a student answers. It reads nothing of the run. @param {Props} props */
export function Answer(props) {
  const { question, world, guess, onGuess } = props;
  if (question.kind === "number") return <NumberAnswer {...props} />;
  if (question.kind === "cell" && world.kind === "maze") return <CellAnswer {...props} maze={world} />;
  const names = question.kind === "cell" && world.kind === "graph" ? world.names : question.actions;
  return (
    <fieldset class="answer choices" aria-label="Your answer">
      {names.map((name, slot) => {
        const choice = question.kind === "cell" ? slot : name;
        return (
          <button key={name} type="button" aria-pressed={guess === choice} onClick={() => onGuess(choice)}>
            {question.kind === "action" && Object.hasOwn(GLYPHS, name) && (
              <span aria-hidden="true">{GLYPHS[name]}</span>
            )}
            {name}
          </button>
        );
      })}
    </fieldset>
  );
}

/** A text field, since the number pads of phones have no minus sign. @param {Props} props */
function NumberAnswer({ question: { percent }, guess, onGuess }) {
  /** @param {SubmitEvent & {currentTarget: HTMLFormElement}} event */
  function submit(event) {
    event.preventDefault();
    const typed = String(new FormData(event.currentTarget).get("guess"));
    whenRead("Your answer", () => readGuess(typed, percent), onGuess);
  }
  return (
    <form class="answer" onSubmit={submit}>
      <input
        type="text"
        name="guess"
        aria-label="Your answer"
        placeholder={percent ? "In percent" : "A number"}
        title={percent ? "A chance, such as 25% or 1/4" : "A number, such as -2.5 or 1/3"}
        autocomplete="off"
        required
        defaultValue={guess === null ? "" : writeNumber(Number(guess))}
      />
      <button type="submit">Answer</button>
    </form>
  );
}

/** A small copy of the maze to tap, and the same choice as a list. @param {Props & {maze: import("../../experiment/world.js").Maze}} props */
function CellAnswer({ maze, guess, onGuess }) {
  const box = useRef(/** @type {HTMLDivElement | null} */ (null));
  const { width, height } = useSize(box);
  const picture = useMemo(() => ({ world: maze, theme: theme.value }), [maze, theme.value]);
  const grid = new Grid(maze, width, height);
  const open = maze.cells.flatMap((tile, slot) => (maze.palette[tile]?.wall ? [] : [slot]));
  const at = typeof guess === "number" ? grid.centre(guess) : null;
  return (
    <div class="answer cells">
      {/* biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/noStaticElementInteractions: the list below is for the keyboard */}
      <div
        ref={box}
        style={{ aspectRatio: maze.width / maze.height }}
        onClick={({ offsetX, offsetY }) => {
          const slot = grid.slotAt(offsetX, offsetY);
          if (slot !== null && open.includes(slot)) onGuess(slot);
        }}
      >
        <Thumbnail picture={picture} />
        {at && <i style={{ left: `${at.x}px`, top: `${at.y}px`, width: `${grid.cell}px` }} />}
      </div>
      <select
        aria-label="Your answer, as row and column"
        value={guess ?? ""}
        onChange={(event) => onGuess(Number(event.currentTarget.value))}
      >
        <option value="" disabled>
          Tap a cell
        </option>
        {open.map((slot) => (
          <option key={slot} value={slot}>
            {stateName(maze, slot)}
          </option>
        ))}
      </select>
    </div>
  );
}
