// The user's own design, which is part of the view, and the ways between it and the playground.
import { computed, signal } from "@preact/signals";
import { algorithm, catalog } from "../../experiment/catalog.js";
import { withFields } from "../../experiment/core/snapshot.js";
import { onWorld } from "../../experiment/documents.js";
import { look, methods, view } from "../../experiment/store.js";
import { tell } from "../../lib/toasts.js";
import { openExperiment } from "../../storage/opening.js";
import { MOST_BOARDS } from "../panels/index.js";
import { curvesOf, fitting } from "./boards.js";

/** The book's figures and the measures, once they have arrived. @type {import("@preact/signals").Signal<Studies.Catalog | null>} */
export const shelf = signal(null);

/** @type {import("@preact/signals").ReadonlySignal<Studies.Design>} */
export const design = computed(() => {
  const { shown, figure, ...own } = view.value.study;
  return {
    ...own,
    methods: own.methods.map((method) => ({ ...method, parameters: method.parameters ?? {} })),
  };
});

/** @param {Partial<Wire.StudyView>} changes */
export function turnTo(changes) {
  look({ study: { ...view.value.study, ...changes } });
}

/** Choices that no longer fit the methods go back to whatever suits them. @param {Partial<Studies.Design>} changes */
export function redesign(changes) {
  const next = { ...design.value, ...changes };
  const measure = measuresFor(next.methods).find(({ name }) => name === next.measure);
  if (!measure) next.measure = null;
  if (next.measure !== "first-action") next.action = null;
  if (next.unit && !unitsFor(next.methods, measure).includes(next.unit))
    Object.assign(next, { unit: null, length: null });
  if (!controlsOf(next.methods).some(({ name }) => name === next.vary))
    Object.assign(next, { vary: null, values: [] });
  turnTo({ ...next, shown: "own" });
}

/** @param {Studies.Entrant[]} entrants */
export function measuresFor(entrants) {
  const plans = entrants.some((entrant) => algorithm(entrant.algorithm).unit === "sweep");
  return (shelf.value?.measures ?? []).filter(({ units }) => !plans || units.includes("sweep"));
}

/** @param {Studies.Entrant[]} entrants @param {Studies.MeasureCard} [measure] @returns {Studies.Report["unit"][]} */
export function unitsFor(entrants, measure) {
  const own = new Set(entrants.map((entrant) => algorithm(entrant.algorithm).unit));
  const shared = own.size > 1 ? [] : [...own].filter((unit) => measure?.units.includes(unit) ?? true);
  return [...shared, "step"];
}

/** The parameters that can be varied. @param {Studies.Entrant[]} entrants @returns {import("../panels/Knob.jsx").Control[]} */
export function controlsOf(entrants) {
  const all = entrants.flatMap((entrant) => algorithm(entrant.algorithm).parameters);
  const distinct = all.filter(({ name }, index) => all.findIndex((other) => other.name === name) === index);
  return [...distinct, { name: "gamma", symbol: "γ", label: "discount", help: "", slider: [0.5, 1, 0.01] }];
}

/** Without the parameters that are at their defaults. @param {Wire.Method[]} given @returns {Studies.Entrant[]} */
export function lean(given) {
  return given.map(({ algorithm: name, parameters }) => {
    const changed = algorithm(name).parameters.filter(
      (control) =>
        control.name in parameters &&
        JSON.stringify(parameters[control.name]) !== JSON.stringify(control.default),
    );
    return {
      algorithm: name,
      parameters: Object.fromEntries(changed.map(({ name }) => [name, parameters[name]])),
      label: null,
    };
  });
}

export const boardMethods = () => lean(methods.value);

/** @param {Studies.FigureCard} figure */
export function worldOf(figure) {
  return catalog.presets.find(({ name }) => name === figure.name)?.world ?? "{}";
}

/** @param {string} name @param {string} parameter */
const takes = (name, parameter) => algorithm(name).parameters.some((control) => control.name === parameter);

/**
 * Opens the world with a board for each curve, as far as there is room.
 * @param {string} world @param {Studies.Design} opened @param {Partial<Wire.View>} [seen]
 */
export function openBoards(world, opened, seen) {
  const [first, ...rivals] = fitting(curvesOf(opened, takes), MOST_BOARDS);
  const fields = {
    ...first,
    rivals,
    seed: opened.seed,
    view: { page: "board", study: view.value.study, ...seen },
  };
  return openExperiment(onWorld(world, fields));
}

/** Shows a study's curves on the board, and says so if some are left out. @param {string} world @param {Studies.Design} opened */
export async function watchOnBoard(world, opened) {
  const gamma = opened.vary === "gamma" ? opened.values[0] : undefined;
  await openBoards(gamma === undefined ? world : withFields(world, { gamma }), opened);
  const curves = curvesOf(opened, takes).length;
  if (gamma !== undefined) tell(`All boards share one γ, so they have the study's first, ${gamma}.`);
  else if (curves > MOST_BOARDS) tell(`Of ${curves} curves, the boards show the first two and the last two.`);
}
