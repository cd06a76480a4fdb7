// Moving through the run: what the transport's buttons and their keys do.
import { busy, changeRun, frame, look, move, view } from "./store.js";

/** Steps a second. 0 is as fast as the engine goes. */
export const SPEEDS = [1, 2, 4, 8, 15, 30, 60, 120, 300, 1000, 3000, 10000, 100000, 1000000, 0];

/** The exact answer does not move, so the run takes its place on the board. */
function showRun() {
  if (view.value.source === "exact") look({ source: "run" });
}

/** @param {Ask.Command} command */
function go(command) {
  showRun();
  return move(command);
}

/** @param {Ask.Restart | Ask.Drive} command */
function steer(command) {
  showRun();
  return changeRun(command);
}

export const play = () => go({ type: "play" });
export const pause = () => move({ type: "pause" });
export const togglePlay = () => (frame.value?.playing ? pause() : play());
export const step = () => go({ type: "step" });
export const back = () => go({ type: "step", back: true });
/** @param {Ask.Until} until */
export const runUntil = (until) => go({ type: "play", until });
export const round = () => runUntil({ rounds: 1 });
/** @param {number} step @param {number | null} [update] */
export const seek = (step, update = null) => go({ type: "seek", step, update });
export function reset() {
  if (busy.value?.reason === "replay") pause(); // there is no point in waiting for that
  return steer({ type: "restart" });
}
/** @param {string} action */
export const drive = (action) => steer({ type: "drive", action });

/** The notch of SPEEDS that is nearest to the present speed. */
export function notch() {
  const { speed } = view.value;
  const found = speed ? SPEEDS.findIndex((candidate) => candidate >= speed) : -1;
  return found < 0 ? SPEEDS.length - 1 : found;
}

/** @param {number} index */
export function setNotch(index) {
  look({ speed: SPEEDS[Math.max(0, Math.min(index, SPEEDS.length - 1))] });
}
