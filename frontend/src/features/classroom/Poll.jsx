import { Check } from "lucide-preact";
import { createPortal } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Grid } from "../../board/geometry.js";
import { outline } from "../../board/overlay.js";
import { frame, view } from "../../experiment/store.js";
import { world } from "../../experiment/world.js";
import { count } from "../../lib/format.js";
import { theme } from "../../lib/theme.js";
import { useSize } from "../../ui/hooks.js";
import { canvasPen } from "../../ui/pens.js";
import { card } from "../lessons/index.js";
import { columnsOf, total } from "./columns.js";
import { status, tally } from "./room.js";
import "./poll.css";

/** The room's answers to the lesson's question, as they come in. */
export function Poll() {
  const shown = card.value;
  const maze = world.value;
  if (!status.value || !shown?.question) return null;
  const counts = tally.value?.key === shown.key ? tally.value.counts : [];
  const columns = columnsOf(shown.question, shown.truth ?? null, counts, maze);
  const answers = total(counts);
  const tallest = Math.max(1, ...columns.map(({ all }) => all));
  const right = columns.reduce((sum, column) => sum + column.right, 0);
  if (shown.truth && !answers) return null;
  return (
    <figure class="poll" aria-label="The room's answers" data-revealed={Boolean(shown.truth)}>
      {answers > 0 && (
        <ol>
          {columns.map(({ label, name, all, right, correct }, index) => (
            <li key={index} class={correct ? "correct" : ""} title={name}>
              <span class="unseen">{name}: </span>
              <b>
                {correct && <Check size="1em" strokeWidth={3.5} role="img" aria-label="right" />}
                {count(all)}
              </b>
              <i style={{ "--height": all / tallest, "--right": `${(100 * right) / (all || 1)}%` }} />
              <span aria-hidden="true">{label}</span>
            </li>
          ))}
        </ol>
      )}
      <figcaption>
        {shown.truth ? (
          <b>
            {count(right)} of {count(answers)} had it right
          </b>
        ) : (
          `${count(answers)} of ${count(Math.max(answers, status.value.followers))} answered`
        )}
      </figcaption>
      {shown.question.kind === "cell" && maze.kind === "maze" && (
        <OnTheBoard>
          <Heat maze={maze} counts={counts} right={shown.truth?.slots ?? []} />
        </OnTheBoard>
      )}
    </figure>
  );
}

/** @param {{children: import("preact").ComponentChildren}} props */
function OnTheBoard({ children }) {
  const [board, setBoard] = useState(/** @type {Element | null} */ (null));
  useEffect(() => setBoard(document.querySelector(".board[data-grid]")), [frame.value, view.value]);
  return board && createPortal(children, board);
}

/** @param {{maze: import("../../experiment/world.js").Maze, counts: Rooms.Tally["counts"], right: number[]}} props */
function Heat({ maze, counts, right }) {
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  const { width, height, ratio } = useSize(canvas);
  const colours = theme.value;
  const { camera } = view.value;
  useLayoutEffect(() => {
    if (!canvas.current || !width) return;
    const pen = canvasPen(canvas.current, width, height, ratio);
    const grid = new Grid(maze, width, height, camera);
    const chosen = counts.flatMap(([slot, n]) =>
      Number(slot) < maze.cells.length ? [[Number(slot), n]] : [],
    );
    for (const [slot, n] of chosen)
      outline(pen, grid, slot, { fill: colours.terms.old, alpha: 0.14 + (0.42 * n) / chosen[0][1] });
    for (const slot of right)
      outline(pen, grid, slot, { stroke: colours.good, width: Math.min(7, grid.cell / 9) });
    const size = Math.max(11, grid.cell * 0.2);
    for (const [slot, n] of grid.cell < 22 ? [] : chosen) {
      const { x, y } = grid.centre(slot);
      const won = right.includes(slot);
      const wide = size * (0.8 + 0.6 * String(n).length);
      const [left, top] = [x + grid.cell * 0.48 - wide, y + grid.cell * 0.48 - size * 1.4];
      pen.box(left, top, wide, size * 1.4, size * 0.7, { fill: won ? colours.good : colours.terms.old });
      pen.text(String(n), left + wide / 2, top + size * 0.7, { size, fill: colours.card, weight: 700 });
    }
  });
  return <canvas ref={canvas} class="poll-heat" />;
}
