// The boards of the experiment that is on show.

import { computed, signal } from "@preact/signals";
import { algorithm } from "../experiment/catalog.js";
import { frame, methods, view } from "../experiment/store.js";
import { world } from "../experiment/world.js";
import { theme } from "../lib/theme.js";
import { picturesOf } from "./picture.js";

const options = computed(() => {
  const { heat, numbers, arrows, speed } = view.value;
  return JSON.stringify({ heat, numbers, arrows, speed });
});
export const pictures = computed(() =>
  picturesOf(world.value, frame.value, JSON.parse(options.value), theme.value),
);

/** The title of each board. Where two run the same algorithm, the first parameter that differs tells them apart. */
export const titles = computed(() => {
  const names = methods.value.map(({ algorithm: name, parameters }) => {
    const { title, parameters: controls } = algorithm(name);
    const twins = methods.value.filter((other) => other.algorithm === name);
    const differing = controls.find(({ name }) =>
      twins.some((twin) => JSON.stringify(twin.parameters[name]) !== JSON.stringify(parameters[name])),
    );
    return differing ? `${title}, ${setting(differing, parameters[differing.name])}` : title;
  });
  return names.map((name, i) =>
    names.indexOf(name) === names.lastIndexOf(name) ? name : `${name} (${i + 1})`,
  );
});

/** @param {Wire.Control} control @param {unknown} value */
function setting({ symbol, label, none }, value) {
  if (typeof value === "boolean") return `${label} ${value ? "on" : "off"}`;
  if (typeof value === "number" || Array.isArray(value)) return `${symbol || label} = ${value}`;
  return typeof value === "string" ? value : value ? "a table" : none;
}

/** Whether any cell has a colour for a legend to explain. */
export const coloured = computed(() => pictures.value.some(({ tables }) => tables?.shown.some(Boolean)));

/** The slot under the spotlight. @type {import("@preact/signals").Signal<number | null>} */
export const spotlight = signal(null);
