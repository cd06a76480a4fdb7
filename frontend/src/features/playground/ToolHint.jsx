import { GLYPHS } from "../../board/geometry.js";
import { drive } from "../../experiment/playback.js";
import { paintedParameter, setPainted } from "../../experiment/policy.js";
import {
  board,
  changeRun,
  described,
  exported,
  focus,
  look,
  methods,
  readable,
  view,
} from "../../experiment/store.js";
import { openLayout, world } from "../../experiment/world.js";
import { count, number } from "../../lib/format.js";
import { Button } from "../../ui/controls.jsx";
import { anchored, pick, tool } from "../editor/index.js";
import { Strip } from "../panels/index.js";

/** The line under the board: what the tool in hand needs, or else the episode. */
export function ToolHint() {
  const maze = world.value;
  const exact = readable.value?.exact;
  if (openLayout.value !== null && maze.kind === "maze") {
    const from = maze.fields.changes[maze.layout - 1]?.at_step ?? 0;
    return (
      <div class="hint">
        <p>You are drawing the layout that holds from step {count(from)}.</p>
        <button
          type="button"
          onClick={() => {
            openLayout.value = null;
          }}
        >
          Done
        </button>
      </div>
    );
  }
  if (anchored.value) return <p class="hint">Now click the other end. Escape calls it off.</p>;
  if (tool.value === "policy") return <PolicyHint />;
  if (tool.value === "drive") return <DriveHint />;
  if (exact)
    return (
      <p class="hint">These are the exact optimal values. The start is worth {number(exact.start_value)}.</p>
    );
  return <Strip />;
}

function DriveHint() {
  const walker = readable.value?.boards.find((each) => each.walker)?.walker;
  if (!walker)
    return (
      <p class="hint">
        {described.value.title} has no agent to drive. Choose a method that learns from experience.
      </p>
    );
  return (
    <div class="hint">
      <p>Move with the arrow keys, or tap a cell. The agent learns from your moves.</p>
      {walker.actions.map((action) => (
        <button key={action} type="button" aria-label={`Move ${action}`} onClick={() => drive(action)}>
          {world.value.kind === "maze" ? (GLYPHS[action] ?? action) : action}
        </button>
      ))}
    </div>
  );
}

async function copyFromRun() {
  look({ source: "run" });
  const text = await exported("policy");
  look({ source: "painted" });
  if (text) setPainted(JSON.parse(text).policy);
}

/** Hands the painted policy to the algorithm, or to TD prediction if the algorithm has no use for one. */
function predict() {
  const policy = paintedParameter();
  const current = methods.value;
  if (described.value.predicts) changeRun({ type: "tune", board: focus.value, parameters: { policy } });
  else
    changeRun({
      type: "restart",
      methods: current.with(focus.value, { algorithm: "td-prediction", parameters: { policy } }),
    });
  pick("inspect");
  look({ behaviour: true });
}

function PolicyHint() {
  const exact = readable.value?.exact;
  const how =
    world.value.kind === "maze"
      ? "Drag a path, or click a cell's edges. Blank cells act at random."
      : "Click a state and set its chances.";
  return (
    <div class="hint">
      <p>
        {how}{" "}
        {exact && (
          <>
            The start is worth <b>{number(exact.start_value)}</b>; at best {number(exact.optimal_value)}.
          </>
        )}
      </p>
      <Button disabled={!board.value?.steps} onClick={copyFromRun}>
        Copy the run's
      </Button>
      <Button disabled={!Object.keys(view.value.painted).length} onClick={() => setPainted({})}>
        Clear
      </Button>
      <button type="button" onClick={predict}>
        Predict it
      </button>
    </div>
  );
}
