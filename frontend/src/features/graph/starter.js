import { onWorld } from "../../experiment/documents.js";
import { openExperiment } from "../../storage/opening.js";
import { editing } from "./sketch.js";

const STARTER = {
  name: "My graph",
  states: {
    here: {
      walk: [[1, "there", -1]],
      leap: [
        [0.3, "goal", 10],
        [0.7, "here", -2],
      ],
    },
    there: { walk: [[1, "goal", 10]] },
    goal: {},
  },
  start: "here",
};

/** Opens a small graph in the editor. */
export function newGraph() {
  editing.value = true;
  return openExperiment(
    onWorld(JSON.stringify(STARTER), { algorithm: "value-iteration", view: { page: "board", selected: 0 } }),
  );
}
