import { computed } from "@preact/signals";
import { board, readable } from "../../experiment/store.js";
import { count } from "../../lib/format.js";
import { Spoken } from "../../ui/controls.jsx";

const words = computed(() => {
  const shown = readable.value;
  if (!shown || shown.playing || shown.hurrying) return "";
  return `Step ${count(shown.step)}. ${board.value?.steps ? board.value.explanation.text : ""}`;
});

/** Tells a screen reader of each step that the run rests on. */
export function Narrator() {
  return <Spoken>{words}</Spoken>;
}
