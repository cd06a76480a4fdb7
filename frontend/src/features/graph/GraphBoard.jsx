import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { drawGraph } from "../../board/graph/draw.js";
import { RADIUS } from "../../board/graph/routing.js";
import { lookAtChains, placesOf, Web } from "../../board/graph/web.js";
import { drive } from "../../experiment/playback.js";
import { frame, look, view } from "../../experiment/store.js";
import { useSize } from "../../ui/hooks.js";
import { canvasPen } from "../../ui/pens.js";
import { describe, listen, select, tool } from "../editor/index.js";
import { faults, moving, sketched } from "./sketch.js";
import "./graph.css";

/** @typedef {import("../../experiment/world.js").Graph} Graph */
/** @typedef {import("../../board/graph/placing.js").Point} Point */

const SLOP = 5; // pixels that a tap may wander
const NUDGE = 16;
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };

/** @param {Map<string, number[]>} places */
const keep = (places) => lookAtChains({ places: /** @type {any} */ (Object.fromEntries(places)) });

/** Edits that wait are drawn too. The run's numbers stay for as long as the states are its own. @param {import("../../board/picture.js").Picture} picture */
function withSketch(picture) {
  const graph = sketched.value;
  const { world, theme } = picture;
  if (graph?.kind !== "graph" || world.kind !== "graph") return picture;
  return world.names.every((name, slot) => name === graph.names[slot]) &&
    world.names.length === graph.names.length
    ? { ...picture, world: graph }
    : { world: graph, theme };
}

/**
 * The drawing is a canvas, and each state is an unseen button on top of it.
 * @param {{picture: import("../../board/picture.js").Picture, index: number, label: string}} props
 */
export function GraphBoard({ picture: inForce, index, label }) {
  const picture = useMemo(() => withSketch(inForce), [inForce, sketched.value]);
  const graph = /** @type {Graph} */ (picture.world);
  const element = useRef(/** @type {HTMLDivElement | null} */ (null));
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  const { width, height, ratio } = useSize(element);
  const { camera, selected, chains } = view.value;
  const [cursor, setCursor] = useState(0);
  const [dragged, setDragged] = useState(/** @type {Map<string, number[]> | undefined} */ (undefined));
  const press = useRef(/** @type {Point & {web: Web, moved: boolean} | null} */ (null));
  const web = useMemo(
    () =>
      new Web(graph, width, height, {
        camera,
        places: dragged ?? placesOf(/** @type {Graph} */ (inForce.world)),
        bounds: dragged && press.current?.web.bounds,
      }),
    [graph, width, height, camera, chains.places, dragged],
  );
  const latest = useRef(web);
  latest.current = web;

  useEffect(
    () => (element.current ? listen(element.current, index, () => latest.current, Boolean) : undefined),
    [index],
  );

  const unfinished = faults.value;
  useLayoutEffect(() => {
    if (!canvas.current || !width) return;
    const slots = unfinished.map(({ state }) => graph.names.indexOf(state ?? ""));
    const notices = [...(picture.notices ?? []), { kind: "unfinished", text: "", slots }];
    drawGraph(canvasPen(canvas.current, width, height, ratio), { ...picture, notices }, web);
  }, [picture, web, ratio, unfinished]);

  /** @param {PointerEvent & {currentTarget: HTMLElement}} event */
  function grab(event) {
    event.stopPropagation();
    event.currentTarget.setPointerCapture(event.pointerId);
    press.current = { x: event.clientX, y: event.clientY, web, moved: false };
  }

  /** @param {PointerEvent} event @param {number} slot */
  function drag(event, slot) {
    if (!press.current || !event.buttons) return;
    const [dx, dy] = [event.clientX - press.current.x, event.clientY - press.current.y];
    press.current.moved ||= Math.hypot(dx, dy) > SLOP;
    if (press.current.moved) setDragged(press.current.web.shifted(slot, dx, dy));
  }

  function drop() {
    if (dragged) keep(dragged);
    setDragged(undefined);
  }

  /** @param {MouseEvent} event @param {number} slot */
  function choose(event, slot) {
    if (event.detail && press.current?.moved) return;
    if (tool.value === "drive") driveToward(/** @type {Graph} */ (inForce.world), slot, index);
    else select(slot, index);
  }

  /** The tap that ends Move, which is for those who cannot drag. @param {PointerEvent} event */
  function put(event) {
    if (!moving.value || selected === null || !web.diagram.states[selected] || !element.current) return;
    event.stopPropagation();
    const box = element.current.getBoundingClientRect();
    const from = web.centre(selected);
    keep(web.shifted(selected, event.clientX - box.left - from.x, event.clientY - box.top - from.y));
    moving.value = false;
  }

  /** @param {KeyboardEvent & {currentTarget: HTMLElement}} event @param {number} slot */
  function onKeyDown(event, slot) {
    const [dx, dy] = ARROWS[event.key] ?? [0, 0];
    // A state that was only clicked leaves the arrow keys to the transport.
    if (!(dx + dy) || press.current) return;
    event.preventDefault();
    if (event.shiftKey) return keep(web.shifted(slot, dx * NUDGE, dy * NUDGE));
    const next = (slot + dx + dy + web.diagram.states.length) % web.diagram.states.length;
    const { x, y } = web.centre(next);
    if (x < 0 || y < 0 || x > width || y > height)
      look({ camera: web.moved({ x, y }, { x: width / 2, y: height / 2 }) });
    element.current?.querySelectorAll("button")[next].focus({ preventScroll: true });
  }

  const side = 2 * (RADIUS * web.scale + 5);
  return (
    <div
      ref={element}
      class="board graph"
      role="application"
      aria-label={`${label}: graph of ${graph.names.length} states. Arrow keys go from state to state, and with Shift they move one.`}
      data-step={frame.value?.step ?? 0}
      data-tool={moving.value ? "paint" : undefined}
      onPointerDownCapture={put}
    >
      <canvas ref={canvas} />
      {web.diagram.states.map((_, slot) => (
        <button
          key={slot}
          type="button"
          title={graph.names[slot]}
          aria-label={`State ${describe(picture, slot)}`}
          aria-pressed={slot === selected}
          tabIndex={slot === Math.min(cursor, web.diagram.states.length - 1) ? 0 : -1}
          data-slot={slot}
          style={{ left: `${web.centre(slot).x}px`, top: `${web.centre(slot).y}px`, width: `${side}px` }}
          onPointerDown={grab}
          onPointerMove={(event) => drag(event, slot)}
          onLostPointerCapture={drop}
          onClick={(event) => choose(event, slot)}
          onKeyDown={(event) => onKeyDown(event, slot)}
          onFocus={() => setCursor(slot)}
          onBlur={(event) => {
            if (!event.relatedTarget || !element.current?.querySelector("button:active"))
              press.current = null;
          }}
        />
      ))}
    </div>
  );
}

/** Takes the action that is likeliest to lead to a state. @param {Graph} graph @param {number} slot @param {number} board */
function driveToward({ names, states }, slot, board) {
  const walker = frame.value?.boards[board]?.walker;
  if (!walker) return;
  const chances = Object.entries(states[names[walker.next_slot]]).map(([action, outcomes]) => ({
    action,
    chance: outcomes.reduce((sum, [p, to]) => sum + (to === names[slot] ? p : 0), 0),
  }));
  const [best] = chances.sort((a, b) => b.chance - a.chance);
  if (best?.chance) drive(best.action);
}
