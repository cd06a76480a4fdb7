import { signal } from "@preact/signals";

/** The slot under the spotlight. @type {import("@preact/signals").Signal<number | null>} */
export const spotlight = signal(null);
export const blank = signal(false);
