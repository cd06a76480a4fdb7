import { useLayoutEffect, useRef } from "preact/hooks";
import { useSize } from "../ui/hooks.js";
import { drawWhole } from "./draw.js";
import { canvasPen } from "./pens.js";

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
