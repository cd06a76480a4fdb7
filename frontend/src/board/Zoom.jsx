import { Maximize, ZoomIn, ZoomOut } from "lucide-preact";
import { look, view } from "../experiment/store.js";
import { world } from "../experiment/world.js";
import { IconButton } from "../ui/controls.jsx";
import { WHOLE } from "./geometry.js";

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
