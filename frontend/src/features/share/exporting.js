// The board as a picture or an animation, and any text as a download.

import { applyPalette, GIFEncoder, quantize } from "gifenc";
import { drawLegend, drawWhole } from "../../board/draw.js";
import { figuresOnPage } from "../../board/figures.js";
import { picturesOf } from "../../board/picture.js";
import { titles } from "../../board/shown.js";
import { catalog } from "../../experiment/catalog.js";
import { experimentDocument, momentOf } from "../../experiment/core/snapshot.js";
import { newWork } from "../../experiment/core/work.js";
import { RUN_SOCKET, ServerSource } from "../../experiment/server-source.js";
import { frame, snapshot, view } from "../../experiment/store.js";
import { readWorld, title, world } from "../../experiment/world.js";
import { download } from "../../lib/download.js";
import { count } from "../../lib/format.js";
import { withChunk } from "../../lib/png.js";
import { PRINT } from "../../lib/theme.js";
import { canvasPen, svgPen } from "../../ui/pens.js";

/** @typedef {import("../../ui/pens.js").Pen} Pen */
/** @typedef {import("../../board/figures.js").Figure} Figure */

const CAPTION = 34;
const STILLS = 60;

/** The sheet on which `boards` boards fit in two columns. @param {number} longest Side of one board. @param {number} boards */
function sheet(longest, boards) {
  const shown = world.value;
  const aspect = shown.kind === "maze" ? shown.width / shown.height : 1.5;
  const [width, height] = [
    Math.max(480, Math.round(longest * Math.min(1, aspect))),
    Math.round(longest / Math.max(1, aspect)),
  ];
  const columns = aspect > 2 ? 1 : Math.min(boards, 2);
  return {
    width,
    height,
    columns,
    whole: { width: width * columns, height: (height + CAPTION) * Math.ceil(boards / columns) },
  };
}

/** A pen whose origin is elsewhere. @param {Pen} pen @param {number} dx @param {number} dy @returns {Pen} */
function shifted(pen, dx, dy) {
  return {
    patch: (x, y, ...rest) => pen.patch(x + dx, y + dy, ...rest),
    box: (x, y, ...rest) => pen.box(x + dx, y + dy, ...rest),
    disc: (x, y, ...rest) => pen.disc(x + dx, y + dy, ...rest),
    text: (text, x, y, type) => pen.text(text, x + dx, y + dy, type),
    pixels: (image, x, y, ...rest) => pen.pixels(image, x + dx, y + dy, ...rest),
    within: (x, y, ...rest) => pen.within(x + dx, y + dy, ...rest),
    shapes: (lines, paint) =>
      pen.shapes(
        lines.map((line) => line.map((part, i) => part + (i % 2 ? dy : dx))),
        paint,
      ),
  };
}

/** Slides are mostly white, so the run's boards are light in either theme. @param {import("../../experiment/world.js").World} shown @param {Wire.Frame | null} moment @returns {Figure[]} */
function figuresOfRun(shown, moment) {
  const exact = view.value.source === "exact" ? "Optimal values" : "Values of the painted policy";
  return picturesOf(shown, moment, view.value, { ...PRINT, page: PRINT.card }).map((picture, i) => ({
    picture,
    caption: moment?.exact ? exact : `${titles.value[i]}, step ${count(moment?.step ?? 0)}`,
  }));
}

/** What a PNG or an SVG holds: this page's boards, or if it has none, the run's. */
function stillFigures() {
  const own = figuresOnPage();
  return own.length ? own : figuresOfRun(world.value, frame.value);
}

/** @param {Pen} pen @param {ReturnType<typeof sheet>} sheet @param {Figure[]} figures */
function drawSheet(pen, { width, height, columns, whole }, figures) {
  const { page, ink } = figures[0].picture.theme;
  pen.box(0, 0, whole.width, whole.height, 0, { fill: page });
  figures.forEach(({ picture, caption, draw }, i) => {
    const own = shifted(pen, (i % columns) * width, Math.floor(i / columns) * (height + CAPTION));
    if (draw) draw(own, width, height);
    else drawWhole(own, picture, width, height);
    own.text(caption, 8, height + CAPTION / 2, { size: 14, fill: ink, align: "left" });
    if (picture.legend) drawLegend(own, picture, width - 8, height + CAPTION / 2);
  });
}

export function exportSvg() {
  const figures = stillFigures();
  const paper = sheet(960, figures.length);
  const pen = svgPen(paper.whole.width, paper.whole.height);
  drawSheet(pen, paper, figures);
  download(pen.source(), title.value, ".svg", "image/svg+xml");
}

export function exportPng() {
  const figures = stillFigures();
  const canvas = document.createElement("canvas");
  const paper = sheet(960, figures.length);
  drawSheet(canvasPen(canvas, paper.whole.width, paper.whole.height, 2), paper, figures);
  const shown = figures[0].picture.world;
  canvas.toBlob((blob) => {
    if (blob)
      download(shown.kind === "maze" ? withMaze(blob, shown) : blob, title.value, ".png", "image/png");
  });
}

/**
 * Notes the cells that the picture shows, so that it opens exactly. Rules that it does not show stay out.
 * The last capital of the chunk's name tells an editor to drop it when the picture is changed.
 * @param {Blob} png @param {import("../../experiment/world.js").Maze} maze
 */
function withMaze(png, { cells, width, height, fields }) {
  const rows = Array.from({ length: height }, (_, row) =>
    [...cells.slice(row * width, (row + 1) * width)].join(""),
  );
  const used = new Set(cells);
  const tiles = Object.entries(fields.tiles ?? {}).filter(([character]) => used.has(character));
  return withChunk(
    png,
    "maZE",
    JSON.stringify({ rows, tiles: tiles.length ? Object.fromEntries(tiles) : undefined }),
  );
}

/**
 * The run from its start to this step, replayed on a socket of its own so that the board is not disturbed.
 * Early steps, where most is learned, get more of the stills.
 * @param {(share: number) => void} progress @param {AbortSignal} cancel
 */
export async function exportAnimation(progress, cancel) {
  const last = frame.value?.step ?? 0;
  const paper = sheet(640, titles.value.length);
  const canvas = document.createElement("canvas");
  const gif = GIFEncoder();
  const pace = Math.max(1, Math.log(last) / Math.log(STILLS));
  const steps =
    last <= 2 * STILLS
      ? [...Array(last + 1).keys()]
      : Array.from({ length: STILLS + 1 }, (_, i) => Math.round(last * (i / STILLS) ** pace));
  const present = /** @type {import("../../experiment/core/snapshot.js").Snapshot} */ (snapshot.value);
  const beginning = experimentDocument(
    { ...present, moment: momentOf({}) },
    { ...view.value, chart: "returns" },
  );
  const replay = new ServerSource().connect(RUN_SOCKET);
  replay.open(newWork({ id: "animation", standing: "borrowed" }, beginning, catalog.view));
  cancel.addEventListener("abort", () => replay.stop());
  try {
    for (const [i, step] of steps.entries()) {
      const reached = await replay.ask({ type: "move", command: { type: "seek", step } });
      const { frame: moment, history } = replay.shown.value;
      const scene = history?.present.scene;
      if (!reached || !scene) throw new Error("The run could not be replayed, so there is no animation.");
      const shown = readWorld(JSON.parse(scene.world), scene.layout, scene.states);
      const { width, height } = paper.whole;
      drawSheet(canvasPen(canvas, width, height, 1), paper, figuresOfRun(shown, moment));
      const rgba = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d")).getImageData(
        0,
        0,
        width,
        height,
      ).data;
      const palette = quantize(rgba, 256);
      gif.writeFrame(applyPalette(rgba, palette), width, height, {
        palette,
        delay: step === last ? 2000 : 150,
      });
      progress((i + 1) / steps.length);
    }
  } finally {
    replay.stop();
  }
  gif.finish();
  download(gif.bytes(), title.value, ".gif", "image/gif");
}
