// JSON with a Map for each object. A plain object would put keys that look like numbers first.

const STRING = /"(?:[^"\\]|\\.)*"(\s*:)?/g;

/** @param {string} text @returns {any} */
export function parseOrdered(text) {
  const marked = text.replace(STRING, (string, isKey) => (isKey ? `"_${string.slice(1)}` : string));
  return JSON.parse(marked, (_, value) =>
    value?.constructor === Object
      ? new Map(Object.entries(value).map(([key, item]) => [key.slice(1), item]))
      : value,
  );
}

/** JSON that is written as it stands. */
export class Raw {
  /** @param {string} text */
  constructor(text) {
    this.text = text;
  }
}

/** @param {unknown} value @returns {string} */
export function writeOrdered(value) {
  if (value instanceof Raw) return value.text;
  if (Array.isArray(value)) return `[${value.map(writeOrdered)}]`;
  if (!(value instanceof Map)) return JSON.stringify(value) ?? "null";
  const given = [...value].filter(([, item]) => item !== undefined);
  return `{${given.map(([key, item]) => `${JSON.stringify(key)}:${writeOrdered(item)}`)}}`;
}

/** Changes a key and keeps its place. @param {Map<string, any>} map @param {string} from @param {string} to */
export function renameKey(map, from, to) {
  const entries = [...map];
  map.clear();
  for (const [key, value] of entries) map.set(key === from ? to : key, value);
}

/** An object as JSON. Its values may be `Raw`, or Maps. @param {object} fields */
export const writeObject = (fields) => writeOrdered(new Map(Object.entries(fields)));
