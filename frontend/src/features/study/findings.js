import { signal } from "@preact/signals";

/** @typedef {{report: Studies.Report, goal?: [string, number] | null}} Findings */
/** The curves on the Study page, for a room to pass on. @type {import("@preact/signals").Signal<Findings | null>} */
export const findings = signal(null);
