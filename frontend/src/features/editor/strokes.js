// What pressing, dragging and releasing on a maze does with each tool. Mouse, touch and keyboard all come here.
import { effect, signal } from "@preact/signals";
import { moveToward } from "../../board/geometry.js";
import { drive } from "../../experiment/playback.js";
import { paintState, toggleAction } from "../../experiment/policy.js";
import { experimentId, frame, look, view } from "../../experiment/store.js";
import { changeWorld, withCells, world } from "../../experiment/world.js";
import { tell } from "../../lib/toasts.js";
import { paintable } from "./landmarks.js";
import { line, rectangle, region } from "./shapes.js";
import { freeCharacter, resolve, shape, tool } from "./tools.js";

/** @typedef {import("../../experiment/world.js").Maze} Maze */
/** @typedef {import("./tools.js").Brush} Brush */
/**
 * @typedef {object} Stroke
 * @property {(slot: number) => void} move
 * @property {() => void} end
 * @property {boolean} [spans] It needs two cells, so a click may give the first and another the second.
 */

/** The cells of a shape that is not laid down yet. @type {import("@preact/signals").Signal<number[]>} */
export const preview = signal([]);
/** A stroke that has its first cell and waits for the second. @type {import("@preact/signals").Signal<Stroke | null>} */
export const anchored = signal(null);

export function abandon() {
  anchored.value = null;
  preview.value = [];
}
effect(() => {
  if (tool.value && shape.value && experimentId.value) abandon();
});

/**
 * Begins a stroke. `toward` is the move that points from the middle of the cell to the pointer.
 * Null means that the tool has no use for a drag here.
 * @param {Maze} maze @param {number} slot @param {string} toward @param {number} board
 * @returns {Stroke | null}
 */
export function beginStroke(maze, slot, toward, board) {
  const held = tool.value;
  const tile = maze.palette[maze.cells[slot]];
  if (held === "policy") return policyStroke(maze, slot, toward);
  if (held === "drive") return driveStroke(maze, slot, board);
  if (held === "inspect")
    return tile.start || tile.terminal ? carry(maze, slot, () => select(slot, board)) : null;
  if (held.name === "Portal")
    return span(
      slot,
      (to) => [slot, to],
      (_, to) => layPortal(slot, to),
    );
  const lay = painter(held, paintable(maze, slot));
  if (shape.value === "fill") return { move() {}, end: () => lay(region(maze.cells, slot, maze.width)) };
  if (shape.value === "line") return span(slot, (to) => line(slot, to, maze.width), lay);
  if (shape.value !== "brush")
    return span(slot, (to) => rectangle(slot, to, maze.width, shape.value === "solid"), lay);
  if (maze.cells[slot] === held.character && "SG".includes(held.character))
    return carry(maze, slot, () => {});
  const starts =
    held.name === "Start"
      ? [...maze.cells.keys()].filter((each) => maze.palette[maze.cells[each]].start)
      : [];
  if (starts.length === 1) {
    const moving = carry(maze, starts[0], () => {}, slot);
    moving.move(slot);
    return moving;
  }
  let last = slot;
  lay([slot]);
  return {
    move(to) {
      lay(line(last, to, maze.width));
      last = to;
    },
    end() {},
  };
}

/** @param {number | null} slot @param {number} board */
export function select(slot, board) {
  const same = slot === view.value.selected && board === view.value.board;
  look({ selected: same ? null : slot, board });
}

/** @param {Brush} brush @param {(slot: number) => boolean} mayPaint */
function painter(brush, mayPaint) {
  return (/** @type {number[]} */ slots) => {
    const maze = /** @type {Maze} */ (world.value);
    const { character, added } = resolve(maze, brush);
    const changed = slots.filter((slot) => maze.cells[slot] !== character && mayPaint(slot));
    if (!changed.length) return;
    const cells = maze.cells.slice();
    for (const slot of changed) cells[slot] = character;
    changeWorld({ ...withCells(maze, cells), ...withTiles(maze, added) });
  };
}

/** @param {Maze} maze @param {Maze["palette"]} added */
const withTiles = (maze, added) =>
  Object.keys(added).length ? { tiles: { ...maze.fields.tiles, ...added } } : {};

/**
 * @param {number} from
 * @param {(to: number) => number[]} cover
 * @param {(slots: number[], to: number) => void} lay
 * @returns {Stroke}
 */
function span(from, cover, lay) {
  let last = from;
  preview.value = [from];
  return {
    spans: true,
    move(to) {
      last = to;
      preview.value = cover(to);
    },
    end() {
      abandon();
      lay(cover(last), last);
    },
  };
}

/** Each portal is a new pair of tiles. @param {number} from @param {number} to */
function layPortal(from, to) {
  const maze = /** @type {Maze} */ (world.value);
  if (from === to) return tell("A portal needs two cells: the way in, then the way out.");
  const entrance = freeCharacter(maze.palette, "P");
  const open =
    maze.cells[to] !== "." &&
    !maze.palette[maze.cells[to]].wall &&
    maze.cells.indexOf(maze.cells[to]) === maze.cells.lastIndexOf(maze.cells[to]);
  if (!open && !paintable(maze, from)(to))
    return tell("The way out would replace a start, goal, exit or portal. Choose another cell.");
  const exit = open
    ? maze.cells[to]
    : freeCharacter({ ...maze.palette, [entrance]: {} }, entrance.toLowerCase());
  changeWorld({
    ...withCells(maze, maze.cells.with(from, entrance).with(to, exit)),
    ...withTiles(maze, { [entrance]: { send_to: exit }, ...(open ? {} : { [exit]: {} }) }),
  });
}

/**
 * Drags a start or a goal over the floor, or onto the cell that was `pressed`.
 * @param {Maze} maze @param {number} from @param {() => void} clicked @returns {Stroke}
 */
function carry(maze, from, clicked, pressed = from) {
  let moved = false;
  return {
    move(to) {
      if (to !== from && to !== pressed && maze.cells[to] !== ".") return;
      moved = true;
      changeWorld(withCells(maze, maze.cells.with(from, ".").with(to, maze.cells[from])));
    },
    end: () => moved || clicked(),
  };
}

/** A drag lays arrows along its path. A click near an edge switches that arrow. @param {Maze} maze @param {number} slot @param {string} toward @returns {Stroke} */
function policyStroke(maze, slot, toward) {
  let last = slot;
  let dragged = false;
  return {
    move(to) {
      dragged = true;
      const action = moveBetween(maze, last, to);
      const path =
        maze.fields.moves.includes(action) && action.includes("-") ? [last, to] : line(last, to, maze.width);
      for (const [i, next] of path.slice(1).entries())
        paintMove(maze, path[i], moveBetween(maze, path[i], next));
      last = to;
    },
    end() {
      if (dragged) return;
      look({ selected: slot });
      togglePainted(maze, slot, toward);
    },
  };
}

/** @param {Maze} maze @param {number} slot @param {string} action */
function canPaint({ fields, palette, cells }, slot, action) {
  const { wall, terminal, send_to, exit_reward } = palette[cells[slot]];
  return fields.moves.includes(action) && !wall && !terminal && send_to == null && exit_reward == null;
}

/** @param {Maze} maze @param {number} slot @param {string} action */
function paintMove(maze, slot, action) {
  if (canPaint(maze, slot, action)) paintState(slot, { [action]: 1 });
}

/** @param {Maze} maze @param {number} slot @param {string} action */
export function togglePainted(maze, slot, action) {
  if (!canPaint(maze, slot, action)) return;
  toggleAction(slot, action);
}

/** @param {Maze} maze @param {number} from @param {number} to */
function moveBetween({ width }, from, to) {
  return moveToward((to % width) - (from % width), Math.floor(to / width) - Math.floor(from / width));
}

/** A tap moves the agent one step toward the cell. @param {Maze} maze @param {number} slot @param {number} board @returns {Stroke} */
function driveStroke(maze, slot, board) {
  const walker = frame.value?.boards[board]?.walker;
  const move = walker ? moveBetween(maze, walker.next_slot, slot) : "stay";
  const action = [move, ...move.split("-"), "exit"].find((candidate) => walker?.actions.includes(candidate));
  return { move() {}, end: () => action && drive(action) };
}
