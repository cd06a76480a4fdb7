import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { changesBetween } from "../../board/changes.js";
import { Grid } from "../../board/geometry.js";
import { drawMaze } from "../../board/maze.js";
import { drawOverlay, outline } from "../../board/overlay.js";
import { frame, view } from "../../experiment/store.js";
import { stateName } from "../../experiment/world.js";
import { number } from "../../lib/format.js";
import { useSize } from "../../ui/hooks.js";
import { canvasPen } from "../../ui/pens.js";
import { boardKey, boardKeyUp } from "./keyboard.js";
import { listen } from "./pointer.js";
import { preview } from "./strokes.js";
import { tool } from "./tools.js";

const STRIDE = 140; // ms that the agent takes over a move
const SHORTEST = 20; // pixels of a move that is worth showing
const calm = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * Two canvases: the cells below, and above them whatever moves.
 * @param {{picture: import("../../board/picture.js").Picture, maze: import("../../experiment/world.js").Maze, index: number, label: string}} props
 */
export function MazeBoard({ picture, maze: world, index, label }) {
  const element = useRef(/** @type {HTMLDivElement | null} */ (null));
  const below = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  const above = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  const { width, height, ratio } = useSize(element);
  const [hovered, setHovered] = useState(/** @type {number | null} */ (null));
  const [cursor, setCursor] = useState(/** @type {number | null} */ (null));
  const { theme } = picture;
  const { camera, selected, speed } = view.value;
  const step = frame.value?.step ?? 0;
  const slots = world.cells.length;
  const layout = useMemo(() => new Grid(world, width, height, camera), [world, width, height, camera]);
  const latest = useRef(layout);
  latest.current = layout;
  const painted = useRef(/** @type {{picture: typeof picture, layout: Grid, ratio: number} | null} */ (null));
  const stride = useRef({ step, since: 0 });
  if (stride.current.step !== step) {
    const brisk = frame.value?.playing && (speed > 8 || !speed);
    const gentle = step === stride.current.step + 1 && !calm.matches && !brisk && layout.cell >= SHORTEST;
    stride.current = { step, since: gentle ? performance.now() : 0 };
  }

  useEffect(
    () => (element.current ? listen(element.current, index, () => latest.current, setHovered) : undefined),
    [index],
  );

  useLayoutEffect(() => {
    if (!below.current || !width) return;
    const before = painted.current;
    const changed =
      before?.ratio === ratio ? changesBetween(before.picture, before.layout, picture, layout) : undefined;
    painted.current = { picture, layout, ratio };
    drawMaze(canvasPen(below.current, width, height, ratio, Boolean(changed)), picture, layout, changed);
  }, [picture, layout, ratio]);

  const pending = preview.value;
  useLayoutEffect(() => {
    let request = 0;
    const paint = () => {
      if (!above.current || !width) return;
      const pen = canvasPen(above.current, width, height, ratio);
      const share = Math.min(1, (performance.now() - stride.current.since) / STRIDE);
      drawOverlay(pen, picture, layout, share * (2 - share));
      const covered = new Set(pending);
      if (covered.size)
        layout.each(
          (slot) => covered.has(slot) && outline(pen, layout, slot, { fill: theme.ink, alpha: 0.45 }),
        );
      if (hovered !== null && hovered < slots)
        outline(pen, layout, hovered, { stroke: theme.ink, width: 2, alpha: 0.45 });
      for (const slot of [selected, cursor]) {
        if (slot === null || slot >= slots) continue;
        outline(pen, layout, slot, { stroke: theme.card, width: 5 });
        outline(pen, layout, slot, {
          stroke: theme.ink,
          width: 3,
          dash: slot === cursor ? undefined : [7, 7],
        });
      }
      if (share < 1) request = requestAnimationFrame(paint);
    };
    paint();
    return () => cancelAnimationFrame(request);
  }, [picture, layout, ratio, hovered, cursor, selected, pending]);

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    // A board that was only clicked has no cursor, and leaves the arrow keys to the transport.
    const next = cursor === null ? null : boardKey(event, layout, index, Math.min(cursor, slots - 1));
    if (next === null) return;
    event.preventDefault();
    setCursor(next);
  }

  const size = `maze of ${world.height} rows and ${world.width} columns`;
  const held = tool.value;
  return (
    <div
      ref={element}
      class="board"
      role="application"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: an application takes the focus, and its own keys
      tabIndex={0}
      aria-label={`${label}: ${size}. Arrow keys move the cursor, and Enter uses the tool.`}
      data-step={step}
      data-tool={typeof held === "object" ? "paint" : held}
      data-grid={[layout.left, layout.top, layout.cell].join(" ")}
      onKeyDown={onKeyDown}
      onKeyUp={boardKeyUp}
      onFocus={(event) => event.currentTarget.matches(":focus-visible") && setCursor(selected ?? 0)}
      onBlur={(event) => {
        boardKeyUp(event);
        setCursor(null);
      }}
    >
      <canvas ref={below} />
      <canvas ref={above} />
      <p class="unseen" aria-live={frame.value?.playing ? "off" : "polite"}>
        {cursor !== null && cursor < slots && describe(picture, cursor)}
      </p>
    </div>
  );
}

/** A cell in words, for a screen reader. @param {import("../../board/picture.js").Picture} picture @param {number} slot */
export function describe({ world, tables }, slot) {
  const tile = world.kind === "maze" ? Object.keys(world.palette[world.cells[slot]] ?? {}) : [];
  const best = tables?.actions.filter((_, a) => tables.policy[slot * tables.actions.length + a]) ?? [];
  const value = tables && !Number.isNaN(tables.shown[slot]) ? [number(tables.shown[slot])] : [];
  return [stateName(world, slot), ...tile, ...value, best.join(" or ")].filter(Boolean).join(", ");
}
