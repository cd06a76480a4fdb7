// Where each cell of a maze is on the screen.

/** @type {Record<string, [number, number]>} Each move as [across, down]. */
export const DIRECTIONS = {
  up: [0, -1],
  down: [0, 1],
  left: [-1, 0],
  right: [1, 0],
  "up-left": [-1, -1],
  "up-right": [1, -1],
  "down-left": [-1, 1],
  "down-right": [1, 1],
  stay: [0, 0],
};
/** @type {Record<string, string>} */
export const GLYPHS = {
  up: "↑",
  down: "↓",
  left: "←",
  right: "→",
  "up-left": "↖",
  "up-right": "↗",
  "down-left": "↙",
  "down-right": "↘",
  stay: "•",
};

/** @param {number} across @param {number} down */
export function moveToward(across, down) {
  return (
    Object.keys(DIRECTIONS).find(
      (move) => DIRECTIONS[move][0] === Math.sign(across) && DIRECTIONS[move][1] === Math.sign(down),
    ) ?? "stay"
  );
}

export const WHOLE = { zoom: 1, x: 0.5, y: 0.5 };
const MARGIN = 4;
const LARGEST_CELL = 220;

export class Grid {
  /**
   * @param {import("../experiment/world.js").Maze} maze
   * @param {number} width Of the canvas.
   * @param {number} height
   * @param {Wire.Camera} [camera]
   */
  constructor(maze, width, height, camera = WHOLE) {
    this.maze = maze;
    this.width = width;
    this.height = height;
    /** Room under the maze for the wind of each column. */
    this.gutter = maze.fields.wind?.some(Boolean) ? Math.min(26, height / 12) : 0;
    const room = { x: width - 2 * MARGIN, y: height - 2 * MARGIN - this.gutter };
    const fitted = Math.max(0.01, Math.min(room.x / maze.width, room.y / maze.height, LARGEST_CELL));
    this.mostZoom = Math.min(1000, Math.max(2, 160 / fitted));
    this.zoom = Math.min(camera.zoom, this.mostZoom);
    this.cell = fitted * this.zoom;
    /** @param {number} room @param {number} length @param {number} middle */
    const place = (room, length, middle) =>
      MARGIN +
      (length <= room
        ? (room - length) / 2
        : Math.min(0, Math.max(room - length, room / 2 - middle * length)));
    this.left = place(room.x, this.cell * maze.width, camera.x);
    this.top = place(room.y, this.cell * maze.height, camera.y);
  }

  /** The middle of a cell. @param {number} slot */
  centre(slot) {
    const { cell, maze } = this;
    return {
      x: this.left + ((slot % maze.width) + 0.5) * cell,
      y: this.top + (Math.floor(slot / maze.width) + 0.5) * cell,
    };
  }

  /** The cell under a point, or with `nearest`, the closest one. @param {number} x @param {number} y */
  slotAt(x, y, nearest = false) {
    const { width, height } = this.maze;
    const column = Math.floor((x - this.left) / this.cell);
    const row = Math.floor((y - this.top) / this.cell);
    const c = Math.max(0, Math.min(column, width - 1));
    const r = Math.max(0, Math.min(row, height - 1));
    return nearest || (c === column && r === row) ? r * width + c : null;
  }

  /**
   * The block of cells in view, or the smallest within it that holds all that are `wanted`.
   * @param {(slot: number) => boolean} [wanted]
   */
  span(wanted) {
    const across = this.maze.width;
    const first = this.slotAt(-2, -2, true) ?? 0;
    const last = this.slotAt(this.width + 2, this.height + 2, true) ?? 0;
    const whole = [Math.floor(first / across), Math.floor(last / across), first % across, last % across];
    let [top, bottom, left, right] = wanted ? [whole[1] + 1, -1, across, -1] : whole;
    for (let row = whole[0]; wanted && row <= whole[1]; row++) {
      for (let column = whole[2]; column <= whole[3]; column++) {
        if (!wanted(row * across + column)) continue;
        top = Math.min(top, row);
        bottom = row;
        left = Math.min(left, column);
        right = Math.max(right, column);
      }
    }
    return { first: top * across + left, rows: bottom - top + 1, columns: right - left + 1 };
  }

  /** @param {(slot: number, x: number, y: number) => void} visit */
  each(visit) {
    const { first, rows, columns } = this.span();
    const { x, y } = this.centre(first);
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) {
        visit(first + row * this.maze.width + column, x + column * this.cell, y + row * this.cell);
      }
    }
  }

  /**
   * The camera that zooms by `factor` and carries the point `from` to `to`.
   * @param {{x: number, y: number}} from @param {{x: number, y: number}} to @param {number} [factor]
   * @returns {Wire.Camera}
   */
  moved(from, to, factor = 1) {
    const zoom = Math.max(1, Math.min(this.zoom * factor, this.mostZoom));
    const cell = (this.cell * zoom) / this.zoom;
    const share = (/** @type {number} */ x) => Math.max(0, Math.min(x, 1));
    return {
      zoom,
      x: share(((from.x - this.left) / this.cell + (this.width / 2 - to.x) / cell) / this.maze.width),
      y: share(
        ((from.y - this.top) / this.cell + ((this.height - this.gutter) / 2 - to.y) / cell) /
          this.maze.height,
      ),
    };
  }
}
