import { signal } from "@preact/signals";

/** The name of the open dialog. @type {import("@preact/signals").Signal<string | null>} */
export const dialog = signal(null);

/** @param {string | null} name */
export function openDialog(name) {
  dialog.value = name;
}

export function closeDialog() {
  dialog.value = null;
}
