import { tell } from "../lib/toasts.js";
/** @param {HTMLInputElement | HTMLTextAreaElement | null} field @param {string} what */
export async function copyFrom(field, what) {
  field?.select();
  // A page on plain http has no navigator.clipboard.
  if (field && navigator.clipboard)
    await navigator.clipboard.writeText(field.value).catch(() => document.execCommand("copy"));
  else document.execCommand("copy");
  tell(`${what} copied.`);
}
