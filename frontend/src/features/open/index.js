// Opening presets, new mazes, files and the user's own experiments.

export { acceptDropsAndPastes, dropping } from "./importing.js";
export { DoubtDialog, OpenDialog } from "./OpenDialog.jsx";
export { PictureDialog } from "./PictureDialog.jsx";
