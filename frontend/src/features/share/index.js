// Links, files, pictures and numbers of the experiment on the board.
export { ShareDialog } from "./ShareDialog.jsx";
