import { Check, Dialog } from "../ui/controls.jsx";
import { lettersOn, SHORTCUTS, setLetters } from "./shortcuts.js";

const ON_THE_BOARD = [
  ["Tab, then arrows", "Move the cursor"],
  ["Enter", "Use the tool on that cell"],
  ["Shift + arrows", "Drag"],
  ["Shift + arrows, on a graph", "Move a state"],
  ["Alt + arrow", "Switch a policy arrow"],
  ["Wheel or pinch", "Zoom"],
  ["Right button, two fingers", "Pan"],
  ["Ctrl+Z, Ctrl+Shift+Z", "Undo, redo"],
  ["Ctrl+V", "Open a pasted maze"],
];

const PRESENTING = [
  ["PageDown, PageUp", "Forward, back"],
  ["B or .", "Blank the screen"],
  ["S", "Spotlight"],
  ["T", "Take over, return"],
];

/** @param {{title: string, rows: string[][]}} props */
function Keys({ title, rows }) {
  return (
    <div>
      <h3>{title}</h3>
      <dl>
        {rows.map(([keys, does]) => (
          <div key={keys}>
            <dt>{does}</dt>
            <dd>
              <kbd>{keys}</kbd>
            </dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

export function HelpDialog() {
  return (
    <Dialog title="Keys">
      <div class="keys">
        <Keys title="Anywhere" rows={SHORTCUTS.map(({ shown, does }) => [shown, does])} />
        <div>
          <Keys title="On the board" rows={ON_THE_BOARD} />
          <Keys title="While presenting" rows={PRESENTING} />
        </div>
      </div>
      <Check label="Use single-character shortcuts" checked={lettersOn.value} onChange={setLetters} />
      <p>
        <a class="aside" href="notices.txt" target="_blank" rel="noopener">
          Licences of the libraries and fonts
        </a>
      </p>
    </Dialog>
  );
}
