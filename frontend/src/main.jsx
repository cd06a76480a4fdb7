import { effect } from "@preact/signals";
import { render } from "preact";
import "./styles/base.css";
import "./styles/layout.css";
import "./styles/board.css";
import "./styles/panels.css";
import "./styles/dialogs.css";
import "./styles/narrow.css";
import { App } from "./App.jsx";
import { start } from "./keeping/experiment.js";
import { acceptDropsAndPastes } from "./keeping/importing.js";
import { listenToKeys } from "./shortcuts.js";
import { world } from "./state/world.js";
import { WatchPage } from "./watch/WatchPage.jsx";

// A student's own agent is watched on a page of its own, which opens no experiment.
const watching = location.hash.startsWith("#watch=");
if (!watching) {
  start();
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
render(watching ? <WatchPage /> : <App />, /** @type {HTMLElement} */ (document.getElementById("app")));
