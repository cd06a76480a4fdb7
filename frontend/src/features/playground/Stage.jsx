import { computed } from "@preact/signals";
import { TriangleAlert, X } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Layers } from "../../board/Layers.jsx";
import { pictures, titles } from "../../board/shown.js";
import { TableDialog } from "../../board/Table.jsx";
import { Zoom } from "../../board/Zoom.jsx";
import { algorithm, catalog } from "../../experiment/catalog.js";
import { experimentId, focus, frame, look, methods } from "../../experiment/store.js";
import { world } from "../../experiment/world.js";
import { count } from "../../lib/format.js";
import { theme } from "../../lib/theme.js";
import { IconButton } from "../../ui/controls.jsx";
import { dialog } from "../../ui/dialogs.js";
import { useSize } from "../../ui/hooks.js";
import { MazeBoard } from "../editor/index.js";
import { editing, GraphBoard, Unfinished } from "../graph/index.js";
import { ToolHint } from "./ToolHint.jsx";

const PRESET_ROWS = new Set(catalog.presets.map((preset) => String(JSON.parse(preset.world).rows)));
const isPreset = computed(() => PRESET_ROWS.has(String(world.value.fields.rows)));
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

/** @param {{picture: import("../../board/picture.js").Picture, index: number, label: string}} props */
export function AnyBoard(props) {
  const { world } = props.picture;
  return world.kind === "maze" ? <MazeBoard {...props} maze={world} /> : <GraphBoard {...props} />;
}

/** Trouble with the world or the run. What has been read can be put away. @param {{notices: Wire.Notice[]}} props */
function Notices({ notices }) {
  const [read, setRead] = useState("");
  const text = [...new Set(notices.map((notice) => notice.text))].join(" ");
  const kinds = `${experimentId.value} ${notices.map((notice) => notice.kind)}`;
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
