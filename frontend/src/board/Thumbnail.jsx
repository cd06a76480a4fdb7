import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { readWorld } from "../experiment/world.js";
import { theme } from "../lib/theme.js";
import { useSize } from "../ui/hooks.js";
import { canvasPen } from "../ui/pens.js";
import { drawWhole } from "./draw.js";
import { withValues } from "./picture.js";

/** A board that is only looked at. It fills the box that its class gives it. @param {{picture: import("./picture.js").Picture}} props */
export function Thumbnail({ picture }) {
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  const { width, height, ratio } = useSize(canvas);
  useLayoutEffect(() => {
    if (canvas.current && width)
      drawWhole(canvasPen(canvas.current, width, height, ratio), picture, width, height);
  }, [picture, width, height, ratio]);
  return <canvas ref={canvas} class="thumbnail" />;
}

/** @param {string} document A world, or an experiment that holds one. @param {(number | null)[]} [values] */
export function usePicture(document, values) {
  const colours = theme.value;
  return useMemo(() => {
    const fields = JSON.parse(document);
    const picture = { world: readWorld(fields.world ?? fields), theme: colours };
    return values
      ? withValues(picture, [Float32Array.from(values, (value) => value ?? Number.NaN)], 0)
      : picture;
  }, [document, colours, values]);
}
