import { computed } from "@preact/signals";
import { pictures } from "../board/Stage.jsx";

/** Whether any cell has a colour for a legend to explain. */
export const coloured = computed(() => pictures.value.some(({ tables }) => tables?.shown.some(Boolean)));
