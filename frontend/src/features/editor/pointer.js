// Mouse, pen and fingers on a board: strokes, panning, and pinching or wheeling to zoom.
import { moveToward } from "../../board/geometry.js";
import { look } from "../../experiment/store.js";
import { tell } from "../../lib/toasts.js";
import { abandon, anchored, beginStroke, select } from "./strokes.js";
import { tool } from "./tools.js";

/** @typedef {import("../../board/geometry.js").Grid} Grid */
/** @typedef {{x: number, y: number}} Point */

const SLOP = 6; // pixels that a tap may wander
const PINCH_WINDOW = 90; // ms in which a second finger turns a touch into a pinch, before it has painted

/**
 * @param {HTMLElement} element
 * @param {number} board
 * @param {() => Grid} layout As it is on screen now.
 * @param {(slot: number | null) => void} hover
 * @returns {() => void} Stops listening.
 */
export function listen(element, board, layout, hover) {
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  /** @type {{at: Point, slot: number | null, last: number | null, begun: boolean, stroke: import("./strokes.js").Stroke | null, pans: boolean, moved: boolean, time: number} | null} */
  let press = null;

  /** @param {MouseEvent} event */
  function pointOf(event) {
    const box = element.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top };
  }

  function begin() {
    const grid = layout();
    if (!press || press.begun) return;
    press.begun = true;
    if (press.pans || press.slot === null) return;
    anchored.value?.move(press.slot);
    press.stroke =
      anchored.value ?? beginStroke(grid.maze, press.slot, toward(grid, press.slot, press.at), board);
  }

  /** @param {PointerEvent} event */
  function down(event) {
    const at = pointOf(event);
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, at);
    if (pointers.size > 1) {
      press = null;
      return abandon();
    }
    const slot = layout().slotAt(at.x, at.y);
    press = {
      at,
      slot,
      last: slot,
      begun: false,
      stroke: null,
      pans: event.button !== 0,
      moved: false,
      time: event.timeStamp,
    };
    if (event.pointerType !== "touch") begin();
  }

  /** @param {PointerEvent} event */
  function move(event) {
    const grid = layout();
    const at = pointOf(event);
    const before = pointers.get(event.pointerId);
    if (!before) {
      const slot = grid.slotAt(at.x, at.y);
      if (slot !== null) anchored.value?.move(slot);
      return hover(slot);
    }
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    pointers.set(event.pointerId, at);
    if (other) return pinch(grid, other, before, at);
    if (!press) return;
    const far = Math.hypot(at.x - press.at.x, at.y - press.at.y) > SLOP;
    press.moved ||= far;
    if (!press.begun && !(far && event.timeStamp - press.time > PINCH_WINDOW)) return;
    begin();
    if (!press.stroke)
      return press.moved && grid.zoom > 1 ? look({ camera: grid.moved(before, at) }) : undefined;
    const slot = grid.slotAt(at.x, at.y, true) ?? 0;
    if (slot !== press.last) press.stroke.move(slot);
    press.last = slot;
    hover(slot);
  }

  /** @param {PointerEvent} event */
  function up(event) {
    if (press && !press.begun && event.type === "pointerup") {
      begin();
      if (press.moved) move(event);
    }
    pointers.delete(event.pointerId);
    const ended = press;
    press = null;
    if (event.pointerType === "touch") hover(null);
    if (!ended || event.type === "pointercancel") return abandon();
    const { stroke, slot, last, moved, pans } = ended;
    const grid = layout();
    if (stroke?.spans && slot === last && !anchored.value) anchored.value = stroke;
    else if (stroke) stroke.end();
    else if (!moved) select(slot, board);
    else if (!pans && tool.value === "inspect" && grid.zoom === 1 && grid.maze.kind === "maze")
      tell("To draw, pick Wall or another tile first.");
  }

  /** @param {WheelEvent} event */
  function wheel(event) {
    const grid = layout();
    event.preventDefault();
    const lines = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    look({
      camera: grid.moved(
        pointOf(event),
        pointOf(event),
        Math.exp(-event.deltaY * lines * (event.ctrlKey ? 0.01 : 0.002)),
      ),
    });
  }

  const stop = new AbortController();
  const options = { signal: stop.signal, passive: false };
  element.addEventListener("pointerdown", down, options);
  element.addEventListener("pointermove", move, options);
  element.addEventListener("pointerup", up, options);
  element.addEventListener("pointercancel", up, options);
  element.addEventListener("pointerleave", () => hover(null), options);
  element.addEventListener("wheel", wheel, options);
  element.addEventListener("contextmenu", (event) => event.preventDefault(), options);
  return () => stop.abort();
}

/** One finger has gone from `before` to `after` while the other rests. @param {Grid} grid @param {Point} other @param {Point} before @param {Point} after */
function pinch(grid, other, before, after) {
  const middle = (/** @type {Point} */ { x, y }) => ({ x: (x + other.x) / 2, y: (y + other.y) / 2 });
  const apart = (/** @type {Point} */ { x, y }) => Math.max(1, Math.hypot(x - other.x, y - other.y));
  look({ camera: grid.moved(middle(before), middle(after), apart(after) / apart(before)) });
}

/** The move that points from the middle of a cell to a point in it. @param {Grid} grid @param {number} slot @param {Point} at */
function toward(grid, slot, at) {
  const centre = grid.centre(slot);
  const [dx, dy] = [(at.x - centre.x) / grid.cell, (at.y - centre.y) / grid.cell];
  const ninth = moveToward(Math.round(dx * 3), Math.round(dy * 3));
  if (ninth === "stay" || grid.maze.fields.moves.includes(ninth)) return ninth;
  return Math.abs(dx) > Math.abs(dy) ? moveToward(dx, 0) : moveToward(0, dy);
}
