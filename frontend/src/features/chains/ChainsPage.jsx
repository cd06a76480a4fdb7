import { Pencil, Route } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import { useFigure } from "../../board/figures.js";
import { Grid } from "../../board/geometry.js";
import { lookAtChains } from "../../board/graph/web.js";
import { Legend } from "../../board/Layers.jsx";
import { TableButton } from "../../board/Table.jsx";
import { Zoom } from "../../board/Zoom.jsx";
import { catalog } from "../../experiment/catalog.js";
import { frame, look, view, waiting } from "../../experiment/store.js";
import { world } from "../../experiment/world.js";
import { theme } from "../../lib/theme.js";
import { openPreset } from "../../storage/opening.js";
import { Scroll, Select, Tabs } from "../../ui/controls.jsx";
import { UndoRedo } from "../../ui/UndoRedo.jsx";
import { pick } from "../editor/index.js";
import { editing, Unfinished } from "../graph/index.js";
import { AnyBoard } from "../playground/index.js";
import { ApproachView } from "./ApproachView.jsx";
import { hovered, picture, pointed } from "./linked.js";
import { MatrixView } from "./MatrixView.jsx";
import { TreeView } from "./TreeView.jsx";
import { ValuesView } from "./ValuesView.jsx";
import "./chains.css";
import "./matrix.css";
import "./bars.css";
import "./tree.css";

/** Each tab's title, and what the board shows beside it. */
const TABS = {
  matrix: ["Matrix", ""],
  path: ["Path", "Share of visits"],
  distribution: ["Distribution", "Chance"],
  values: ["Values", "Value"],
  tree: ["Tree", "Leaves"],
};
/** @type {[string, string][]} */
const POLICIES = [
  ["random", "Random policy"],
  ["optimal", "Optimal policy"],
  ["painted", "Painted policy"],
  ["run", "The run's policy"],
];

/** @param {keyof typeof TABS} tab */
const legendOf = (tab) => (frame.value?.chains?.branching?.shares ? "Share of leaves" : TABS[tab][1]);

export function ChainsPage() {
  const shown = world.value;
  const { tab } = view.value.chains;
  const choices =
    shown.kind === "maze"
      ? shown.fields.moves.length > 1
      : Object.values(shown.states).some((actions) => Object.keys(actions).length > 1);
  useLayoutEffect(() => {
    pick("inspect");
    pointed.value = hovered.value = null;
  }, [tab]);
  const { old, next } = theme.value.terms;
  return (
    <main
      class="foundations"
      aria-busy={waiting.value || !frame.value}
      style={{ "--old": old, "--next": next }}
    >
      <section
        class="stage"
        aria-label="Board"
        style={{ "--aspect": shown.kind === "maze" ? shown.width / shown.height : 1.5 }}
      >
        <div class="layers">
          {choices && tab !== "tree" && <PolicyChoice />}
          {shown.kind === "graph" && <Editing />}
          <UndoRedo kind="icon" />
          {legendOf(tab) && <HeatLegend title={legendOf(tab)} />}
          <Zoom />
        </div>
        <LinkedBoard />
        <Hint />
      </section>
      <section class="card" aria-label="Foundations">
        <Tabs
          label="View"
          tabs={Object.entries(TABS).map(([name, [title]]) => [
            /** @type {keyof typeof TABS} */ (name),
            title,
          ])}
          current={tab}
          choose={(tab) => lookAtChains({ tab })}
        />
        <Scroll>
          <Panel choices={choices} />
        </Scroll>
        {shown.kind === "graph" && <Unfinished />}
      </section>
    </main>
  );
}

/** @param {{choices: boolean}} props */
function Panel({ choices }) {
  const chains = frame.value?.chains;
  if (!chains) return null;
  const { matrix, approach, valuation, branching, origin, text } = chains;
  if (matrix) return <MatrixView matrix={matrix} choices={choices} />;
  if (valuation) return <ValuesView valuation={valuation} origin={origin} text={text} />;
  if (branching) return <TreeView branching={branching} origin={origin} text={text} />;
  const kind = approach?.trail.length ? "path" : "distribution";
  if (approach) return <ApproachView key={kind} kind={kind} approach={approach} text={text} />;
  return (
    <>
      <p role="alert">{text}</p>
      <button
        type="button"
        onClick={() => lookAtChains({ restart: false, policy: "random", depth: 2, time: 0 })}
      >
        Go back to the simplest settings
      </button>
    </>
  );
}

function PolicyChoice() {
  const { policy, action } = view.value.chains;
  const actions =
    frame.value?.boards[0]?.tables.actions.filter(
      (name) => world.value.kind === "graph" || name !== "exit",
    ) ?? [];
  const single = action !== null && actions.includes(action);
  /** @param {string} choice */
  const choose = (choice) =>
    lookAtChains(
      choice.startsWith("=")
        ? { action: choice.slice(1), policy: "random" }
        : { action: null, policy: /** @type {typeof policy} */ (choice) },
    );
  return (
    <>
      <Select
        bare
        label="Policy"
        value={single ? `=${action}` : policy}
        options={[
          ...POLICIES,
          ...actions.map((name) => /** @type {[string, string]} */ ([`=${name}`, `Action: ${name}`])),
        ]}
        onChange={choose}
      />
      {policy === "painted" && !single && (
        <button type="button" class="chip" onClick={() => look({ page: "board", source: "painted" })}>
          <Route size={14} /> Paint it
        </button>
      )}
    </>
  );
}

function Editing() {
  return (
    <button
      type="button"
      class="chip"
      onClick={() => {
        editing.value = true;
        look({ page: "board" });
      }}
    >
      <Pencil size={14} /> Edit the graph
    </button>
  );
}

/** @param {{title: string}} props */
function HeatLegend({ title }) {
  return (
    <span class="titled-legend">
      {title} <Legend picture={{ scale: picture.value.scale, legend: title }} />
    </span>
  );
}

function LinkedBoard() {
  const { tab } = view.value.chains;
  const legend = legendOf(tab);
  useFigure({ picture: { ...picture.value, legend }, caption: TABS[tab][0] });
  /** @param {Event} event */
  function hover(event) {
    const shown = world.value;
    const target = /** @type {HTMLElement} */ (event.target);
    const box = target.getBoundingClientRect();
    if (shown.kind === "graph") hovered.value = target.dataset.slot ? Number(target.dataset.slot) : null;
    else if (event instanceof PointerEvent)
      hovered.value = new Grid(shown, box.width, box.height, view.value.camera).slotAt(
        event.clientX - box.left,
        event.clientY - box.top,
      );
  }
  return (
    <div
      class="board-place"
      onPointerMove={hover}
      onFocusIn={hover}
      onPointerLeave={() => {
        hovered.value = null;
      }}
    >
      <AnyBoard picture={picture.value} index={view.value.board} label="Foundations" />
      <TableButton label="the board" picture={picture.value} heading={legend} />
    </div>
  );
}

function Hint() {
  const { selected, chains } = view.value;
  const unit = world.value.kind === "maze" ? "cell" : "state";
  const example = catalog.presets.find(({ name }) => name === "lecture-chain");
  return (
    <div class="hint">
      <p>
        {selected === null
          ? `Click a ${unit} to ${chains.tab === "matrix" ? "keep its row in view" : "begin from there"}.`
          : `Click the ${unit} again to let it go.`}
      </p>
      {world.value.kind === "maze" && example && (
        <button type="button" onClick={() => openPreset(example)}>
          Try a three-state chain
        </button>
      )}
    </div>
  );
}
