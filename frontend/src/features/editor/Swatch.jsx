import { useLayoutEffect, useRef } from "preact/hooks";
import { decorate, lookOf } from "../../board/tiles.js";
import { theme } from "../../lib/theme.js";
import { canvasPen } from "../../ui/pens.js";

const SIDE = 24;

/** A tile as the board draws it. @param {{character: string, tile: import("../../experiment/world.js").Tile}} props */
export function Swatch({ character, tile }) {
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  const colours = theme.value;
  useLayoutEffect(() => {
    if (!canvas.current) return;
    const pen = canvasPen(canvas.current, SIDE, SIDE, 3);
    const look = lookOf(character, tile, colours);
    const bare = !look.fill && !look.border && !look.start;
    pen.box(1, 1, SIDE - 2, SIDE - 2, 4, {
      fill: look.fill ?? colours.floor,
      stroke: bare ? colours.soft : undefined,
      dash: [2, 3],
    });
    decorate(pen, look, SIDE / 2, SIDE / 2, SIDE - 2, colours);
    const text = look.label.length <= 3 ? look.label : character;
    if (look.kind === "floor")
      pen.text(text, SIDE / 2, SIDE / 2, { size: text.length > 1 ? 10 : 13, fill: colours.ink, weight: 700 });
  }, [character, JSON.stringify(tile), colours]);
  return <canvas ref={canvas} class="swatch" />;
}
