// What a method shows of its insides: figures, curves, small maps, and the surface that it descends.
import { useLayoutEffect, useRef } from "preact/hooks";
import { channels } from "../../board/colours.js";
import { Legend } from "../../board/Layers.jsx";
import { withValues } from "../../board/picture.js";
import { Thumbnail } from "../../board/Thumbnail.jsx";
import { board } from "../../experiment/store.js";
import { world } from "../../experiment/world.js";
import { floats } from "../../lib/binary.js";
import { compact } from "../../lib/format.js";
import { theme } from "../../lib/theme.js";
import { useSize } from "../../ui/hooks.js";
import { Plot } from "../../ui/Plot.jsx";
import { canvasPen } from "../../ui/pens.js";

/** @param {{exhibit: Wire.Board["exhibits"][number]}} props */
export function Exhibit({ exhibit }) {
  return (
    <section class="exhibit">
      <h3>{exhibit.title}</h3>
      {exhibit.kind === "facts" && (
        <dl>
          {exhibit.facts.map(([label, text]) => (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{text}</dd>
            </div>
          ))}
        </dl>
      )}
      {exhibit.kind === "plot" && (
        <Plot
          label={exhibit.title}
          yLabel={exhibit.y_label}
          xLabel={exhibit.x_label}
          logY={exhibit.log}
          series={exhibit.series.map(({ name, x, y }) => ({ name, x: floats(x), y: floats(y) }))}
          goal={exhibit.goal === null ? null : { level: exhibit.goal, label: exhibit.goal_label }}
        />
      )}
      {exhibit.kind === "maps" && <Maps exhibit={exhibit} />}
      {exhibit.kind === "surface" && <Surface exhibit={exhibit} />}
      <small class="aside">{exhibit.caption}</small>
    </section>
  );
}

/** @param {{exhibit: Wire.Maps}} props */
function Maps({ exhibit: { maps, same_scale } }) {
  const values = maps.map((map) => floats(map.values));
  const actions = board.value?.tables.actions ?? [];
  return (
    <div class="maps">
      {maps.map(({ label, policy }, i) => {
        const base = { world: world.value, theme: theme.value };
        const picture = withValues(
          base,
          same_scale ? values : [values[i]],
          same_scale ? i : 0,
          policy ? { actions, policy } : undefined,
        );
        return (
          <figure key={label}>
            <Thumbnail picture={picture} />
            <figcaption>
              {label}
              <Legend picture={{ scale: picture.scale, legend: label }} />
            </figcaption>
          </figure>
        );
      })}
    </div>
  );
}

const BANDS = 12;

/** @param {{exhibit: Wire.Surface}} props */
function Surface({ exhibit }) {
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  const { width, height, ratio } = useSize(canvas);
  const colours = theme.value;
  useLayoutEffect(() => {
    if (!canvas.current || !width) return;
    const { x, y, side, minimum } = exhibit;
    const pen = canvasPen(canvas.current, width, height, ratio);
    const left = 44;
    const w = width - 50;
    const h = height - 22;
    pen.pixels(contours(floats(exhibit.heights), side, Math.round(w), Math.round(h), colours), left, 0, w, h);
    const within = (/** @type {number} */ share) => Math.max(0, Math.min(share, 1));
    /** @param {number} a @param {number} b */
    const spot = (a, b) => [
      left + w * within((a - x.low) / (x.high - x.low)),
      h * (1 - within((b - y.low) / (y.high - y.low))),
    ];
    const weights = floats(exhibit.path);
    const path = Array.from({ length: weights.length / 2 }, (_, i) =>
      spot(weights[2 * i], weights[2 * i + 1]),
    );
    const [mx, my] = spot(...minimum);
    pen.shapes([path.flat()], { stroke: colours.ink, width: 1.5 });
    pen.shapes(
      [
        [mx - 5, my - 5, mx + 5, my + 5],
        [mx - 5, my + 5, mx + 5, my - 5],
      ],
      { stroke: colours.bad, width: 2.5 },
    );
    for (const [px, py] of path.slice(-1))
      pen.disc(px, py, 4.5, { fill: colours.ink, stroke: colours.card, width: 1.5 });
    const type = { size: 11, fill: colours.soft, weight: 500 };
    pen.text(compact(x.low), left, h + 12, { ...type, align: "left" });
    pen.text(x.label, left + w / 2, h + 12, type);
    pen.text(compact(x.high), left + w, h + 12, { ...type, align: "right" });
    for (const [text, at] of /** @type {[string, number][]} */ ([
      [compact(y.high), 7],
      [y.label.split(" ")[0], h / 2],
      [compact(y.low), h - 7],
    ])) {
      pen.text(text, left - 5, at, { ...type, align: "right" });
    }
  }, [exhibit, width, height, ratio, colours]);
  return <canvas ref={canvas} class="surface" role="img" aria-label={exhibit.caption} />;
}

/**
 * Bands of equal height, darker as J rises, from a grid that is far coarser than the picture.
 * @param {Float32Array} heights @param {number} side @param {number} width @param {number} height @param {import("../../lib/theme.js").Theme} colours
 */
function contours(heights, side, width, height, colours) {
  const image = new ImageData(width, height);
  const least = Math.min(...heights);
  const span = Math.max(...heights) - least || 1;
  const [low, high] = [channels(colours.floor), channels(colours.much)];
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const gx = (column / width) * (side - 1);
      const gy = ((height - 1 - row) / height) * (side - 1);
      const corner = Math.floor(gy) * side + Math.floor(gx);
      const fx = gx % 1;
      const fy = gy % 1;
      const lower = heights[corner] * (1 - fx) + heights[corner + 1] * fx;
      const upper = heights[corner + side] * (1 - fx) + heights[corner + side + 1] * fx;
      const share =
        Math.floor(BANDS * Math.sqrt(Math.max(0, lower * (1 - fy) + upper * fy - least) / span)) / BANDS;
      const at = 4 * (row * width + column);
      for (let part = 0; part < 3; part++)
        image.data[at + part] = low[part] + (high[part] - low[part]) * share;
      image.data[at + 3] = 255;
    }
  }
  return image;
}
