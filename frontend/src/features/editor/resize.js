import { toRows } from "../../experiment/world.js";

/**
 * The fields of a maze with another size. New cells are floor, and starts and goals that would fall off
 * move in to the nearest floor.
 * @param {import("../../experiment/world.js").Maze} maze @param {number} height @param {number} width
 */
export function resized({ fields, palette }, height, width) {
  /** @param {string[]} rows */
  function fit(rows) {
    const old = rows.map((row) => Array.from(row));
    const cells = Array.from(
      { length: height * width },
      (_, slot) => old[Math.floor(slot / width)]?.[slot % width] ?? ".",
    );
    const present = new Set(cells);
    const needed = new Set([
      "G",
      ...Object.values(palette).flatMap((tile) => tile.send_to ?? tile.jump?.to ?? []),
    ]);
    old.forEach((characters, row) => {
      characters.forEach((character, column) => {
        if (present.has(character) || !(palette[character].start || needed.has(character))) return;
        const edge = Math.min(row, height - 1) * width + Math.min(column, width - 1);
        const slot =
          [cells.lastIndexOf(".", edge), cells.indexOf(".", edge)].find((found) => found >= 0) ?? edge;
        cells[slot] = character;
        present.add(character);
      });
    });
    return toRows(cells, width);
  }
  /** @type {{rows: string[]}[]} */
  const changes = fields.changes;
  return {
    rows: fit(fields.rows),
    wind: fields.wind && Array.from({ length: width }, (_, column) => fields.wind[column] ?? 0),
    changes: changes.length ? changes.map((change) => ({ ...change, rows: fit(change.rows) })) : null,
  };
}
