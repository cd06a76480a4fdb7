// Extra data in a PNG file.

const HEADER = 33; // bytes of the signature and of the chunk that must come first

/** @param {Uint8Array} bytes */
function crc32(bytes) {
  let crc = -1;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (0xedb88320 & -(crc & 1));
  }
  return ~crc >>> 0;
}

/** @param {Blob} png @param {string} type Four letters. @param {string} text */
export function withChunk(png, type, text) {
  const body = new TextEncoder().encode(type + text);
  const chunk = new Uint8Array(body.length + 8);
  const view = new DataView(chunk.buffer);
  view.setUint32(0, body.length - type.length);
  chunk.set(body, 4);
  view.setUint32(4 + body.length, crc32(body));
  return new Blob([png.slice(0, HEADER), chunk, png.slice(HEADER)], { type: png.type });
}
