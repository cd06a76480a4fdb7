// A document packed for a link: deflated (zlib), in URL-safe base64.
import { strFromU8, strToU8, Unzlib, zlibSync } from "fflate";

const CHUNK = 4096;

/** @param {string} text */
export function pack(text) {
  return btoa(strFromU8(zlibSync(strToU8(text)), true))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");
}

/** Punctuation that a sentence has left after the link is no part of it. */
const TRAILING = /[^\w-]{1,20}$/;

/** Throws where the text is damaged, or would unpack to more than `limit` bytes. @param {string} packed @param {number} limit */
export function unpack(packed, limit) {
  const decoder = new TextDecoder();
  let text = "";
  try {
    const bare = decodeURIComponent(packed).replace(TRAILING, "");
    const bytes = strToU8(atob(bare.replaceAll("-", "+").replaceAll("_", "/")), true);
    const inflater = new Unzlib((chunk, final) => {
      text += decoder.decode(chunk, { stream: !final });
    });
    for (let at = 0; at < bytes.length && text.length <= limit; at += CHUNK) {
      inflater.push(bytes.subarray(at, at + CHUNK), at + CHUNK >= bytes.length);
    }
    if (text.length <= limit) JSON.parse(text);
  } catch {
    throw new Error("This link is damaged or cut short. Ask for it again, or for the saved file.");
  }
  if (text.length > limit) throw new Error(`This link holds more than the limit of ${limit / 1e6} MB.`);
  return text;
}
