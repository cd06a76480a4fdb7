import { Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { DIRECTIONS, GLYPHS } from "../../board/geometry.js";
import { catalog } from "../../experiment/catalog.js";
import { frame } from "../../experiment/store.js";
import { changeWorld, openLayout, world } from "../../experiment/world.js";
import { readNumbers } from "../../lib/numbers.js";
import { tell } from "../../lib/toasts.js";
import { Check, Dialog, Field, IconButton, Select, Tabs, TextField } from "../../ui/controls.jsx";
import { closeDialog, dialog, openDialog } from "../../ui/dialogs.js";
import { NameField } from "../../ui/NameField.jsx";
import { NumberField, whenRead } from "../../ui/NumberField.jsx";
import { UndoRedo, useUndoKeys } from "../../ui/UndoRedo.jsx";
import { resized } from "./resize.js";
import { seeing, sightOf } from "./sight.js";
import { Tiles } from "./Tiles.jsx";
import { COMMON, pick } from "./tools.js";
import { WorldDocument } from "./WorldDocument.jsx";

/** The moves as they lie on a number pad, line by line. */
const PAD = Object.entries(DIRECTIONS).sort(([, [x, y]], [, [u, v]]) => y - v || x - u);

/** @typedef {import("../../experiment/world.js").Maze} Maze */

/** Everything that a world document can say. The dialog's name is its open tab. */
export function WorldDialog() {
  const current = world.value;
  const { gamma, step_limit } = current.fields;
  useUndoKeys();
  /** @type {[string, string][]} */
  const extra =
    current.kind === "maze"
      ? [
          ["tiles", "Tiles"],
          ["changes", "Changes"],
        ]
      : [];
  return (
    <Dialog title="Edit the world" tools={<UndoRedo kind="icon" />}>
      <Tabs
        label="Part"
        tabs={[["rules", "Rules"], ...extra, ["source", "Document"]]}
        current={dialog.value ?? ""}
        choose={openDialog}
      />
      {dialog.value === "rules" && (
        <div class="form">
          <div class="span-2">
            <Field label="Name">
              <NameField />
            </Field>
          </div>
          <NumberField
            label="Discount γ"
            value={gamma}
            min={0}
            max={1}
            onChange={(gamma) => changeWorld({ gamma })}
          />
          <NumberField
            label="Step limit"
            value={step_limit}
            min={1}
            step={1}
            placeholder="automatic"
            onChange={(step_limit) => changeWorld({ step_limit })}
            onClear={() => changeWorld({ step_limit: null })}
          />
          {current.kind === "maze" && <MazeRules maze={current} />}
        </div>
      )}
      {dialog.value === "tiles" && current.kind === "maze" && <Tiles maze={current} />}
      {dialog.value === "changes" && current.kind === "maze" && <Changes maze={current} />}
      {dialog.value === "source" && <WorldDocument />}
    </Dialog>
  );
}

/** @param {{maze: Maze}} props */
function MazeRules({ maze }) {
  const { step_reward, bump_reward, slip, moves, wind, gusts, sensor_noise } = maze.fields;
  const side = { min: 1, max: catalog.max_side, step: 1 };
  // Every size is cut from the maze as it was at first, so a mistyped one loses no cells.
  const [drawn] = useState(maze);
  /** @param {number} height @param {number} width */
  function resize(height, width) {
    const fields = resized({ ...drawn, fields: { ...drawn.fields, wind } }, height, width);
    if (fields) changeWorld(fields);
    else
      tell(
        `${height} × ${width} cells cannot hold this maze's starts, goals, exits and portals. Erase some first.`,
        true,
      );
  }
  const sight = sightOf(maze.fields);
  /** @param {string} kind */
  function see(kind) {
    const radius = maze.fields.sight.radius ?? 1;
    changeWorld(seeing(maze.fields, kind === "radius" ? { radius } : kind));
  }
  /** @param {number[]} pushes Columns left out have no wind. */
  function blow(pushes) {
    while (pushes.length < maze.width) pushes.push(0);
    changeWorld({ wind: pushes.some(Boolean) ? pushes : null });
  }
  return (
    <>
      <NumberField
        label="Rows"
        value={maze.height}
        {...side}
        onChange={(height) => resize(height, maze.width)}
      />
      <NumberField
        label="Columns"
        value={maze.width}
        {...side}
        onChange={(width) => resize(maze.height, width)}
      />
      <NumberField
        label="Step reward"
        value={step_reward}
        onChange={(step_reward) => changeWorld({ step_reward })}
      />
      <NumberField
        label="Bump reward"
        value={bump_reward}
        placeholder="as a step"
        onChange={(bump_reward) => changeWorld({ bump_reward })}
        onClear={() => changeWorld({ bump_reward: null })}
      />
      <fieldset class="moves span-2">
        <legend>Moves</legend>
        {PAD.map(([move]) => (
          <button
            key={move}
            type="button"
            aria-label={move}
            title={move}
            aria-pressed={moves.includes(move)}
            onClick={() =>
              changeWorld({
                moves: moves.includes(move) ? moves.toSpliced(moves.indexOf(move), 1) : [...moves, move],
              })
            }
          >
            {GLYPHS[move]}
          </button>
        ))}
      </fieldset>
      <NumberField
        label="Chance of slipping"
        value={slip}
        min={0}
        max={1}
        onChange={(slip) => changeWorld({ slip })}
      />
      <Select
        label="The agent sees"
        value={sight.radius === undefined ? sight : "radius"}
        options={[
          ["position", "its position"],
          ["walls", "walls beside it"],
          ["radius", "tiles near it"],
          ["none", "nothing"],
        ]}
        onChange={see}
      />
      <div class="span-2">
        <TextField
          label="Upward wind in each column"
          value={wind?.join(" ") ?? ""}
          placeholder="0 0 1 2 1"
          onChange={(text) => whenRead("Wind", () => readNumbers(text, { whole: true }), blow)}
        />
      </div>
      <div class="span-2">
        <Check
          label="Gusts"
          help="Wind is one less, the same or one more."
          checked={gusts}
          disabled={!wind}
          onChange={(gusts) => changeWorld({ gusts })}
        />
      </div>
      {sight === "walls" && (
        <NumberField
          label="Sensor noise"
          value={sensor_noise}
          min={0}
          max={1}
          onChange={(sensor_noise) => changeWorld({ sensor_noise })}
        />
      )}
      {sight.radius !== undefined && (
        <NumberField
          label="Radius"
          value={sight.radius}
          min={0}
          step={1}
          onChange={(radius) => changeWorld({ sight: { radius } })}
        />
      )}
    </>
  );
}

/** @param {{maze: Maze}} props */
function Changes({ maze }) {
  /** @type {{at_step: number, rows: string[]}[]} */
  const changes = maze.fields.changes;
  const later = 1000 + Math.max(frame.value?.step ?? 0, ...changes.map((change) => change.at_step));
  /** @param {number} layout */
  function draw(layout) {
    openLayout.value = layout;
    pick(COMMON[0]);
    closeDialog();
  }
  return (
    <>
      <p class="aside">
        A learner meets a new layout at each of these steps. Planners and exact values keep to the first.
      </p>
      {changes.length > 0 && (
        <div class="row">
          <span class="grow">The first layout</span>
          <button type="button" onClick={() => draw(0)}>
            Draw it
          </button>
        </div>
      )}
      {changes.map((change, i) => (
        <div key={i} class="row">
          <div class="grow">
            <NumberField
              label="From step"
              value={change.at_step}
              min={1}
              step={1}
              onChange={(at_step) => changeWorld({ changes: changes.with(i, { ...change, at_step }) })}
            />
          </div>
          <IconButton
            icon={Trash2}
            label="Remove this change"
            onClick={() => changeWorld({ changes: changes.toSpliced(i, 1) })}
          />
          <button type="button" onClick={() => draw(i + 1)}>
            Draw it
          </button>
        </div>
      ))}
      <div class="row">
        <button
          type="button"
          onClick={() =>
            changeWorld({
              changes: [...changes, { at_step: later, rows: (changes.at(-1) ?? maze.fields).rows }],
            })
          }
        >
          Add a change
        </button>
      </div>
    </>
  );
}
