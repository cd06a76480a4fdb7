import { computed } from "@preact/signals";
import { unsettled } from "../../experiment/store.js";
import { world } from "../../experiment/world.js";
import { editing, GraphEditor } from "../graph/index.js";
import { ChartOrInspector, Method, Narrator, Transport, Update } from "../panels/index.js";
import { Stage } from "./Stage.jsx";
import { Toolbar } from "./Toolbar.jsx";

const onGraph = computed(() => world.value.kind === "graph");

export function Playground() {
  return (
    <>
      <main class="playground" aria-busy={unsettled}>
        <Toolbar />
        <Stage />
        <div class="side">
          {editing.value && onGraph.value ? (
            <>
              <GraphEditor />
              <Narrator />
            </>
          ) : (
            <>
              <Method />
              <Update />
              <ChartOrInspector />
            </>
          )}
        </div>
      </main>
      <Transport />
    </>
  );
}
