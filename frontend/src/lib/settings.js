// A page in an iframe may be denied storage, and should not fill its reader's library either.
// It gets stand-ins that last as long as the page. This runs before anything reads the real ones.

/** The parts of the page that its link hides, or null if it is not embedded. */
export const hidden = new URLSearchParams(location.search).get("hide")?.split(",") ?? null;

/** @param {"localStorage" | "sessionStorage"} name */
function isDenied(name) {
  try {
    return !window[name];
  } catch {
    return true;
  }
}

/** Its items are its own properties, as those of a real Storage are. */
class Forgetful {
  /** @param {string} key */
  getItem(key) {
    return Object.hasOwn(this, key) ? Reflect.get(this, key) : null;
  }

  /** @param {string} key @param {string} value */
  setItem(key, value) {
    Reflect.set(this, key, value);
  }

  /** @param {string} key */
  removeItem(key) {
    Reflect.deleteProperty(this, key);
  }
}

for (const name of /** @type {const} */ (["localStorage", "sessionStorage"])) {
  if (hidden || isDenied(name)) Object.defineProperty(window, name, { value: new Forgetful() });
}

/** Returns whether there was room. @param {Storage} storage @param {string} key @param {string} value */
export function put(storage, key, value) {
  try {
    storage.setItem(key, value);
    return true;
  } catch {
    return false;
  }
}

/** For a small setting, which a full storage may forget without harm. @param {string} key @param {string} value */
export const keepSetting = (key, value) => void put(localStorage, key, value);
