// The Study page: many seeds, and the book's figures.

export { findings } from "./findings.js";
export { Results } from "./Results.jsx";
export { StudyPage } from "./StudyPage.jsx";
