import { computed } from "@preact/signals";

/**
 * Like `computed`, for an object that is made anew each time: it keeps the old one while all parts are the same.
 * @template {object | null | undefined} T @param {() => T} compute @returns {import("@preact/signals").ReadonlySignal<T>}
 */
export function steady(compute) {
  /** @type {T} */
  let last;
  return computed(() => {
    const next = compute();
    if (!last || !next || !haveSameParts(last, next)) last = next;
    return last;
  });
}

/** @param {any} a @param {any} b */
const haveSameParts = (a, b) => Object.keys({ ...a, ...b }).every((key) => a[key] === b[key]);
