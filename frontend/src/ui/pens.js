// A board or a chart is drawn once, with a pen: on a canvas for the screen and PNG, or as SVG.

/**
 * @typedef {{fill?: string, stroke?: string, width?: number, alpha?: number, dash?: number[], cap?: "round" | "butt"}} Paint
 * @typedef {{size: number, fill: string, weight?: number, align?: "left" | "center" | "right", maths?: boolean, upward?: boolean}} Type
 *
 * @typedef {object} Pen
 * @property {(x: number, y: number, w: number, h: number, radius: number, paint: Paint) => void} box
 * @property {(x: number, y: number, w: number, h: number, fill?: string, gap?: number) => void} patch Whole pixels, less a gap at the right and below. With no fill, they are cleared.
 * @property {(x: number, y: number, radius: number, paint: Paint) => void} disc
 * @property {(lines: number[][], paint: Paint) => void} shapes Each is x, y, x, y…; filled ones are closed.
 * @property {(text: string, x: number, y: number, type: Type) => void} text Centred on `y`.
 * @property {(image: ImageData, x: number, y: number, w: number, h: number) => void} pixels
 * @property {(x: number, y: number, w: number, h: number, draw: () => void) => void} within Of what `draw` draws, only this box shows.
 */

const SANS = "Inter, Helvetica, Arial, sans-serif";
const SERIF = "'STIX Two Text', Georgia, serif";
const MIDDLE = 0.36; // of the type size: from the middle of a digit down to its baseline

/** @param {number} size @param {number} weight @param {boolean} [maths] */
const fontOf = (size, weight, maths) =>
  `${maths ? "italic " : ""}${weight} ${size.toFixed(1)}px ${maths ? SERIF : SANS}`;

/** @type {CanvasRenderingContext2D | undefined} */
let ruler;

/** @param {string} text @param {number} size @param {number} weight @param {boolean} [maths] */
export function widthOf(text, size, weight, maths) {
  ruler ??= /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
  ruler.font = fontOf(size, weight, maths);
  return ruler.measureText(text).width;
}

/** @param {ImageData} image */
function toCanvas(image) {
  const canvas = Object.assign(document.createElement("canvas"), {
    width: image.width,
    height: image.height,
  });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}

/**
 * Gives the canvas `ratio` pixels to a unit, and clears it unless what it holds is to be `kept`.
 * @param {HTMLCanvasElement} canvas @param {number} width @param {number} height @param {number} [ratio]
 * @param {boolean} [kept]
 * @returns {Pen}
 */
export function canvasPen(canvas, width, height, ratio = devicePixelRatio, kept = false) {
  const size = { width: Math.round(width * ratio), height: Math.round(height * ratio) };
  if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const pen = resumedPen(context, ratio);
  if (!kept) context.clearRect(0, 0, width + 1, height + 1);
  return pen;
}

/** Draws over what a canvas holds. @param {CanvasRenderingContext2D} context @returns {Pen} */
export function resumedPen(context, ratio = devicePixelRatio) {
  context.setTransform(ratio, 0, 0, ratio, 0, 0);
  context.lineJoin = "round";
  context.textBaseline = "alphabetic";
  // Setting a style parses it anew each time.
  let [font, filling] = ["", ""];

  /** @param {Paint} paint */
  function finish({ fill, stroke, width = 1, alpha = 1, dash = [], cap = "round" }) {
    if (alpha < 1) context.globalAlpha = alpha;
    if (fill) {
      if (fill !== filling) context.fillStyle = filling = fill;
      context.fill();
    }
    if (stroke) {
      context.strokeStyle = stroke;
      context.lineWidth = width;
      context.lineCap = cap;
      context.setLineDash(dash);
      context.stroke();
    }
    if (alpha < 1) context.globalAlpha = 1;
  }

  const snap = (/** @type {number} */ x) => Math.round(x * ratio + 1e-6) / ratio;

  return {
    patch(x, y, w, h, fill, gap = 0) {
      const [left, top] = [snap(x), snap(y)];
      const across = snap(x + w) - left - snap(gap);
      const down = snap(y + h) - top - snap(gap);
      if (!fill) return context.clearRect(left, top, across, down);
      if (fill !== filling) context.fillStyle = filling = fill;
      context.fillRect(left, top, across, down);
    },
    box(x, y, w, h, radius, paint) {
      context.beginPath();
      if (radius > 0) context.roundRect(x, y, w, h, radius);
      else context.rect(x, y, w, h);
      finish(paint);
    },
    disc(x, y, radius, paint) {
      context.beginPath();
      context.arc(x, y, radius, 0, 2 * Math.PI);
      finish(paint);
    },
    shapes(lines, paint) {
      for (const line of lines) {
        context.beginPath();
        for (let i = 0; i < line.length; i += 2) context.lineTo(line[i], line[i + 1]);
        if (paint.fill) context.closePath();
        finish(paint);
      }
    },
    text(text, x, y, { size, fill, weight = 600, align = "center", maths, upward }) {
      const wanted = fontOf(size, weight, maths);
      if (wanted !== font) context.font = font = wanted;
      context.textAlign = align;
      if (fill !== filling) context.fillStyle = filling = fill;
      if (!upward) return context.fillText(text, x, y + MIDDLE * size);
      context.save();
      context.rotate(-Math.PI / 2);
      context.fillText(text, -y, x + MIDDLE * size);
      context.restore();
    },
    within(x, y, w, h, draw) {
      context.save();
      context.beginPath();
      context.rect(x, y, w, h);
      context.clip();
      draw();
      context.restore();
      [font, filling] = ["", ""];
    },
    pixels(image, x, y, w, h) {
      context.imageSmoothingEnabled = w * ratio < image.width;
      context.drawImage(toCanvas(image), x, y, w, h);
    },
  };
}

/** @param {number} width @param {number} height @returns {Pen & {source: () => string}} */
export function svgPen(width, height) {
  /** @param {string} tag @param {Record<string, string | number | undefined>} attributes */
  function element(tag, attributes) {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) {
      if (value !== undefined)
        made.setAttribute(name, String(typeof value === "number" ? round(value) : value));
    }
    return made;
  }
  const round = (/** @type {number} */ x) => Math.round(x * 100) / 100;
  const svg = element("svg", {
    width,
    height,
    viewBox: `0 0 ${width} ${height}`,
    "font-family": SANS,
    "stroke-linecap": "round",
    "stroke-linejoin": "round",
  });
  /** @param {Paint} paint */
  const painted = ({ fill = "none", stroke, width, alpha, dash, cap }) => ({
    fill,
    stroke,
    "stroke-width": width,
    opacity: alpha,
    "stroke-dasharray": dash?.join(" ") || undefined,
    "stroke-linecap": cap,
  });

  return {
    patch: (x, y, w, h, fill, gap = 0) =>
      svg.append(element("rect", { x, y, width: w - gap, height: h - gap, ...painted({ fill }) })),
    box: (x, y, width, height, rx, paint) =>
      svg.append(element("rect", { x, y, width, height, rx, ...painted(paint) })),
    disc: (cx, cy, r, paint) => svg.append(element("circle", { cx, cy, r, ...painted(paint) })),
    shapes(lines, paint) {
      const d = lines.map((line) => `M${line.map(round).join(" ")}${paint.fill ? "Z" : ""}`).join("");
      if (d) svg.append(element("path", { d, ...painted(paint) }));
    },
    text(text, x, y, { size, fill, weight = 600, align = "center", maths, upward }) {
      const anchor = { left: "start", center: "middle", right: "end" }[align];
      const face = maths ? { "font-family": SERIF, "font-style": "italic" } : {};
      const made = element("text", {
        // Whatever font the reader has, the text keeps the width that it was laid out with.
        textLength: widthOf(text, size, weight, maths),
        transform: upward ? `rotate(-90 ${round(x)} ${round(y)})` : undefined,
        lengthAdjust: "spacingAndGlyphs",
        x,
        y: y + MIDDLE * size,
        fill,
        "font-size": size,
        "font-weight": weight,
        "text-anchor": anchor,
        ...face,
      });
      made.textContent = text.replace(/\p{Cc}/gu, " ");
      svg.append(made);
    },
    pixels: (image, x, y, width, height) =>
      svg.append(
        element("image", {
          x,
          y,
          width,
          height,
          href: toCanvas(image).toDataURL(),
          "image-rendering": "pixelated",
        }),
      ),
    within(x, y, width, height, draw) {
      const first = svg.children.length;
      draw();
      const group = element("g", { "clip-path": `url(#box-${first})` });
      group.append(...[...svg.children].slice(first));
      const clip = element("clipPath", { id: `box-${first}` });
      clip.append(element("rect", { x, y, width, height }));
      svg.append(clip, group);
    },
    source: () => new XMLSerializer().serializeToString(svg),
  };
}
