// What is in the user's hand.
import { effect, signal } from "@preact/signals";
import { catalog } from "../../experiment/catalog.js";
import { look, view } from "../../experiment/store.js";
import { world } from "../../experiment/world.js";

/** @typedef {import("../../experiment/world.js").Tile} Tile */
/** @typedef {import("../../experiment/world.js").Maze} Maze */
/** @typedef {{name: string, character: string, tile: Tile, help?: string}} Brush */
/** @typedef {"brush" | "line" | "outline" | "solid" | "fill"} Shape */

/** @param {string} name @param {string} character @returns {Brush} */
const builtIn = (name, character) => ({ name, character, tile: catalog.tiles[character] });
export const COMMON = [
  builtIn("Wall", "#"),
  builtIn("Red", "R"),
  builtIn("Goal", "G"),
  builtIn("Start", "S"),
  builtIn("Erase", "."),
];
/** @type {Brush[]} */
export const SPECIAL = [
  {
    name: "Second goal",
    character: "g",
    tile: { reward: 3, terminal: true },
    help: "Pays +3 and ends the episode",
  },
  { name: "Extra start", character: "S", tile: { start: true }, help: "Episodes begin at any of the starts" },
  { name: "Pit", character: "H", tile: { reward: -10, terminal: true }, help: "Ends the episode" },
  { name: "Cliff", character: "C", tile: { reward: -100, send_to: "S" }, help: "Sends back to the start" },
  { name: "Portal", character: "P", tile: { send_to: "p" }, help: "Drag from way in to way out" },
  { name: "Coin", character: "$", tile: { reward: 1 }, help: "Pays on every entry" },
  {
    name: "Slot machine",
    character: "?",
    tile: {
      reward: [
        [0.1, 20],
        [0.9, -3],
      ],
    },
    help: "Pays at random",
  },
  { name: "Exit", character: "E", tile: { exit_reward: 1 }, help: "Its only action is to leave" },
  {
    name: "Mirror",
    character: "M",
    tile: { swap: { left: "right", right: "left" } },
    help: "Swaps left and right",
  },
];

/** @type {import("@preact/signals").Signal<"inspect" | "policy" | "drive" | Brush>} */
export const tool = signal("inspect");
/** @type {import("@preact/signals").Signal<Shape>} */
export const shape = signal("brush");

/** @param {typeof tool.value} picked */
export function pick(picked) {
  tool.value = picked;
  const { source } = view.value;
  if (picked === "policy" && source !== "painted") look({ source: "painted" });
  if (picked !== "policy" && (source === "painted" || (picked === "drive" && source === "exact")))
    look({ source: "run" });
}

// A link or a preset may open on a view or a world that calls for another tool.
effect(() => {
  const painted = view.value.source === "painted";
  const graph = world.value.kind === "graph";
  const held = tool.peek();
  if (painted) tool.value = "policy";
  else if (held === "policy" || (graph && typeof held === "object")) tool.value = "inspect";
});

const LETTERS = [
  ..."ABDFIJKLNOPQTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789",
  ...Array.from({ length: 200 }, (_, i) => String.fromCodePoint(0x100 + i)),
];

/** A character that `palette` does not use. @param {Record<string, Tile>} palette @param {string} wanted */
export function freeCharacter(palette, wanted) {
  return [wanted, ...LETTERS].find((character) => !(character in palette)) ?? wanted;
}

/**
 * The character that a brush paints in this maze, and the tiles that must be added for it.
 * A maze's own idea of a built-in tile is respected, and so is a change made to a special one.
 * @param {Maze} maze @param {Brush} brush
 * @returns {{character: string, added: Record<string, Tile>}}
 */
export function resolve({ palette, cells }, brush) {
  const start = cells.find((character) => palette[character]?.start) ?? "S";
  const tile = brush.name === "Cliff" ? { ...brush.tile, send_to: start } : brush.tile;
  const kind = (/** @type {Tile} */ { reward, ...rest }) =>
    [Object.keys(rest).sort(), Array.isArray(reward)].join();
  const own = palette[brush.character];
  if (own && (!SPECIAL.includes(brush) || kind(own) === kind(tile)))
    return { character: brush.character, added: {} };
  const same = Object.keys(palette).find(
    (character) => JSON.stringify(palette[character]) === JSON.stringify(tile),
  );
  const character = same ?? freeCharacter(palette, brush.character);
  return { character, added: same ? {} : { [character]: tile } };
}
