// The boards of a page other than the playground, for Share to make a picture of.
import { useEffect, useRef } from "preact/hooks";

/**
 * @typedef {object} Figure
 * @property {string} caption
 * @property {import("./picture.js").Picture} picture
 * @property {(pen: import("../ui/pens.js").Pen, width: number, height: number) => void} [draw] Where there is more to it than its picture.
 */

/** @type {Set<{current: Figure}>} */
const mounted = new Set();

/** @param {Figure} figure */
export function useFigure(figure) {
  const latest = useRef(figure);
  latest.current = figure;
  useEffect(() => {
    mounted.add(latest);
    return () => mounted.delete(latest);
  }, []);
}

export const figuresOnPage = () => [...mounted].map(({ current }) => current);
