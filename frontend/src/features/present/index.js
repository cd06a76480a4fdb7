// The projector's view, and the clicker.
export { Bar, PresentButton } from "./Bar.jsx";
export {
  blank,
  clickerAction,
  onShow,
  present,
  startPresenting,
  stopPresenting,
  toggleBlank,
} from "./presenting.js";
export { Show } from "./Show.jsx";
