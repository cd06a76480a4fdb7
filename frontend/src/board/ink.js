// Where a drawing has put its words and symbols, so that a badge can keep clear of them.

/** @typedef {{left: number, top: number, right: number, bottom: number}} Area */

/** A little more than the width of digits in the board's font. @param {string} text @param {number} size */
export const textWidth = (text, size) =>
  size * 0.62 * (text.length - 0.5 * (text.match(/[. ]/g)?.length ?? 0));

/** @param {number} x @param {number} y @param {number} width @param {number} height @returns {Area} */
export const around = (x, y, width, height) => ({
  left: x - width / 2,
  top: y - height / 2,
  right: x + width / 2,
  bottom: y + height / 2,
});

/** @param {Area} a @param {Area} b */
export const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** @param {Area} a @param {Area} b */
export const within = (a, b) =>
  a.left >= b.left && a.right <= b.right && a.top >= b.top && a.bottom <= b.bottom;

/**
 * The areas that `draw` would ink. Nothing is drawn.
 * @param {(pen: import("../ui/pens.js").Pen) => void} draw
 * @param {number} ground A box or a shape that is this large is a background or an outline, and is left out.
 */
export function inkOf(draw, ground) {
  /** @type {Area[]} */
  const areas = [];
  /** @param {Area} area */
  function figure(area) {
    if (Math.max(area.right - area.left, area.bottom - area.top) < ground) areas.push(area);
  }
  draw({
    patch() {},
    pixels() {},
    within: (_x, _y, _width, _height, draw) => draw(),
    box: (x, y, width, height) => figure({ left: x, top: y, right: x + width, bottom: y + height }),
    disc: (x, y, radius) => figure(around(x, y, 2 * radius, 2 * radius)),
    shapes(lines) {
      for (const line of lines) {
        const xs = line.filter((_, i) => i % 2 === 0);
        const ys = line.filter((_, i) => i % 2 === 1);
        figure({
          left: Math.min(...xs),
          top: Math.min(...ys),
          right: Math.max(...xs),
          bottom: Math.max(...ys),
        });
      }
    },
    text(text, x, y, { size, align = "center" }) {
      const width = textWidth(text, size);
      areas.push(around(x + width * { left: 0.5, center: 0, right: -0.5 }[align], y, width, size * 0.8));
    },
  });
  return areas;
}
