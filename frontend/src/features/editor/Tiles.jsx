import { Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { meanReward } from "../../board/tiles.js";
import { catalog } from "../../experiment/catalog.js";
import { changeWorld } from "../../experiment/world.js";
import { writeNumber } from "../../lib/numbers.js";
import { Check, IconButton, Select } from "../../ui/controls.jsx";
import { closeDialog } from "../../ui/dialogs.js";
import { NumberField } from "../../ui/NumberField.jsx";
import { Swatch } from "./Swatch.jsx";
import { freeCharacter, pick, resolve, tool } from "./tools.js";

/** @typedef {import("../../experiment/world.js").Tile} Tile */
/** @typedef {import("../../experiment/world.js").Maze} Maze */

/** @type {[string, string][]} A tile has one of these roles at most. */
const ROLES = [
  ["floor", "floor"],
  ["wall", "a wall"],
  ["terminal", "a goal or a pit"],
  ["exit_reward", "an exit"],
  ["send_to", "a cliff or portal"],
  ["jump", "a jump"],
];

/** @param {{maze: Maze}} props */
export function Tiles({ maze }) {
  const [chosen, choose] = useState(
    typeof tool.value === "object" ? resolve(maze, tool.value).character : "R",
  );
  const character = chosen in maze.palette ? chosen : "R";
  const tile = maze.palette[character];
  /** @param {string} key @param {Tile | undefined} next */
  const define = (key, next) =>
    changeWorld({ tiles: JSON.parse(JSON.stringify({ ...maze.fields.tiles, [key]: next })) });
  const add = () => {
    const free = freeCharacter(maze.palette, "A");
    define(free, { reward: 5 });
    choose(free);
  };
  const use = () => {
    pick({ name: `Tile ${character}`, character, tile });
    closeDialog();
  };
  const builtIn = character in catalog.tiles;
  return (
    <>
      <div class="row wrap">
        {Object.entries(maze.palette).map(([key, each]) => (
          <button
            key={key}
            type="button"
            class="tool"
            aria-label={`Tile ${key}`}
            aria-pressed={key === character}
            onClick={() => choose(key)}
          >
            <Swatch character={key} tile={each} />
            {key}
          </button>
        ))}
        <button type="button" onClick={add}>
          New tile
        </button>
      </div>
      <TileForm maze={maze} character={character} tile={tile} change={(next) => define(character, next)} />
      <div class="row end">
        {character in maze.fields.tiles && (
          <button
            type="button"
            disabled={!builtIn && maze.cells.includes(character)}
            onClick={() => define(character, undefined)}
          >
            {builtIn ? "Restore the standard tile" : "Remove"}
          </button>
        )}
        <button type="button" class="primary" onClick={use}>
          Paint with it
        </button>
      </div>
    </>
  );
}

/** @param {{maze: Maze, character: string, tile: Tile, change: (tile: Tile) => void}} props */
function TileForm({ maze, character, tile, change }) {
  const fields = /** @type {Record<string, unknown>} */ (tile);
  const role = ROLES.find(([key]) => fields[key] != null && fields[key] !== false)?.[0] ?? "floor";
  const targets = [...new Set(maze.cells)].filter(
    (key) => key !== character && !maze.palette[key].wall && maze.palette[key].send_to == null,
  );
  const to = targets.find((key) => key !== ".") ?? ".";
  const { reward, jump } = tile;
  /** @type {Record<string, Tile>} */
  const fresh = {
    floor: { reward },
    wall: { wall: true },
    terminal: { reward, terminal: true },
    exit_reward: { exit_reward: 1 },
    send_to: { reward, send_to: to },
    jump: { jump: { to, reward: 10 } },
  };
  const stands = !["wall", "terminal", "send_to"].includes(role);
  /** @type {string[]} */
  const moves = maze.fields.moves;
  return (
    <div class="form">
      <Select
        label={`Tile ${character} is`}
        value={role}
        options={ROLES}
        onChange={(key) => change(fresh[key])}
      />
      {role !== "wall" && !Array.isArray(reward) && (
        <NumberField
          label="Reward for entering"
          value={reward}
          placeholder="as a step"
          onChange={(reward) => change({ ...tile, reward })}
          onClear={() => change({ ...tile, reward: undefined })}
        />
      )}
      {role === "exit_reward" && (
        <NumberField
          label="Reward for leaving"
          value={tile.exit_reward}
          onChange={(exit_reward) => change({ ...tile, exit_reward })}
        />
      )}
      {role === "send_to" && (
        <Select
          label="Sends to tile"
          value={tile.send_to ?? to}
          options={targets}
          onChange={(send_to) => change({ ...tile, send_to })}
        />
      )}
      {jump && (
        <Select
          label="Jumps to tile"
          value={jump.to}
          options={targets}
          onChange={(to) => change({ ...tile, jump: { ...jump, to } })}
        />
      )}
      {jump && (
        <NumberField
          label="Reward for jumping"
          value={jump.reward ?? 0}
          onChange={(reward) => change({ ...tile, jump: { ...jump, reward } })}
        />
      )}
      <div class="span-4 row wrap">
        {role !== "wall" && (
          <Check
            label="The reward is random"
            checked={Array.isArray(reward)}
            onChange={(random) =>
              change({
                ...tile,
                reward: random
                  ? [
                      [0.5, meanReward(tile) ?? 1],
                      [0.5, 0],
                    ]
                  : meanReward(tile),
              })
            }
          />
        )}
        {stands && (
          <Check
            label="Episodes start here"
            checked={Boolean(tile.start)}
            onChange={(start) => change({ ...tile, start: start || undefined })}
          />
        )}
        {role === "floor" && (
          <Check
            label="Moves are swapped"
            checked={Boolean(tile.swap)}
            onChange={(swapped) =>
              change({ ...tile, swap: swapped ? { left: "right", right: "left" } : undefined })
            }
          />
        )}
      </div>
      {Array.isArray(reward) && <Lottery prizes={reward} change={(reward) => change({ ...tile, reward })} />}
      {tile.swap &&
        moves.map((move) => (
          <Select
            key={move}
            label={`${move} goes`}
            value={tile.swap?.[move] ?? move}
            options={[...new Set([...moves, tile.swap?.[move] ?? move])]}
            onChange={(other) => change({ ...tile, swap: { ...tile.swap, [move]: other } })}
          />
        ))}
    </div>
  );
}

/**
 * The last prize takes the chance that the others leave, so they always add up to 1.
 * @param {{prizes: [number, number][], change: (prizes: [number, number][]) => void}} props
 */
function Lottery({ prizes, change }) {
  /** @param {[number, number][]} next */
  function balance(next) {
    const taken = next.slice(0, -1).reduce((sum, [p]) => sum + p, 0);
    change(next.with(-1, [Math.max(0, Number((1 - taken).toFixed(12))), next[next.length - 1][1]]));
  }
  const left = prizes[prizes.length - 1][0];
  return (
    <div class="span-4">
      {prizes.map(([p, reward], i) => (
        <div key={i} class="row">
          <NumberField
            label="Reward"
            value={reward}
            onChange={(next) => balance(prizes.with(i, [p, next]))}
          />
          {i < prizes.length - 1 ? (
            <>
              <NumberField
                label="Chance"
                value={p}
                min={0}
                max={p + left}
                onChange={(next) => balance(prizes.with(i, [next, reward]))}
              />
              <IconButton
                icon={Trash2}
                label="Remove this reward"
                onClick={() => balance(prizes.toSpliced(i, 1))}
              />
            </>
          ) : (
            <>
              <span class="aside">otherwise, with chance {writeNumber(p)}</span>
              <button type="button" onClick={() => balance(prizes.toSpliced(-1, 0, [p / 2, 1]))}>
                Add a reward
              </button>
            </>
          )}
        </div>
      ))}
    </div>
  );
}
