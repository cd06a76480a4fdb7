import {
  Brush,
  Ellipsis,
  Gamepad2,
  MousePointer2,
  PaintBucket,
  Route,
  Slash,
  Square,
  SquareStack,
} from "lucide-preact";
import { catalog } from "../../experiment/catalog.js";
import { world } from "../../experiment/world.js";
import { Menu } from "../../ui/controls.jsx";
import { openDialog } from "../../ui/dialogs.js";
import { UndoRedo } from "../../ui/UndoRedo.jsx";
import { COMMON, pick, SPECIAL, Swatch, shape, tool } from "../editor/index.js";
import { GraphTools } from "../graph/index.js";

/** @type {Record<import("../editor/tools.js").Shape, [string, import("lucide-preact").LucideIcon]>} */
const SHAPES = {
  brush: ["Brush", Brush],
  line: ["Line", Slash],
  outline: ["Rectangle", Square],
  solid: ["Block", SquareStack],
  fill: ["Fill", PaintBucket],
};

export function Toolbar() {
  const maze = world.value;
  return (
    <div class="toolbar" role="toolbar" aria-label="Tools">
      <Tool label="Inspect" item="inspect" hotkey="I">
        <MousePointer2 size={20} />
      </Tool>
      {maze.kind === "maze" ? <Brushes maze={maze} /> : <GraphTools />}
      <Tool label="Policy" item="policy" hotkey="P">
        <Route size={20} />
      </Tool>
      <Tool label="Drive" item="drive" hotkey="D">
        <Gamepad2 size={20} />
      </Tool>
      <span class="spacer" />
      <UndoRedo kind="tool" />
    </div>
  );
}

/** @param {{label: string, item: typeof tool.value, hotkey: string, children: import("preact").ComponentChildren}} props */
function Tool({ label, item, hotkey, children }) {
  return (
    <button
      type="button"
      class="tool"
      title={`${label} (${hotkey})`}
      aria-pressed={tool.value === item}
      onClick={() => pick(item)}
    >
      {children}
      {label}
    </button>
  );
}

/** @param {{maze: import("../../experiment/world.js").Maze}} props */
function Brushes({ maze }) {
  const held = tool.value;
  const rare = typeof held === "object" && !COMMON.includes(held) ? held : null;
  const own = Object.entries(maze.palette)
    .filter(([character]) => !(character in catalog.tiles))
    .map(([character, tile]) => ({
      name: `Tile ${character}`,
      character,
      tile,
      help: "One of this maze's own",
    }));
  const [shapeName, ShapeIcon] = SHAPES[shape.value];
  return (
    <>
      {COMMON.map((brush, i) => (
        <Tool key={brush.name} label={brush.name} item={brush} hotkey={String(i + 1)}>
          <Swatch character={brush.character} tile={maze.palette[brush.character]} />
        </Tool>
      ))}
      <Menu
        beside
        class={`tool ${rare ? "on" : ""}`}
        name="More tiles"
        label={
          rare ? (
            <>
              <Swatch {...rare} />
              {rare.name.split(" ")[0]}
            </>
          ) : (
            <>
              <Ellipsis size={20} />
              More
            </>
          )
        }
      >
        {[...SPECIAL, ...own].map((brush) => (
          <button key={brush.name} type="button" class="item pictured" onClick={() => pick(brush)}>
            <Swatch {...brush} />
            <b>{brush.name}</b>
            <small>{brush.help}</small>
          </button>
        ))}
        <button type="button" class="item last" onClick={() => openDialog("tiles")}>
          <b>Change a reward, or add tiles…</b>
        </button>
      </Menu>
      <Menu
        beside
        class="tool"
        name={`Shape: ${shapeName}`}
        label={
          <>
            <ShapeIcon size={20} />
            {shapeName}
          </>
        }
      >
        {Object.entries(SHAPES).map(([key, [name, Icon]]) => (
          <button
            key={key}
            type="button"
            class="item pictured"
            aria-current={key === shape.value}
            onClick={() => {
              shape.value = /** @type {import("../editor/tools.js").Shape} */ (key);
              if (typeof held !== "object") pick(COMMON[0]);
            }}
          >
            <Icon size={20} />
            <b>{name}</b>
          </button>
        ))}
      </Menu>
    </>
  );
}
