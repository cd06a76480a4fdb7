// The keyboard on a focused board: a cursor that does all that the pointer does.
import { DIRECTIONS } from "../../board/geometry.js";
import { look } from "../../experiment/store.js";
import { abandon, anchored, beginStroke, select, togglePainted } from "./strokes.js";
import { tool } from "./tools.js";

/** @type {Record<string, string>} */
export const KEY_MOVES = {
  ArrowUp: "up",
  ArrowDown: "down",
  ArrowLeft: "left",
  ArrowRight: "right",
  Home: "up-left",
  PageUp: "up-right",
  End: "down-left",
  PageDown: "down-right",
  Clear: "stay",
};

/** The stroke that Shift and the arrows are making. @type {import("./strokes.js").Stroke | null} */
let dragging = null;

/**
 * Arrows move the cursor, Enter clicks, and Shift with the arrows drags.
 * @param {KeyboardEvent} event @param {import("../../board/geometry.js").Grid} grid @param {number} board @param {number} cursor
 * @returns {number | null} Where the cursor is now, or null if the key was not for the board.
 */
export function boardKey(event, grid, board, cursor) {
  const move = event.key.startsWith("Arrow") && tool.value !== "drive" ? KEY_MOVES[event.key] : undefined;
  if (!move && event.key !== "Enter") return null;
  const [dx, dy] = DIRECTIONS[move ?? "stay"];
  const { maze } = grid;
  if (!move) {
    const stroke = anchored.value ?? beginStroke(maze, cursor, "stay", board);
    if (stroke?.spans && !anchored.value) anchored.value = stroke;
    else if (stroke) stroke.end();
    else select(cursor, board);
    return cursor;
  }
  if (event.altKey && tool.value === "policy") {
    togglePainted(maze, cursor, move);
    return cursor;
  }
  const from = grid.centre(cursor);
  const to = grid.slotAt(from.x + dx * grid.cell, from.y + dy * grid.cell, true) ?? cursor;
  if (event.shiftKey && !anchored.value) dragging ??= beginStroke(maze, cursor, "stay", board);
  if (to !== cursor) (dragging ?? anchored.value)?.move(to);
  const { x, y } = grid.centre(to);
  if (x < 0 || y < 0 || x > grid.width || y > grid.height)
    look({ camera: grid.moved({ x, y }, { x: grid.width / 2, y: grid.height / 2 }) });
  return to;
}

/** Letting go of Shift, or leaving the board, ends a drag. @param {Event} event */
export function boardKeyUp(event) {
  if (event instanceof KeyboardEvent && event.key === "Escape") abandon();
  if (event instanceof KeyboardEvent && event.key !== "Shift") return;
  dragging?.end();
  dragging = null;
}
