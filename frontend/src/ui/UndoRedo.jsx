import { Redo2, Undo2 } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { canRedo, canUndo, redo, undo } from "../experiment/store.js";
import { Button } from "./controls.jsx";

/** @typedef {{undo: (() => unknown) | null, redo: (() => unknown) | null}} Ways Null where there is nothing to take. */

/** @returns {Ways} */
const ofExperiment = () => ({ undo: canUndo.value ? undo : null, redo: canRedo.value ? redo : null });

const BUTTONS = /** @type {const} */ ([
  {
    way: "undo",
    name: "Undo",
    keys: "Ctrl+Z",
    Icon: Undo2,
    idle: "There is no change to undo. To take back a step of the run, press Back.",
  },
  {
    way: "redo",
    name: "Redo",
    keys: "Ctrl+Shift+Z",
    Icon: Redo2,
    idle: "There is nothing to redo until you undo a change.",
  },
]);

/** @param {{kind: "tool" | "icon", ways?: Ways}} props */
export function UndoRedo({ kind, ways = ofExperiment() }) {
  return BUTTONS.map(({ way, name, keys, Icon, idle }) => (
    <Button
      key={name}
      class={kind}
      title={`${name} (${keys})`}
      reason={idle}
      disabled={!ways[way]}
      onClick={() => ways[way]?.()}
    >
      <Icon size={18} />
      <span class={kind === "icon" ? "unseen" : ""}>{name}</span>
    </Button>
  ));
}

/** Which way a key leads through the history, if any. @param {KeyboardEvent} event */
export function wayOf({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  if (!(ctrlKey || metaKey) || altKey) return null;
  const letter = key.toLowerCase();
  if (letter === "z") return shiftKey ? "redo" : "undo";
  return letter === "y" ? "redo" : null;
}

/** For a dialog, behind which the page's own keys rest. A text field keeps them for its typing. @param {Ways} [ways] */
export function useUndoKeys(ways = ofExperiment()) {
  useEffect(() => {
    /** @param {KeyboardEvent} event */
    function listen(event) {
      const way = wayOf(event);
      const typing =
        event.target instanceof Element &&
        event.target.matches("textarea, input[type=text], input[type=search]");
      if (!way || typing) return;
      event.preventDefault();
      ways[way]?.();
    }
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  }, [ways.undo, ways.redo]);
}
