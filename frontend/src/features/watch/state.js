// The watched script, as the page knows it.
import { computed, signal } from "@preact/signals";
import { connect, frame, hooks, look, view } from "../../experiment/store.js";

/** @param {Wire.Frame | null} shown */
const progressOf = (shown) => /** @type {Wire.Frame & Homework.Wire | null} */ (shown)?.progress;
export const progress = computed(() => progressOf(frame.value));

/** The RMS error at the steps that this page has seen, some 1% apart. */
export const errors = signal({ x: /** @type {number[]} */ ([]), y: /** @type {number[]} */ ([]) });

/** @param {string} key */
export function follow(key) {
  let greeted = false;
  document.title = "Your agent · bellmaze";
  view.value = { ...view.value, mistakes: true };
  hooks.connected = () => {
    greeted = false;
  };
  hooks.arriving = (next) => {
    const { speed = 0, rms_error: error } = progressOf(next) ?? {};
    // The script sets the first speed, and the page's view takes it up before it says anything.
    if (!greeted) look({ speed });
    greeted = true;
    const { x, y } = errors.value;
    if (error != null && Number.isFinite(error) && next.step > 1.01 * (x.at(-1) ?? -1))
      errors.value = { x: [...x, next.step], y: [...y, error] };
  };
  connect(`watch/${encodeURIComponent(key)}/page`);
}
