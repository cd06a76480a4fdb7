import { CloudFog } from "lucide-preact";
import { catalog } from "../../experiment/catalog.js";
import { changeWorld, withCells, world } from "../../experiment/world.js";
import { openPreset } from "../../storage/opening.js";
import { Select } from "../../ui/controls.jsx";
import { fogRestored, hasFog, seeing, sightOf } from "../editor/index.js";
import { Knob } from "../panels/index.js";

/** @type {import("../panels/Knob.jsx").Control} */
const NOISE = {
  symbol: "",
  label: "sensor noise",
  help: "The chance that each side is misread.",
  slider: [0, 0.5, 0.01],
};
const RADII = [0, 1, 2, 3, 4, 5];

/** What a maze's agent sees, and how well. */
export function Sight() {
  if (world.value.kind !== "maze") return null;
  const { fields } = world.value;
  const sight = sightOf(fields);
  /** @type {[string, string][]} */
  const radii = RADII.map((n) => [String(n), n ? `tiles within ${n}` : "the tile it is on"]);
  return (
    <div class="fog-sight">
      <Select
        label="The agent sees"
        value={String(sight.radius ?? sight)}
        options={[["position", "its position"], ["walls", "walls beside it"], ...radii, ["none", "nothing"]]}
        onChange={(kind) => changeWorld(seeing(fields, /\d/.test(kind) ? { radius: Number(kind) } : kind))}
      />
      {sight === "walls" && (
        <div class="knobs">
          <Knob
            control={NOISE}
            value={fields.sensor_noise}
            change={(noise) => changeWorld({ sensor_noise: noise })}
          />
        </div>
      )}
    </div>
  );
}

/** The fields that let episodes begin anywhere, if the maze has starts and can do without them. */
export function withoutStarts() {
  const maze = world.value;
  if (maze.kind !== "maze") return null;
  const used = [...new Set(maze.cells)];
  const starts = used.filter((character) => maze.palette[character]?.start);
  const targets = used.map(
    (character) => maze.palette[character]?.send_to ?? maze.palette[character]?.jump?.to,
  );
  if (!starts.length || starts.some((character) => targets.includes(character))) return null;
  return withCells(
    maze,
    maze.cells.map((character) => (starts.includes(character) ? "." : character)),
  );
}

/** For a world that is seen in full. */
export function NoFog() {
  const { kind, fields } = world.value;
  const lifted = hasFog(fields);
  const maze = kind === "maze";
  return (
    <section class="card fog-welcome" aria-label="No fog yet">
      <h2>{lifted ? "The fog is lifted" : "No fog here yet"}</h2>
      <p>
        This agent always knows where it is. In fog it only gets hints, so it must keep a belief: a chance for
        each state that it may be in.
      </p>
      {lifted && (
        <button type="button" class="primary" onClick={() => changeWorld(fogRestored(fields))}>
          <CloudFog size={17} /> Bring its fog back
        </button>
      )}
      {maze && !lifted && (
        <>
          <button
            type="button"
            class="primary"
            onClick={() => changeWorld({ ...seeing(fields, "walls"), sensor_noise: 0.1, ...withoutStarts() })}
          >
            <CloudFog size={17} /> Let the fog in
          </button>
          <small class="aside">
            It will {withoutStarts() && "start anywhere and "}only feel the walls beside it.
          </small>
        </>
      )}
      <h3>{maze || lifted ? "Or open" : "Open"} a world in fog</h3>
      {catalog.presets
        .filter((preset) => preset.view.page === "fog")
        .map((preset) => (
          <button key={preset.name} type="button" class="fog-preset" onClick={() => openPreset(preset)}>
            <b>{JSON.parse(preset.world).name}</b>
            <small>{preset.about}</small>
          </button>
        ))}
    </section>
  );
}
