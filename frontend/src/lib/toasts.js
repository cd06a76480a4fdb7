import { signal } from "@preact/signals";
import { capitalised } from "./format.js";

/** @typedef {{label: string, act: () => unknown}} Action */

/** @type {import("@preact/signals").Signal<{text: string, bad: boolean, action?: Action} | null>} */
export const toast = signal(null);
let timer = 0;
/** A request that is taking a while. @type {import("@preact/signals").Signal<{text: string, stop: () => void} | null>} */
export const chore = signal(null);

/**
 * Says what the page is waiting for if that takes long, and lets the user call it off, which gives null.
 * @template T @param {string} text @param {(signal: AbortSignal) => Promise<T>} request
 */
export async function patiently(text, request) {
  const control = new AbortController();
  const mine = { text, stop: () => control.abort() };
  const waiting = setTimeout(() => {
    chore.value = mine;
  }, 250);
  try {
    return await request(control.signal);
  } catch (error) {
    if (control.signal.aborted) return null;
    throw error;
  } finally {
    clearTimeout(waiting);
    if (chore.value === mine) chore.value = null;
  }
}

/** A passing message. Bad news, or an offer, stays long enough to be acted on. @param {string} text @param {Action} [action] */
export function tell(text, bad = false, action = undefined) {
  const act = () => {
    dismiss();
    action?.act();
  };
  toast.value = { text: capitalised(text), bad, action: action && { ...action, act } };
  clearTimeout(timer);
  timer = setTimeout(dismiss, bad || action ? 15000 : 4000 + 40 * text.length);
}

/** @param {string} text @param {() => unknown} act */
export const offerUndo = (text, act) => tell(text, false, { label: "Undo", act });

/** @param {Error} error */
export function complain(error) {
  tell(error.message, true);
}

export function dismiss() {
  toast.value = null;
}
