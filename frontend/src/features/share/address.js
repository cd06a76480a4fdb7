// While Share is open, the address bar holds the link, as that is where many people look for it.
import { fingerprint } from "../../lib/hash.js";
import { put } from "../../lib/settings.js";

const BORROWED = "bellmaze.address";

/** Returns the way to put the page's own address back. @param {string} link */
export function showInAddress(link) {
  const own = location.href;
  put(sessionStorage, BORROWED, JSON.stringify({ own, shown: fingerprint(link) }));
  history.replaceState(null, "", link);
  return () => location.href === link && history.replaceState(null, "", own);
}

/** A reload meanwhile should find the experiment or the lesson as it was, and not open the link. */
export function restoreAddress() {
  const borrowed = JSON.parse(sessionStorage.getItem(BORROWED) ?? "null");
  sessionStorage.removeItem(BORROWED);
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  if (visit?.type === "reload" && borrowed?.shown === fingerprint(location.href))
    history.replaceState(null, "", borrowed.own);
}
