import { useLayoutEffect, useState } from "preact/hooks";

/**
 * An element's size in CSS pixels, and the screen's pixel ratio, which changes with zoom or another display.
 * @param {import("preact").RefObject<HTMLElement | null>} ref
 */
export function useSize(ref) {
  const [size, setSize] = useState({ width: 0, height: 0, ratio: 1 });
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    const measure = () =>
      setSize({ width: element.clientWidth, height: element.clientHeight, ratio: devicePixelRatio });
    const observer = new ResizeObserver(measure);
    const display = matchMedia(`(resolution: ${size.ratio}dppx)`);
    measure();
    observer.observe(element);
    display.addEventListener("change", measure);
    return () => {
      observer.disconnect();
      display.removeEventListener("change", measure);
    };
  }, [size.ratio]);
  return size;
}
