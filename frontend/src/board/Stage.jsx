import { computed } from "@preact/signals";
import { Maximize, TriangleAlert, X, ZoomIn, ZoomOut } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { ToolHint } from "../editor/ToolHint.jsx";
import { GraphBoard } from "../graph/GraphBoard.jsx";
import { editing } from "../graph/sketch.js";
import { Unfinished } from "../graph/Unfinished.jsx";
import { opened } from "../keeping/experiment.js";
import { algorithm, catalog } from "../state/catalog.js";
import { dialog } from "../state/dialogs.js";
import { focus, frame, look, methods, view } from "../state/run.js";
import { world } from "../state/world.js";
import { IconButton } from "../ui/controls.jsx";
import { count } from "../ui/format.js";
import { useSize } from "../ui/hooks.js";
import { Board } from "./Board.jsx";
import { theme } from "./colours.js";
import { WHOLE } from "./geometry.js";
import { Layers } from "./Layers.jsx";
import { picturesOf } from "./picture.js";
import { TableDialog } from "./Table.jsx";

const options = computed(() => {
  const { heat, numbers, arrows } = view.value;
  return JSON.stringify({ heat, numbers, arrows });
});
const PRESET_ROWS = new Set(catalog.presets.map((preset) => String(JSON.parse(preset.world).rows)));
const isPreset = computed(() => PRESET_ROWS.has(String(world.value.fields.rows)));
export const pictures = computed(() =>
  picturesOf(world.value, frame.value, JSON.parse(options.value), theme.value),
);

/** The title of each board. Where two run the same algorithm, the first parameter that differs tells them apart. */
export const titles = computed(() => {
  const names = methods.value.map(({ algorithm: name, parameters }) => {
    const { title, parameters: controls } = algorithm(name);
    const twins = methods.value.filter((other) => other.algorithm === name);
    const differing = controls.find(({ name }) =>
      twins.some((twin) => JSON.stringify(twin.parameters[name]) !== JSON.stringify(parameters[name])),
    );
    return differing ? `${title}, ${setting(differing, parameters[differing.name])}` : title;
  });
  return names.map((name, i) =>
    names.indexOf(name) === names.lastIndexOf(name) ? name : `${name} (${i + 1})`,
  );
});

/** @param {Wire.Control} control @param {unknown} value */
function setting({ symbol, label, none }, value) {
  if (typeof value === "boolean") return `${label} ${value ? "on" : "off"}`;
  if (typeof value === "number" || Array.isArray(value)) return `${symbol || label} = ${value}`;
  return typeof value === "string" ? value : value ? "a table" : none;
}

/** @param {number} factor */
export function zoom(factor) {
  const { camera } = view.value;
  const maze = world.value;
  const most =
    maze.kind === "maze"
      ? Math.max(2, maze.width / 4, maze.height / 4)
      : Math.max(2, Math.sqrt(maze.names.length));
  look({ camera: { ...camera, zoom: Math.max(1, Math.min(camera.zoom * factor, most)) } });
}

/**
 * The boards, with the layers above them and the tool's line below, unless others are given.
 * @param {{above?: import("preact").ComponentChildren, below?: import("preact").ComponentChildren}} props
 */
export function Stage({ above, below }) {
  const area = useRef(/** @type {HTMLDivElement | null} */ (null));
  const { width, height } = useSize(area);
  const shown = pictures.value;
  const maze = world.value;
  const aspect = maze.kind === "maze" ? maze.width / maze.height : 1.5;
  // The arrangement that makes the boards largest.
  const fit = (/** @type {number} */ columns) =>
    Math.min(width / columns / aspect, height / Math.ceil(shown.length / columns) - 30);
  const columns = shown.map((_, i) => i + 1).reduce((best, next) => (fit(next) > fit(best) ? next : best));
  // A preset without a goal is meant to go on for ever.
  const meant = isPreset.value;
  const notices = (shown[focus.value]?.notices ?? shown[0].notices ?? []).filter(
    ({ kind }) => kind !== "no-goal" || !meant,
  );
  return (
    <section class="stage" aria-label="Board" style={{ "--aspect": aspect }}>
      {above ?? (
        <Layers picture={shown[0]}>
          <Zoom />
        </Layers>
      )}
      <div ref={area} class="boards" style={{ "--columns": columns }}>
        {shown.map((picture, index) => (
          <div key={index} class="board-place">
            {shown.length > 1 && <BoardTitle index={index} />}
            <AnyBoard
              picture={picture}
              index={index}
              label={frame.value?.exact ? "Exact values" : (titles.value[index] ?? "Board")}
            />
          </div>
        ))}
      </div>
      {dialog.value === "table" && <TableDialog picture={shown[focus.value] ?? shown[0]} />}
      <div class="under-board">
        <Notices notices={notices} />
        {below ?? <ToolHint />}
        {maze.kind === "graph" && !editing.value && <Unfinished />}
      </div>
    </section>
  );
}

/** @param {{picture: import("./picture.js").Picture, index: number, label: string}} props */
export function AnyBoard(props) {
  const { world } = props.picture;
  return world.kind === "maze" ? <Board {...props} maze={world} /> : <GraphBoard {...props} />;
}

/** Trouble with the world or the run. What has been read can be put away. @param {{notices: Wire.Notice[]}} props */
function Notices({ notices }) {
  const [read, setRead] = useState("");
  const text = [...new Set(notices.map((notice) => notice.text))].join(" ");
  const kinds = `${opened.value} ${notices.map((notice) => notice.kind)}`;
  useEffect(() => () => setRead(""), [kinds]);
  if (!text || read === kinds) return null;
  return (
    <p class="notice" role="status">
      <TriangleAlert size={18} />
      <span>{text}</span>
      <IconButton icon={X} label="Put the notice away" onClick={() => setRead(kinds)} />
    </p>
  );
}

/** @param {{index: number}} props */
function BoardTitle({ index }) {
  const rounds = frame.value?.boards[index]?.rounds ?? 0;
  const { unit } = algorithm(methods.value[index]?.algorithm);
  return (
    <button
      type="button"
      class="board-title"
      aria-pressed={index === focus.value}
      onClick={() => look({ board: index })}
    >
      <i style={{ background: theme.value.series[index] }} />
      {titles.value[index]}
      <small>
        {count(rounds)} {unit}
        {rounds === 1 ? "" : "s"}
      </small>
    </button>
  );
}

export function Zoom() {
  return (
    <span class="zoom">
      <IconButton
        icon={ZoomOut}
        label="Zoom out"
        disabled={view.value.camera.zoom === 1}
        onClick={() => zoom(1 / 1.6)}
      />
      <IconButton icon={ZoomIn} label="Zoom in" onClick={() => zoom(1.6)} />
      {view.value.camera.zoom > 1 && (
        <IconButton icon={Maximize} label="Show the whole board" onClick={() => look({ camera: WHOLE })} />
      )}
    </span>
  );
}
