// The fog page's part of the view and of the frame, and the changes that its controls make.
import { computed, signal } from "@preact/signals";
import { algorithm } from "../../experiment/catalog.js";
import { focus, frame, look, methods, view, waiting } from "../../experiment/store.js";

export const fogView = computed(() => view.value.fog);
export const fog = computed(() => frame.value?.fog);

/** @param {Partial<Wire.FogView>} changes */
export function lookAtFog(changes) {
  look({ fog: { ...fogView.value, ...changes } });
}

export const BELIEF_PLANNERS = ["point-based", "qmdp"];

/** The board in focus if its algorithm suits, or else the first whose does, or −1. @param {(name: string) => boolean} suits */
function boardThat(suits) {
  const suitable = methods.value.map((method) => suits(method.algorithm));
  return suitable[focus.value] ? focus.value : suitable.indexOf(true);
}
export const plannerBoard = () => boardThat((name) => BELIEF_PLANNERS.includes(name));
export const learnerBoard = () => boardThat((name) => algorithm(name).unit === "episode");

/** Walk is about a planner and State about a learner, so each turns to such a board. @param {Wire.FogView["tab"]} tab */
export function openTab(tab) {
  const board = { walk: plannerBoard(), state: learnerBoard(), compare: -1 }[tab];
  look({ fog: { ...fogView.value, tab }, board: board < 0 ? focus.value : board });
}

/** @param {Wire.History} story */
export const stepsOf = (story) => story.begin + story.sightings.length - 1;

/** The moves of the walk, without those that the server found no longer fit. */
function moves() {
  const walk = fog.value?.walk;
  return fogView.value.moves.slice(0, walk && !waiting.value ? stepsOf(walk.story) : MOST_MOVES - 1);
}
const MOST_MOVES = 1000;

/** Makes a move, if it is on offer. A cell that can only be left is left by any. @param {string} wanted */
export function move(wanted) {
  const action = [wanted, "exit"].find((candidate) => fog.value?.walk?.actions.includes(candidate));
  if (action) lookAtFog({ moves: [...moves(), action] });
}

export const takeBack = () => lookAtFog({ moves: moves().slice(0, -1) });
export const walkAnew = () => lookAtFog({ moves: [], seed: fogView.value.seed + 1 });

/** The planner is making its own moves. */
export const acting = signal(false);
