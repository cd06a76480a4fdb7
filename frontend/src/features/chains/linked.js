// What ties the panel to the board: the states that are pointed at, and the board's picture.
import { computed, signal } from "@preact/signals";
import { scaleFor } from "../../board/colours.js";
import { frame, view } from "../../experiment/store.js";
import { stateName, world } from "../../experiment/world.js";
import { floats } from "../../lib/binary.js";
import { theme } from "../../lib/theme.js";

/** The state under the pointer on the board. @type {import("@preact/signals").Signal<number | null>} */
export const hovered = signal(null);
/**
 * What is pointed at in the panel: moves from one state to others, perhaps along a trail.
 * @type {import("@preact/signals").Signal<{from: number, to: number[], trail?: number[]} | null>}
 */
export const pointed = signal(null);

/** Attributes that make an element point at states. @param {NonNullable<typeof pointed.value>} target */
export function pointing(target) {
  /** @param {typeof pointed.value} value */
  const set = (value) => () => {
    pointed.value = value;
  };
  return {
    onPointerEnter: set(target),
    onFocusIn: set(target),
    onPointerLeave: set(null),
    onFocusOut: set(null),
  };
}

/** @param {number} slot */
export function nameOf(slot) {
  const shown = world.value;
  return shown.kind === "maze" && slot === shown.cells.length ? "end" : (stateName(shown, slot) ?? "");
}

/** The row of the matrix that is being explained. */
export const activeRow = computed(() => {
  const from = pointed.value?.from ?? hovered.value ?? view.value.selected;
  return frame.value?.chains?.matrix?.rows.find(({ slot }) => slot === from);
});

/** @param {Wire.Chains} chains @returns {Wire.Board} Only as much of one as is drawn. */
function overlay({ origin, approach, valuation, matrix }) {
  const row = activeRow.value;
  const resting = row
    ? { from: row.slot, to: row.entries.map(({ slot }) => slot) }
    : { from: origin, to: [] };
  const { from, to } = pointed.value ?? resting;
  const marks = [
    { slot: from, colour: "old", label: "s" },
    ...to.map((slot) => ({ slot, colour: "next", label: "s′" })),
  ];
  const trail = pointed.value?.trail ?? approach?.trail ?? valuation?.trail ?? [];
  const slot = trail.at(-1);
  const unmarked = !pointed.value && !row && (approach || matrix);
  return /** @type {Wire.Board} */ (
    /** @type {unknown} */ ({
      explanation: { marks: unmarked ? [] : marks, numbers: [], action: null },
      walker: slot === undefined ? null : { slot, trail, next_slot: slot },
    })
  );
}

const atRandom = computed(() => view.value.chains.policy === "random" && view.value.chains.action === null);

/** @type {import("@preact/signals").ReadonlySignal<import("../../board/picture.js").Picture>} */
const backdrop = computed(() => {
  const shown = world.value;
  const chains = frame.value?.chains;
  const own = frame.value?.boards[0]?.tables;
  const slots = shown.kind === "maze" ? shown.cells.length + 1 : shown.names.length;
  const bare = { world: shown, theme: theme.value };
  if (!chains || own?.values.length !== 4 * slots) return bare;
  const heat = chains.heat ? floats(chains.heat) : new Float32Array(slots).fill(Number.NaN);
  const policy = chains.policy ?? new Uint8Array(own.policy.length);
  return {
    ...bare,
    tables: { actions: own.actions, shown: heat, policy, q: null, mistakes: null, guessed: null },
    scale: scaleFor([heat], chains.valuation ? "signed" : "amount", theme.value),
    numbers: true,
    // Arrows that point every way would only crowd the numbers.
    arrows: Boolean(chains.matrix) || !atRandom.value,
  };
});

export const picture = computed(() => {
  const chains = frame.value?.chains;
  return chains && backdrop.value.tables ? { ...backdrop.value, board: overlay(chains) } : backdrop.value;
});
