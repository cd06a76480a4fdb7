import { call } from "../transport/http.js";

/** @returns {Promise<Wire.Catalog>} */
function fetchCatalog() {
  return call("catalog").catch(() => new Promise((resolve) => setTimeout(resolve, 500)).then(fetchCatalog));
}

/** Algorithms, presets and defaults. Nothing of the page starts before these have arrived. */
export const catalog = await fetchCatalog();

/** @param {string} name */
export function algorithm(name) {
  return catalog.algorithms.find((entry) => entry.name === name) ?? catalog.algorithms[0];
}
