// Links, files, pictures and numbers of the experiment on the board.

export { restoreAddress } from "./address.js";
export { ShareDialog } from "./ShareDialog.jsx";
