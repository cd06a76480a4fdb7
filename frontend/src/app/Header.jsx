import { FolderOpen, Keyboard, Share2, SlidersHorizontal } from "lucide-preact";
import { look, methods, view } from "../experiment/store.js";
import { title } from "../experiment/world.js";
import { addRival, dropRivals } from "../features/panels/index.js";
import { PresentButton } from "../features/present/index.js";
import { projecting } from "../lib/theme.js";
import { Brand, ThemeButton } from "../ui/Brand.jsx";
import { IconButton } from "../ui/controls.jsx";
import { openDialog } from "../ui/dialogs.js";
import { enter } from "../ui/focus.js";
import { PAGES } from "./pages.js";

/** To the board, past its tools, or else to the top of the page's own part. */
function skip() {
  const board = document.querySelector('.board[tabindex], .board [tabindex="0"]');
  if (board instanceof HTMLElement) board.focus();
  else enter(document.querySelector("main"));
}

export function Header() {
  const comparing = methods.value.length > 1;
  const current = view.value.page === "board" && comparing ? "compare" : view.value.page;
  /** Comparing is the playground with more boards, on the same timeline. @param {string} name */
  function go(name) {
    if (name === "compare" && !comparing) addRival();
    if (name === "board" && current === "compare") dropRivals();
    look({ page: /** @type {Wire.View["page"]} */ (name === "compare" ? "board" : name) });
  }
  const tabs = [
    ["board", "Board"],
    ["compare", "Compare"],
    ...Object.entries(PAGES).map(([name, { title }]) => [name, title]),
  ];
  return (
    <header class="top">
      <button type="button" class="when-focused" onClick={skip}>
        Skip to the content
      </button>
      <Brand />
      <nav aria-label="Pages">
        {tabs.map(([name, label]) => (
          <button
            key={name}
            type="button"
            aria-current={name === current ? "page" : undefined}
            onClick={() => go(name)}
          >
            {label}
          </button>
        ))}
        <button type="button" aria-haspopup="dialog" onClick={() => openDialog("lessons")}>
          Lessons
        </button>
      </nav>
      <div class="actions">
        <button
          type="button"
          class="opener"
          title="Presets, new mazes, files and your experiments"
          onClick={() => openDialog("presets")}
        >
          <FolderOpen size={16} />
          <span class="unseen">Open: </span>
          <span class="name">{title.value}</span>
        </button>
        <button
          type="button"
          title="Size, rewards, slip, wind, moves and tiles"
          onClick={() => openDialog("rules")}
        >
          <SlidersHorizontal size={16} />
          <span class="word">Edit world</span>
        </button>
        <button type="button" onClick={() => openDialog("share")}>
          <Share2 size={16} />
          <span class="word">Share</span>
        </button>
        {!projecting.value && <PresentButton />}
        <ThemeButton />
        <span class="with-keys">
          <IconButton icon={Keyboard} label="Keyboard shortcuts" onClick={() => openDialog("help")} />
        </span>
      </div>
    </header>
  );
}
