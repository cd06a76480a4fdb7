/** A random name. A page on plain http has no `crypto.randomUUID`. */
export function newId() {
  return Array.from(crypto.getRandomValues(new Uint32Array(2)), (part) => part.toString(36)).join("");
}
