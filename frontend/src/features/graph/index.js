// Editing a graph of states, and the board that shows one.

export { briefly, isWhole, totalOf } from "./changes.js";
export { GraphBoard } from "./GraphBoard.jsx";
export { GraphEditor } from "./GraphEditor.jsx";
export { GraphTools } from "./GraphTools.jsx";
export { setChance } from "./outcomes.js";
export { edit, editing, sketch } from "./sketch.js";
export { newGraph } from "./starter.js";
export { Unfinished } from "./Unfinished.jsx";
