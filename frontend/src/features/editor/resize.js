// A maze at another size.
import { landmarksOf } from "./landmarks.js";

/** @typedef {import("../../experiment/world.js").Maze} Maze */

/**
 * The fields of a maze with another size, or null if that has too few cells for its landmarks.
 * New cells are floor, and landmarks that would fall off move in.
 * @param {Pick<Maze, "fields" | "palette">} maze @param {number} height @param {number} width
 */
export function resized(maze, height, width) {
  const { wind } = maze.fields;
  /** @type {{rows: string[]}[]} */
  const changes = maze.fields.changes;
  const layouts = [maze.fields, ...changes].map(({ rows }) => fitted(maze, rows, height, width));
  if (layouts.includes(null)) return null;
  const [rows, ...later] = layouts;
  return {
    rows,
    wind: wind && Array.from({ length: width }, (_, column) => wind[column] ?? 0),
    changes: changes.length ? changes.map((change, i) => ({ ...change, rows: later[i] })) : null,
  };
}

/**
 * One layout at that size. Landmarks take the nearest floor, and once that is used up, a wall's or a hazard's place.
 * @param {Pick<Maze, "fields" | "palette">} maze @param {string[]} rows @param {number} height @param {number} width
 */
function fitted(maze, rows, height, width) {
  const old = rows.map((row) => Array.from(row));
  const landmarks = landmarksOf({ ...maze, cells: old.flat() });
  const grid = Array.from({ length: height }, (_, row) =>
    Array.from({ length: width }, (_, column) => old[row]?.[column] ?? "."),
  );
  const outside = old.flatMap((characters, row) =>
    characters.flatMap((character, column) =>
      landmarks.has(character) && (row >= height || column >= width)
        ? [{ character, row: Math.min(row, height - 1), column: Math.min(column, width - 1) }]
        : [],
    ),
  );
  const free = grid.flat().filter((character) => !landmarks.has(character));
  if (outside.length > free.length) return null;
  const floor = free.filter((character) => character === ".").length;
  moveIn(grid, outside.slice(0, floor), (character) => character === ".");
  moveIn(grid, outside.slice(floor), (character) => !landmarks.has(character));
  return grid.map((characters) => characters.join(""));
}

/**
 * Puts each tile on the free cell that is nearest to its row and column. There must be enough of those.
 * @param {string[][]} grid @param {{character: string, row: number, column: number}[]} tiles
 * @param {(character: string) => boolean} isFree
 */
function moveIn(grid, tiles, isFree) {
  /** Tiles that come in at the same cell go on with one search. @type {Map<string, Generator<[number, number], never>>} */
  const searches = new Map();
  for (const { character, row, column } of tiles) {
    const search = searches.get(`${row},${column}`) ?? freeCellsAround(grid, row, column, isFree);
    searches.set(`${row},${column}`, search);
    const [y, x] = search.next().value;
    grid[y][x] = character;
  }
}

/**
 * Nearest first.
 * @param {string[][]} grid @param {number} row @param {number} column @param {(character: string) => boolean} isFree
 * @returns {Generator<[number, number], never>}
 */
function* freeCellsAround(grid, row, column, isFree) {
  for (let distance = 0; ; distance++)
    for (let y = Math.min(row + distance, grid.length - 1); y >= Math.max(row - distance, 0); y--) {
      const across = distance - Math.abs(y - row);
      for (const x of [column - across, column + across]) if (grid[y][x] && isFree(grid[y][x])) yield [y, x];
    }
}
