// The page of a student's own script.
export { WatchPage } from "./WatchPage.jsx";
