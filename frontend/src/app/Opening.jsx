import { computed } from "@preact/signals";
import { busy, leaving, scene } from "../experiment/store.js";

/** Another experiment is slow to open, and what the page has is not that one. */
export const elsewhere = computed(() => !scene.value || (leaving.value && busy.value !== null));

export function Opening() {
  return (
    <main class="opening" aria-busy="true">
      <img src="icon.svg" alt="" width="56" height="56" />
      <h1>Opening the experiment</h1>
    </main>
  );
}
