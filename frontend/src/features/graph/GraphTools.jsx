import { CirclePlus, FilePlus2, Pencil, Sparkles } from "lucide-preact";
import { WHOLE } from "../../board/geometry.js";
import { look, view } from "../../experiment/store.js";
import { Button } from "../../ui/controls.jsx";
import { addState } from "./GraphEditor.jsx";
import { editing, moving } from "./sketch.js";
import { newGraph } from "./starter.js";

/** The toolbar's part for a graph. */
export function GraphTools() {
  const { chains } = view.value;
  return (
    <>
      <button
        type="button"
        class="tool"
        title="Actions, chances and rewards of the selected state"
        aria-pressed={editing.value}
        onClick={() => {
          editing.value = !editing.value;
          moving.value = false;
        }}
      >
        <Pencil size={20} />
        Edit
      </button>
      <button type="button" class="tool" onClick={addState}>
        <CirclePlus size={20} />
        Add state
      </button>
      <Button
        class="tool"
        title="Lay the graph out again"
        disabled={!Object.keys(chains.places).length}
        onClick={() => look({ camera: WHOLE, chains: { ...chains, places: {} } })}
      >
        <Sparkles size={20} />
        Tidy
      </Button>
      <button type="button" class="tool" title="Begin with a small graph" onClick={newGraph}>
        <FilePlus2 size={20} />
        New
      </button>
    </>
  );
}
