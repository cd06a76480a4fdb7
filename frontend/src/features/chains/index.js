// The Foundations page: matrices, paths, distributions and trees.
export { ChainsPage } from "./ChainsPage.jsx";
