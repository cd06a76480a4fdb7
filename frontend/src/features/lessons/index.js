// The course, the user's own lessons, and playing one.
export { Answer } from "./Answer.jsx";
export { card, isRight } from "./card.js";
export { LessonsDialog } from "./LessonsDialog.jsx";
export {
  ahead,
  answer,
  arriving,
  backward,
  behind,
  forward,
  goTo,
  guess,
  guided,
  handsOn,
  leaveLesson,
  panel,
  place,
  playing,
  returnToScene,
  startPlayer,
  takeOver,
} from "./player.js";
export { SceneCard } from "./SceneCard.jsx";
export { ScenePanel } from "./ScenePanel.jsx";
export { bringLesson, editNewLesson, editOwnLesson } from "./shelf.js";
