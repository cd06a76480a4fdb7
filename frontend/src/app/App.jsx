import { computed } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { Spotlight } from "../board/Spotlight.jsx";
import { spotlight } from "../board/shown.js";
import { view } from "../experiment/store.js";
import { WorldDialog } from "../features/editor/index.js";
import { guided, LessonsDialog, place, startPlayer } from "../features/lessons/index.js";
import { DoubtDialog, dropping, OpenDialog, PictureDialog } from "../features/open/index.js";
import { Playground } from "../features/playground/index.js";
import { Bar, blank, onShow, Show, startPresenting, toggleBlank } from "../features/present/index.js";
import { ShareDialog } from "../features/share/index.js";
import { projecting } from "../lib/theme.js";
import { Toast } from "../ui/controls.jsx";
import { dialog } from "../ui/dialogs.js";
import { guardFocus } from "../ui/focus.js";
import { Status } from "../ui/Status.jsx";
import { Header } from "./Header.jsx";
import { HelpDialog } from "./HelpDialog.jsx";
import { elsewhere, Opening } from "./Opening.jsx";
import { PAGES } from "./pages.js";

/** @type {Record<string, import("preact").FunctionComponent>} */
const DIALOGS = {
  presets: OpenDialog,
  new: OpenDialog,
  file: OpenDialog,
  mine: OpenDialog,
  doubt: DoubtDialog,
  picture: PictureDialog,
  rules: WorldDialog,
  tiles: WorldDialog,
  changes: WorldDialog,
  source: WorldDialog,
  share: ShareDialog,
  help: HelpDialog,
  lessons: LessonsDialog,
};

const page = computed(() => view.value.page);

export function App() {
  const Page = PAGES[page.value]?.Page ?? Playground;
  const Open = DIALOGS[dialog.value ?? ""];
  useLayoutEffect(() => {
    startPresenting();
    startPlayer();
    guardFocus();
  }, []);
  return (
    <>
      {elsewhere.value && !guided.value ? (
        <Opening />
      ) : onShow.value ? (
        <Show page={page.value} Other={PAGES[page.value]?.Page} />
      ) : (
        <>
          <Header />
          <Page />
          {(place.value || projecting.value) && <Bar />}
        </>
      )}
      {spotlight.value !== null && <Spotlight slot={spotlight.value} />}
      {blank.value && (
        <button type="button" class="blank" aria-label="Show the screen again" onClick={toggleBlank} />
      )}
      {Open ? (
        <Open />
      ) : (
        <div class="messages">
          <Status />
          <Toast />
        </div>
      )}
      {dropping.value && <p class="drop-anywhere">Drop a maze or an experiment to open it</p>}
    </>
  );
}
