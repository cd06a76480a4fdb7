import { frame, waiting } from "../../experiment/store.js";
import { world } from "../../experiment/world.js";
import { theme } from "../../lib/theme.js";
import { Tabs } from "../../ui/controls.jsx";
import { UndoRedo } from "../../ui/UndoRedo.jsx";
import { Transport } from "../panels/index.js";
import { CompareTab } from "./CompareTab.jsx";
import { Sight } from "./Sight.jsx";
import { StateTab } from "./StateTab.jsx";
import { fog, fogView, openTab } from "./state.js";
import { WalkTab } from "./WalkTab.jsx";
import "./fog.css";
import "./history.css";
import "./walk.css";
import "./state.css";
import "./compare.css";

/** @type {[Wire.FogView["tab"], string][]} */
const TABS = [
  ["walk", "Walk"],
  ["state", "State"],
  ["compare", "Aliasing"],
];

export function FogPage() {
  const { tab } = fogView.value;
  const shown = fog.value?.tab === tab ? fog.value : null;
  const slots = world.value.kind === "maze" ? world.value.cells.length + 1 : world.value.names.length;
  return (
    <>
      <main
        class="fog"
        aria-busy={waiting.value || !frame.value}
        style={{ "--state": theme.value.terms.old }}
      >
        <div class="fog-bar">
          <Tabs label="View" tabs={TABS} current={tab} choose={openTab} />
          {tab !== "compare" && <Sight />}
          <div class="row fog-undo">
            <UndoRedo kind="icon" />
          </div>
        </div>
        {shown?.looks.length === 4 * slots && <Tab fog={shown} />}
      </main>
      {shown?.mind && <Transport />}
    </>
  );
}

/** @param {{fog: Wire.Fog}} props */
function Tab({ fog }) {
  if (fog.tab === "state") return <StateTab fog={fog} />;
  if (fog.tab === "compare") return <CompareTab fog={fog} />;
  return fog.walk ? <WalkTab fog={fog} walk={fog.walk} /> : <p class="card fog-intro">{fog.obstacle}</p>;
}
