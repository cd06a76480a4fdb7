import { Dices, FlaskConical, Plus } from "lucide-preact";
import { scaleFor } from "../../board/colours.js";
import { algorithm } from "../../experiment/catalog.js";
import { frame, methods, scene } from "../../experiment/store.js";
import { floats } from "../../lib/binary.js";
import { count, margin, number, percent } from "../../lib/format.js";
import { theme } from "../../lib/theme.js";
import { openExperiment } from "../../storage/opening.js";
import { FogBoard, FogBoards, heatMap, worldSheet } from "./FogBoard.jsx";
import { bringIn, hasRoom } from "./Joining.jsx";

/** @param {Wire.Fog} fog @param {number} seed */
function compare({ comparison }, seed) {
  const view = { page: "fog", fog: { tab: "compare" } };
  return openExperiment(JSON.stringify({ ...JSON.parse(comparison ?? "{}"), seed, view }));
}

/** @param {Wire.Method} method @param {boolean} foggy */
function describe({ algorithm: name, parameters }, foggy) {
  const { title, family, unit } = algorithm(name);
  if (unit === "sweep") return { heading: foggy ? "Plans, acts on beliefs" : "Plans with the model", title };
  const memory = Number(parameters.memory);
  const kind = family === "Policy gradient" ? "Stochastic" : "Greedy";
  const recall = memory ? `${memory} ${memory === 1 ? "step" : "steps"} of memory` : "no memory";
  return { heading: `${kind}, ${recall}`, title };
}

/** Whether its episodes end. @param {Wire.FrozenPolicy} policy */
function endingOf({ continuing, stuck, sampling }) {
  if (continuing) return "this world has no end";
  if (!stuck) return sampling ? "every sampled episode ended" : "every episode ends";
  if (sampling) return `${percent(stuck)} still going after ${count(sampling.horizon)} steps`;
  return `stuck for ever in ${percent(stuck)} of episodes`;
}

/** All verdicts have the same lines, so that their boards stay level. @param {{policy: Wire.FrozenPolicy, anySampled: boolean}} props */
function Verdict({ policy, anySampled }) {
  const { start_value, sampling, stuck } = policy;
  return (
    <p class="fog-verdict">
      <span>
        expected return <b>{number(start_value)}</b>
      </span>
      {anySampled && (
        <span>
          {sampling ? `${margin(sampling)}, from ${count(sampling.episodes)} sampled episodes` : "exact"}
        </span>
      )}
      <span class={stuck ? "stuck" : ""}>{endingOf(policy)}</span>
    </p>
  );
}

/** Methods are trained, frozen and evaluated. @param {{fog: Wire.Fog}} props */
export function CompareTab({ fog }) {
  const { trials } = fog;
  if (!trials) return <Invitation fog={fog} />;
  const values = trials.map((trial) => floats(trial.values));
  const lettered = fog.marks.length > 0;
  const scale = scaleFor(values, "signed", theme.value);
  return (
    <div class="fog-trials">
      <FogBoards count={trials.length}>
        {trials.map((trial, i) => {
          const { heading, title } = describe(methods.value[i], fog.foggy);
          const picture = heatMap(values[i], "signed");
          const tables = {
            ...picture.tables,
            actions: frame.value?.boards[i].tables.actions ?? [],
            policy: trial.moves,
          };
          return (
            <FogBoard
              key={i}
              title={
                <>
                  <b>{heading}</b>
                  <small>{title}</small>
                </>
              }
              label={`${heading} (${title}): its moves, and the value of starting in each state`}
              sheet={{ picture: { ...picture, tables, scale, numbers: true, arrows: true } }}
            >
              <Verdict policy={trial} anySampled={trials.some(({ sampling }) => sampling)} />
            </FogBoard>
          );
        })}
      </FogBoards>
      <section class="card fog-moral" aria-label="How to read it">
        {lettered && (
          <FogBoard
            title={<b>What looks alike</b>}
            label="The cells that look alike"
            sheet={worldSheet(fog)}
          />
        )}
        <div>
          <p>
            After {count(frame.value?.step ?? 0)} steps, each policy was frozen and evaluated on what its
            agent can observe. A number is the value of starting there, and arrows show its moves.
          </p>
          <p>
            {lettered ? "Cells with the same letter" : "States that look alike"} are one state to an agent
            without memory. A greedy policy must treat them alike, a stochastic one can toss a coin, and
            memory can tell them apart.
          </p>
          <div class="row">
            <button type="button" onClick={() => compare(fog, (scene.value?.seed ?? 0) + 1)}>
              <Dices size={16} /> Aliased gridworld, another seed
            </button>
            {hasRoom() && !methods.value.some((method) => algorithm(method.algorithm).unit === "sweep") && (
              <button type="button" onClick={() => bringIn("point-based")}>
                <Plus size={16} /> Add a planner
              </button>
            )}
          </div>
        </div>
      </section>
    </div>
  );
}

/** @param {{fog: Wire.Fog}} props */
function Invitation({ fog }) {
  return (
    <section class="card fog-intro" aria-label="The aliased gridworld">
      <h2>Two cells look alike, yet call for opposite moves</h2>
      <p>
        Three learners train in the aliased gridworld: a greedy one, a stochastic one, and a greedy one that
        remembers its last step. Then their policies are frozen and evaluated. Which will find the goal?
      </p>
      <button type="button" class="primary" onClick={() => compare(fog, 0)}>
        <FlaskConical size={17} /> Train, freeze and evaluate
      </button>
      <small class="aside">Your present experiment stays under Open.</small>
    </section>
  );
}
