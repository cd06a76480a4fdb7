import "../lib/settings.js";
import { effect } from "@preact/signals";
import { render } from "preact";
import "./styles/base.css";
import "./styles/layout.css";
import "./styles/board.css";
import "./styles/panels.css";
import "./styles/update.css";
import "./styles/dialogs.css";
import "./styles/narrow.css";
import { start } from "../experiment/opening.js";
import { world } from "../experiment/world.js";
import { FollowPage, RoomStrip, resumeRoom } from "../features/classroom/index.js";
import { acceptDropsAndPastes } from "../features/open/index.js";
import { WatchPage } from "../features/watch/index.js";
import { App } from "./App.jsx";
import { PAGES } from "./pages.js";
import { listenToKeys } from "./shortcuts.js";

/** The pages that open no experiment, by the name before the = in their address. */
const GUESTS = { watch: WatchPage, room: FollowPage };

function guestInAddress() {
  return /^#(watch|room)=(.*)/.exec(location.hash) ?? [];
}

const [address, name, code] = guestInAddress();
const Guest = address && GUESTS[/** @type {keyof typeof GUESTS} */ (name)];
// Each root sets up the page's state in its own way, so going from one to another starts afresh.
addEventListener("hashchange", () => guestInAddress()[0] !== address && location.reload());
if (!Guest) {
  start();
  resumeRoom();
  listenToKeys();
  acceptDropsAndPastes();
  effect(() => {
    document.title = `${world.value.fields.name ?? "Untitled"} · bellmaze`;
  });
}
// A canvas does not redraw when a font arrives.
await Promise.allSettled(
  ["600 16px Inter", "italic 600 16px 'STIX Two Text'"].map((font) => document.fonts.load(font, "a→γ")),
);
document.getElementById("splash")?.remove();
const root = /** @type {HTMLElement} */ (document.getElementById("app"));
render(Guest ? <Guest code={code} pages={PAGES} /> : <App />, root);
if (!Guest) render(<RoomStrip />, document.body.insertBefore(document.createElement("div"), root));
