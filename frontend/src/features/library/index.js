// The list of the user's own experiments, and the file that holds the whole library.

export { bringLibrary, deleteCard, useDeletionUndo } from "./actions.js";
export { Deleted } from "./Deleted.jsx";
export { Experiments } from "./Experiments.jsx";
