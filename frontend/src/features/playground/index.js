// The Board page, and its boards for other pages to use.
export { Playground } from "./Playground.jsx";
export { AnyBoard, Stage } from "./Stage.jsx";
