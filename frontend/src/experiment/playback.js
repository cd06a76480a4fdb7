// Moving through the run: what the transport's buttons and their keys do.
import { frame, look, send, view } from "./store.js";

/** Steps a second. 0 is as fast as the engine goes. */
export const SPEEDS = [1, 2, 4, 8, 15, 30, 60, 120, 300, 1000, 3000, 10000, 100000, 1000000, 0];

/** @param {Ask.Command} command */
function move(command) {
  if (view.value.source === "exact") look({ source: "run" });
  return send(command);
}

export const play = () => move({ type: "play" });
export const pause = () => send({ type: "pause" });
export const togglePlay = () => (frame.value?.playing ? pause() : play());
export const step = () => move({ type: "step" });
export const back = () => move({ type: "step", back: true });
export const reset = () => move({ type: "restart" });
/** @param {Ask.Until} until */
export const runUntil = (until) => move({ type: "play", until });
export const round = () => runUntil({ rounds: 1 });
/** @param {number} step @param {number | null} [update] */
export const seek = (step, update = null) => move({ type: "seek", step, update });
/** @param {string} action */
export const drive = (action) => move({ type: "drive", action });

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
