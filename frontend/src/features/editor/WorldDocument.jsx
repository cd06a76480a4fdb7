import { useMemo } from "preact/hooks";
import { change, snapshot } from "../../experiment/store.js";
import { namedWorldText, replaceWorld, title, world } from "../../experiment/world.js";
import { closeDialog } from "../../ui/dialogs.js";

/** The whole world as text to edit. What is typed stays with the experiment until it is applied or discarded. */
export function WorldDocument() {
  // Indented as text, since parsing would reorder states whose names are numbers.
  const inForce = useMemo(() => indented(namedWorldText()), [world.value, title.value]);
  const text = snapshot.value?.typed ?? inForce;
  const setText = (/** @type {string | null} */ typed) => change({ typed });
  const apply = () => replaceWorld(text).then((done) => done && closeDialog());
  return (
    <>
      <textarea
        class="source"
        aria-label="World document"
        spellcheck={false}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <div class="row">
        <p class="aside grow">
          {text === inForce
            ? "The whole world as JSON. The agent keeps what it has learned."
            : "This is what you typed, and not the world on the board."}
        </p>
        {text !== inForce && (
          <button type="button" onClick={() => setText(null)}>
            Discard
          </button>
        )}
        <button type="button" class="primary" onClick={apply}>
          Apply
        </button>
      </div>
    </>
  );
}

/** JSON with a line for each entry of its first two levels. @param {string} json */
function indented(json) {
  let depth = 0;
  const newLine = () => `\n${"  ".repeat(depth)}`;
  return json.replace(/"(?:[^"\\]|\\.)*"|[[{]\s*[\]}]|[[\]{}]|[,:]\s*/g, (token) => {
    if (token === "[" || token === "{") return ++depth <= 2 ? token + newLine() : token;
    if (token === "]" || token === "}") return depth-- <= 2 ? newLine() + token : token;
    if (token[0] === ",") return depth <= 2 ? `,${newLine()}` : ", ";
    return token[0] === ":" ? ": " : token;
  });
}
