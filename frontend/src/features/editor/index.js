// Drawing on a maze: the tools, the strokes, and the world's dialog.

export { KEY_MOVES } from "./keyboard.js";
export { describe, MazeBoard } from "./MazeBoard.jsx";
export { listen } from "./pointer.js";
export { Swatch } from "./Swatch.jsx";
export { fogLifted, fogRestored, hasFog, inFog, seeing, sightOf } from "./sight.js";
export { abandon, anchored, select } from "./strokes.js";
export { COMMON, pick, SPECIAL, shape, tool } from "./tools.js";
export { WorldDialog } from "./WorldDialog.jsx";
