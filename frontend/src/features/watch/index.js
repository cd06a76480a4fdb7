// The page of a student's own script.

export { scriptSource } from "./state.js";
export { WatchPage } from "./WatchPage.jsx";
