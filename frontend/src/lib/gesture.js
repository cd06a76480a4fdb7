// A gesture is one press, drag, key or stretch of typing. Undo takes back all that one gesture has changed,
// so no control has to say where its changes begin and end.
import { newId } from "./id.js";

let gesture = newId();

export const currentGesture = () => gesture;

function beginGesture() {
  gesture = newId();
}

/** @param {EventTarget | null} target @param {string} kinds */
const isField = (target, kinds) => target instanceof Element && target.matches(kinds);

/** @param {KeyboardEvent} event */
function goesOn({ target, key, shiftKey, repeat }) {
  const typing = key !== "Tab" && isField(target, "textarea, input[type=text]");
  // Shift with the arrows is the keyboard's drag.
  return typing || repeat || (shiftKey && key.startsWith("Arrow"));
}

export function trackGestures() {
  const first = { capture: true };
  for (const type of ["pointerdown", "click", "change"]) addEventListener(type, beginGesture, first);
  addEventListener("keydown", (event) => goesOn(event) || beginGesture(), first);
  // Entering a field begins one too, but not where a press does the entering: a slider has moved by then.
  let pressed = false;
  for (const type of ["pointerdown", "pointerup", "pointercancel"])
    addEventListener(
      type,
      () => {
        pressed = type === "pointerdown";
      },
      first,
    );
  addEventListener(
    "focusin",
    ({ target }) => !pressed && isField(target, "input, textarea") && beginGesture(),
    first,
  );
  // A field reports its change as it is left, which may be in the middle of another gesture.
  addEventListener("change", beginGesture);
}
