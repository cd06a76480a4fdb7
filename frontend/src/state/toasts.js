import { signal } from "@preact/signals";

/** @type {import("@preact/signals").Signal<{text: string, bad: boolean} | null>} */
export const toast = signal(null);
let timer = 0;

/** A passing message. Bad news stays long enough to be read and acted on. @param {string} text */
export function tell(text, bad = false) {
  toast.value = { text: text.charAt(0).toUpperCase() + text.slice(1), bad };
  clearTimeout(timer);
  timer = setTimeout(dismiss, bad ? 15000 : 5000);
}

/** @param {Error} error */
export function complain(error) {
  tell(error.message, true);
}

export function dismiss() {
  toast.value = null;
}
