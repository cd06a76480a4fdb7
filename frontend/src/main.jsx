import "./present/storage.js";
import { effect } from "@preact/signals";
import { render } from "preact";
import "./styles/base.css";
import "./styles/layout.css";
import "./styles/board.css";
import "./styles/panels.css";
import "./styles/update.css";
import "./styles/dialogs.css";
import "./styles/narrow.css";
import { App } from "./App.jsx";
import { FollowPage } from "./classroom/FollowPage.jsx";
import { resumeRoom } from "./classroom/presenting.js";
import { RoomStrip } from "./classroom/RoomStrip.jsx";
import { start } from "./keeping/experiment.js";
import { acceptDropsAndPastes } from "./keeping/importing.js";
import { listenToKeys } from "./shortcuts.js";
import { world } from "./state/world.js";
import { WatchPage } from "./watch/WatchPage.jsx";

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
render(Guest ? <Guest code={code} /> : <App />, root);
if (!Guest) render(<RoomStrip />, document.body.insertBefore(document.createElement("div"), root));
