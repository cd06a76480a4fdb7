/** @param {Uint8Array} bytes */
export function floats(bytes) {
  return new Float32Array(bytes.slice().buffer);
}
