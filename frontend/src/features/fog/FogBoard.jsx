import { useLayoutEffect, useRef } from "preact/hooks";
import { scaleFor } from "../../board/colours.js";
import { drawWhole } from "../../board/draw.js";
import { useFigure } from "../../board/figures.js";
import { Grid, moveToward } from "../../board/geometry.js";
import { boxSize, drawMaze } from "../../board/maze.js";
import { drawOverlay } from "../../board/overlay.js";
import { TableButton } from "../../board/Table.jsx";
import { frame } from "../../experiment/store.js";
import { world } from "../../experiment/world.js";
import { floats } from "../../lib/binary.js";
import { theme } from "../../lib/theme.js";
import { useSize } from "../../ui/hooks.js";
import { canvasPen } from "../../ui/pens.js";

/**
 * @typedef {object} Sheet A picture, and a word for some of a maze's cells.
 * @property {import("../../board/picture.js").Picture} picture
 * @property {(slot: number) => string | undefined} [word]
 * @property {string} [heading] What the words or the numbers are.
 */

const NO_ARROWS = { actions: [], policy: new Uint8Array(), q: null, mistakes: null, guessed: null };
const ROOM_FOR_WORDS = 20;
const FAINT = 0.005; // of the highest chance: below this, a tint would not show

/** @param {Float32Array} shown @param {import("../../board/colours.js").Scale["kind"]} kind */
export function heatMap(shown, kind) {
  // The last colour of the series is a grey, which would pass for a wall.
  const scale = scaleFor([shown], kind, { ...theme.value, series: theme.value.series.slice(0, -1) });
  return { world: world.value, theme: theme.value, tables: { ...NO_ARROWS, shown }, scale };
}

/** The world as it is: cells that look alike share a mark and a colour. @param {Wire.Fog} fog @param {number} [slot] The agent's. @returns {Sheet} */
export function worldSheet({ looks, marks }, slot) {
  const numbers = floats(looks);
  const walker = slot === undefined ? null : { slot, next_slot: slot, trail: [slot] };
  const board = /** @type {any} */ ({ walker, explanation: { marks: [], numbers: [] } });
  const plain = { world: world.value, theme: theme.value };
  const picture = { ...(marks.length ? heatMap(numbers, "category") : plain), board };
  return { picture, heading: "Looks like", word: (at) => marks[numbers[at]] };
}

/** Chances as a heat map. @param {Float32Array} chances @param {number} most @returns {Sheet} */
export function beliefSheet(chances, most) {
  const picture = heatMap(
    chances.map((chance) => (chance < most * FAINT ? 0 : chance)),
    "amount",
  );
  const word = (/** @type {number} */ slot) => {
    const share = Math.round(100 * chances[slot]);
    return share ? `${share === 100 && chances[slot] < 1 ? ">99" : share}%` : undefined;
  };
  return { picture, heading: "Chance", word };
}

/** @param {import("../../ui/pens.js").Pen} pen @param {Sheet} sheet @param {number} width @param {number} height */
function drawSheet(pen, { picture, word }, width, height) {
  if (picture.world.kind === "graph") return drawWhole(pen, picture, width, height);
  const grid = new Grid(picture.world, width, height);
  drawMaze(pen, picture, grid);
  const size = Math.min(Math.max(10, boxSize(grid) * 0.27), 28);
  const agent = picture.board?.walker?.slot;
  if (word && grid.cell >= ROOM_FOR_WORDS)
    grid.each(
      (slot, x, y) => slot !== agent && pen.text(word(slot) ?? "", x, y, { size, fill: picture.theme.ink }),
    );
  drawOverlay(pen, picture, grid);
}

/**
 * A titled board that is only looked at, or tapped to move from the cell `from` toward the tap.
 * @param {{title: import("preact").ComponentChildren, label: string, sheet: Sheet, from?: number, onMove?: (move: string) => void, children?: import("preact").ComponentChildren}} props
 */
export function FogBoard({ title, label, sheet, from, onMove, children }) {
  const { picture, word, heading } = sheet;
  useFigure({ picture, caption: label, draw: (pen, ...size) => drawSheet(pen, sheet, ...size) });
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  const { width, height, ratio } = useSize(canvas);
  const maze = picture.world.kind === "maze" ? picture.world : null;
  const grid = maze && new Grid(maze, width, height);

  useLayoutEffect(() => {
    if (!canvas.current || !width) return;
    drawSheet(canvasPen(canvas.current, width, height, ratio), sheet, width, height);
  }, [picture, width, height, ratio]);

  /** @param {MouseEvent} event */
  function tap({ offsetX, offsetY }) {
    if (!grid || from === undefined) return;
    const { x, y } = grid.centre(from);
    const across = offsetX - x;
    const down = offsetY - y;
    const reach = Math.max(Math.abs(across), Math.abs(down), grid.cell / 2);
    const straight = moveToward(Math.trunc(across / reach), Math.trunc(down / reach));
    const slanted = moveToward(Math.round(across / reach), Math.round(down / reach));
    onMove?.(grid.maze.fields.moves.includes(slanted) ? slanted : straight);
  }

  return (
    <figure class="fog-board">
      <figcaption>{title}</figcaption>
      <div
        role="img"
        aria-label={label}
        data-step={frame.value?.step ?? 0}
        data-grid={grid && [grid.left, grid.top, grid.cell].join(" ")}
      >
        <canvas ref={canvas} class={onMove && grid ? "walkable" : ""} onClick={tap} />
      </div>
      <TableButton label={label} picture={picture} heading={heading} word={word} />
      {children}
    </figure>
  );
}

/** Boards side by side or one above another, whichever makes them larger. @param {{count: number, children: import("preact").ComponentChildren}} props */
export function FogBoards({ count, children }) {
  const area = useRef(/** @type {HTMLDivElement | null} */ (null));
  const { width, height } = useSize(area);
  const shown = world.value;
  const aspect = shown.kind === "maze" ? shown.width / shown.height : 1.4;
  const beside =
    Math.min(width / count / aspect, height - CAPTION) >= Math.min(width / aspect, height / count - CAPTION);
  return (
    <div ref={area} class="fog-boards" style={{ "--aspect": aspect, "--columns": beside ? count : 1 }}>
      {children}
    </div>
  );
}
const CAPTION = 60; // pixels that a board loses to its caption, and a bias toward side by side
