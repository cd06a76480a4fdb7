/**
 * Shrinks the type of `sized`, a pixel at a time, until none of `boxes` has to scroll.
 * @param {HTMLElement} sized @param {Element[]} boxes @param {number} smallest
 */
export function shrinkToFit(sized, boxes, smallest) {
  const overflows = (/** @type {Element} */ box) =>
    box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;
  let size = Number.parseFloat(getComputedStyle(sized).fontSize);
  while (size > smallest && boxes.some(overflows)) {
    size = Math.max(smallest, size - 1);
    sized.style.fontSize = `${size}px`;
  }
}

/** However often the result is called, `act` runs once, before the next paint. @param {() => void} act */
export function oncePerFrame(act) {
  let request = 0;
  return () => {
    cancelAnimationFrame(request);
    request = requestAnimationFrame(act);
  };
}
