// The watched script, as the page knows it.
import { computed, signal } from "@preact/signals";
import { catalog } from "../../experiment/catalog.js";
import { SCRIPT } from "../../experiment/core/machine.js";
import { newWork } from "../../experiment/core/work.js";
import { ServerSource } from "../../experiment/server-source.js";
import { frame, look } from "../../experiment/store.js";

export const progress = computed(
  () => /** @type {Wire.Frame & Homework.Wire | null} */ (frame.value)?.progress,
);

/** The RMS error at the steps that this page has seen, some 1% apart. */
export const errors = signal({ x: /** @type {number[]} */ ([]), y: /** @type {number[]} */ ([]) });

/** The script with this key, as a source of frames. @param {string} key */
export function scriptSource(key) {
  const source = new ServerSource();
  source.open(newWork({ id: key, standing: "borrowed" }, SCRIPT, { ...catalog.view, mistakes: true }));
  // The script sets the first speed, and the page's view takes it up before it says anything.
  computed(() => source.state.value.phase === "live").subscribe(
    (live) => live && look({ speed: progress.value?.speed ?? 0 }),
  );
  progress.subscribe((now) => {
    const error = now?.rms_error ?? Number.NaN;
    const step = frame.peek()?.step ?? 0;
    const { x, y } = errors.peek();
    if (Number.isFinite(error) && step > 1.01 * (x.at(-1) ?? -1))
      errors.value = { x: [...x, step], y: [...y, error] };
  });
  return source.connect(`watch/${encodeURIComponent(key)}/page`);
}
