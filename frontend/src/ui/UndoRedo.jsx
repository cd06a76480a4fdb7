import { Redo2, Undo2 } from "lucide-preact";
import { future, past, redo, rewound, undo } from "../experiment/history.js";
import { Button } from "./controls.jsx";

const WAYS = [
  { name: "Undo", keys: "Ctrl+Z", Icon: Undo2, edits: past, act: undo },
  { name: "Redo", keys: "Ctrl+Shift+Z", Icon: Redo2, edits: future, act: redo },
];

/** @param {{kind: "tool" | "icon"}} props */
export function UndoRedo({ kind }) {
  return WAYS.map(({ name, keys, Icon, edits, act }) => (
    <Button
      key={name}
      class={kind}
      title={`${name} (${keys})`}
      disabled={!edits.value.length || rewound.value}
      onClick={act}
    >
      <Icon size={18} />
      <span class={kind === "icon" ? "unseen" : ""}>{name}</span>
    </Button>
  ));
}
