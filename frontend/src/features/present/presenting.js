// Present mode, and what the keys of a clicker do.

import { computed, effect, signal } from "@preact/signals";
import { spotlight } from "../../board/shown.js";
import * as playback from "../../experiment/playback.js";
import { board, view } from "../../experiment/store.js";
import { world } from "../../experiment/world.js";
import { hidden } from "../../lib/settings.js";
import { projecting } from "../../lib/theme.js";
import { status } from "../classroom/index.js";
import {
  ahead,
  answer,
  arriving,
  backward,
  card,
  forward,
  guided,
  handsOn,
  place,
  returnToScene,
  takeOver,
} from "../lessons/index.js";

const PRESENTING = "bellmaze.presenting";

/** The screen is blanked. */
export const blank = signal(false);
/** With no lesson to leave, the presenter has asked for all the controls. */
const withControls = signal(false);
/** Whether the page is cut down to what an audience needs. */
export const onShow = computed(() =>
  place.value || guided.value ? guided.value : projecting.value && !withControls.value,
);

export function present() {
  projecting.value = true;
  // A phone or an iframe may refuse, and the window will do.
  document.documentElement.requestFullscreen?.().catch(() => {});
}

export function stopPresenting() {
  projecting.value = false;
  withControls.value = false;
  blank.value = false;
  if (!guided.value) spotlight.value = null;
  if (document.fullscreenElement) document.exitFullscreen();
}

export function toggleControls() {
  if (!place.value) withControls.value = !withControls.value;
  else if (handsOn.value) returnToScene();
  else takeOver();
}

export function toggleBlank() {
  blank.value = !blank.value;
}

/** It falls on the selected state, or else where the action is. */
export function toggleSpotlight() {
  const shown = world.value;
  const start = shown.kind === "maze" ? shown.cells.findIndex((tile) => shown.palette[tile]?.start) : 0;
  const busiest = board.value?.explanation.marks[0]?.slot ?? board.value?.walker?.slot;
  spotlight.value = spotlight.value === null ? (view.value.selected ?? busiest ?? Math.max(0, start)) : null;
}

export const next = () => (guided.value ? forward() : playback.step());
export const previous = () => (guided.value ? backward() : playback.back());

function withdraw() {
  if (spotlight.value !== null && !guided.value) spotlight.value = null;
  else stopPresenting();
}

/** What a key does while presenting or in a lesson, ahead of its usual meaning. @param {string} key */
export function clickerAction(key) {
  // A clicker's start button sends F5 and Escape in turn.
  if (key === "F5" && (place.value || sessionStorage.getItem(PRESENTING))) return present;
  if (!projecting.value && !place.value) return undefined;
  /** @type {Record<string, () => unknown>} */
  const actions = {
    PageDown: next,
    PageUp: previous,
    s: toggleSpotlight,
    t: toggleControls,
    ...(guided.value && {
      ArrowRight: next,
      ArrowDown: next,
      " ": next,
      ArrowLeft: previous,
      ArrowUp: previous,
    }),
    ...(projecting.value && { b: toggleBlank, ".": toggleBlank }),
    ...(projecting.value && onShow.value && { Escape: withdraw }),
  };
  return blank.value && actions[key] ? toggleBlank : actions[key];
}

export function startPresenting() {
  projecting.value = sessionStorage.getItem(PRESENTING) === "on";
  effect(() => {
    const { dataset, classList } = document.documentElement;
    classList.toggle("projecting", projecting.value);
    classList.toggle("on-show", onShow.value);
    if (hidden) dataset.hide = hidden.join(" ");
    if (projecting.value || sessionStorage.getItem(PRESENTING))
      sessionStorage.setItem(PRESENTING, projecting.value ? "on" : "off");
  });
  computed(() => view.value.selected).subscribe((slot) => {
    if (slot === null) return;
    if (spotlight.value !== null) spotlight.value = slot;
    const asking = guided.value && !arriving.value && card.value?.question?.kind === "cell";
    // With a room open the class answers, and the presenter's click must not close the poll.
    if (asking && ahead.value === "reveal" && !status.value) answer(slot);
  });
}
