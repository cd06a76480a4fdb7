import "../lib/settings.js";
import { render } from "preact";
import "./styles/base.css";
import "./styles/layout.css";
import "./styles/board.css";
import "./styles/panels.css";
import "./styles/update.css";
import "./styles/dialogs.css";
import "./styles/narrow.css";
import { showFrom } from "../experiment/store.js";
import { FollowPage, RoomStrip, resumeRoom, roomSource } from "../features/classroom/index.js";
import { acceptDropsAndPastes } from "../features/open/index.js";
import { scriptSource, WatchPage } from "../features/watch/index.js";
import { trackGestures } from "../lib/gesture.js";
import { App } from "./App.jsx";
import { PAGES } from "./pages.js";
import { listenToKeys, ownAction, watcherAction } from "./shortcuts.js";
import { startOwnRun } from "./start.js";

/** The pages that open no experiment, each with its source of frames, by the name before the = in their address. */
const GUESTS = {
  watch: { Page: WatchPage, sourceFor: scriptSource },
  room: { Page: FollowPage, sourceFor: roomSource },
};

function guestInAddress() {
  return /^#(watch|room)=([\w-]*)/.exec(location.hash) ?? [];
}

const [address, name, code] = guestInAddress();
const guest = address ? GUESTS[/** @type {keyof typeof GUESTS} */ (name)] : null;
// Each root sets up the page's state in its own way, so going from one to another starts afresh.
addEventListener("hashchange", () => guestInAddress()[0] !== address && location.reload());
// A canvas does not redraw when a font arrives.
const fonts = Promise.allSettled(
  ["600 16px Inter", "italic 600 16px 'STIX Two Text'"].map((font) => document.fonts.load(font, "a→γ")),
);
if (guest) showFrom(guest.sourceFor(code));
else {
  await startOwnRun();
  resumeRoom();
  trackGestures();
  listenToKeys(ownAction);
  acceptDropsAndPastes();
}
if (name === "watch") listenToKeys(watcherAction);
await fonts;
document.getElementById("splash")?.remove();
const root = /** @type {HTMLElement} */ (document.getElementById("app"));
render(guest ? <guest.Page code={code} pages={PAGES} /> : <App />, root);
if (!guest) render(<RoomStrip />, document.body.insertBefore(document.createElement("div"), root));
