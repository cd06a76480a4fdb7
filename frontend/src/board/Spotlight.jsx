import { useEffect, useState } from "preact/hooks";
import { world } from "../experiment/world.js";
import "./spotlight.css";

/** @typedef {{left: number, top: number, width: number, height: number}} Box */

/** A board's box on the screen, and a state's box within that. @param {Element} board @param {number} slot @returns {Box[]} */
function boxesOf(board, slot) {
  const { left, top, width, height } = board.getBoundingClientRect();
  const shown = world.value;
  const whole = { left, top, width, height };
  if (shown.kind === "graph") {
    const node = board.querySelector(`[data-slot="${slot}"]`)?.getBoundingClientRect();
    return node
      ? [whole, { left: node.left - left, top: node.top - top, width: node.width, height: node.height }]
      : [];
  }
  const [x, y, cell] = (board.getAttribute("data-grid") ?? "").split(" ").map(Number);
  const [row, column] = [Math.floor(slot / shown.width), slot % shown.width];
  const lit = { left: x + column * cell, top: y + row * cell, width: cell, height: cell };
  return cell && row < shown.height ? [whole, lit] : [];
}

/** @param {Box} box */
const inPixels = (box) =>
  Object.fromEntries(Object.entries(box).map(([side, length]) => [side, `${length}px`]));

/** Fades every board on the page but for one state. It follows them through zooms and resizes. With `ring`, it only marks the state. @param {{slot: number, ring?: boolean}} props */
export function Spotlight({ slot, ring }) {
  const [measured, setMeasured] = useState("[]");
  useEffect(() => {
    let request = 0;
    const measure = () => {
      const boards = [...document.querySelectorAll("main :is(.board, [data-grid])")];
      setMeasured(
        JSON.stringify(boards.map((board) => boxesOf(board, slot)).filter((boxes) => boxes.length)),
      );
      request = requestAnimationFrame(measure);
    };
    measure();
    return () => cancelAnimationFrame(request);
  }, [slot]);
  /** @type {Box[][]} */
  const boards = JSON.parse(measured);
  return boards.map(([whole, lit], index) => (
    <div key={index} class={`spotlight ${world.value.kind}-light`} data-ring={ring} style={inPixels(whole)}>
      <i style={inPixels(lit)} />
    </div>
  ));
}
