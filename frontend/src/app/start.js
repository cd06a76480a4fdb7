// Starting the user's own run: from the link in the address, or else where this tab left off.

import { effect } from "@preact/signals";
import { catalog } from "../experiment/catalog.js";
import { RUN_SOCKET } from "../experiment/server-source.js";
import { ownRun } from "../experiment/store.js";
import { title } from "../experiment/world.js";
import { restoreAddress } from "../features/share/index.js";
import { unpack } from "../lib/packing.js";
import { hidden } from "../lib/settings.js";
import { complain } from "../lib/toasts.js";
import { openExperiment, openInstead, resume } from "../storage/opening.js";
import { keeper, openLibrary } from "../storage/stored.js";

const linkInAddress = () => (location.hash.startsWith("#e=") ? location.hash.slice(3) : null);

/** Once the experiment is in the library, a reload should go on from there. An embedded page has no library. */
function forgetLink() {
  if (linkInAddress() !== null && !hidden) history.replaceState(null, "", location.href.split("#")[0]);
}

/** Returns whether there was a link that could be read. */
function openLink() {
  const packed = linkInAddress();
  if (packed === null) return false;
  try {
    openExperiment(unpack(packed, catalog.max_bytes)).then(() => linkInAddress() === packed && forgetLink());
    return true;
  } catch (error) {
    complain(/** @type {Error} */ (error));
    forgetLink();
    return false;
  }
}

export async function startOwnRun() {
  restoreAddress();
  ownRun.connect(RUN_SOCKET, { keep: (work) => keeper.keep(work), vacant: openInstead });
  await openLibrary();
  if (!openLink()) resume();
  addEventListener("hashchange", openLink);
  effect(() => {
    document.title = `${title.value} · bellmaze`;
  });
}
