import { computed } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { projecting } from "./board/colours.js";
import { Stage } from "./board/Stage.jsx";
import { Toolbar } from "./editor/Toolbar.jsx";
import { WorldDialog } from "./editor/WorldDialog.jsx";
import { GraphEditor } from "./graph/GraphEditor.jsx";
import { editing } from "./graph/sketch.js";
import { Header } from "./Header.jsx";
import { HelpDialog } from "./HelpDialog.jsx";
import { dropping } from "./keeping/importing.js";
import { DoubtDialog, OpenDialog } from "./keeping/OpenDialog.jsx";
import { elsewhere, Opening } from "./keeping/Opening.jsx";
import { ShareDialog } from "./keeping/ShareDialog.jsx";
import { LessonsDialog } from "./lessons/LessonsDialog.jsx";
import { guided, place, startPlayer } from "./lessons/player.js";
import { PAGES } from "./pages.js";
import { ChartOrInspector } from "./panels/Inspector.jsx";
import { Method } from "./panels/Method.jsx";
import { Narrator } from "./panels/Narrator.jsx";
import { Transport } from "./panels/Transport.jsx";
import { Update } from "./panels/Update.jsx";
import { Bar } from "./present/Bar.jsx";
import { onShow, startPresenting, toggleBlank } from "./present/presenting.js";
import { Show } from "./present/Show.jsx";
import { Spotlight } from "./present/Spotlight.jsx";
import { blank, spotlight } from "./present/state.js";
import { dialog } from "./state/dialogs.js";
import { frame, unanswered, view } from "./state/run.js";
import { world } from "./state/world.js";
import { Toast } from "./ui/controls.jsx";
import { guardFocus } from "./ui/focus.js";
import { Status } from "./ui/Status.jsx";

/** @type {Record<string, import("preact").FunctionComponent>} */
const DIALOGS = {
  presets: OpenDialog,
  new: OpenDialog,
  file: OpenDialog,
  mine: OpenDialog,
  doubt: DoubtDialog,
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
        <Show page={page.value} />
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
        <>
          <Status />
          <Toast />
        </>
      )}
      {dropping.value && <p class="drop-anywhere">Drop a maze or an experiment to open it</p>}
    </>
  );
}

const waiting = computed(() => unanswered.value > 0 || !frame.value || frame.value.hurrying);

const onGraph = computed(() => world.value.kind === "graph");

function Playground() {
  return (
    <>
      <main class="playground" aria-busy={waiting}>
        <Toolbar />
        <Stage />
        <div class="side">
          {editing.value && onGraph.value ? (
            <>
              <GraphEditor />
              <Narrator />
            </>
          ) : (
            <>
              <Method />
              <Update />
              <ChartOrInspector />
            </>
          )}
        </div>
      </main>
      <Transport />
    </>
  );
}
