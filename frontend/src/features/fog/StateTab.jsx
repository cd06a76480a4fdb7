import { pictures, titles } from "../../board/shown.js";
import { changeRun, described, focus, look, methods } from "../../experiment/store.js";
import { changeWorld, world } from "../../experiment/world.js";
import { compact, count } from "../../lib/format.js";
import { Tabs } from "../../ui/controls.jsx";
import { NumberField } from "../../ui/NumberField.jsx";
import { fogLifted, fogRestored, hasFog } from "../editor/index.js";
import { Method, Narrator } from "../panels/index.js";
import { FogBoard, FogBoards, worldSheet } from "./FogBoard.jsx";
import { History } from "./History.jsx";
import { bringIn, hasRoom, Joining } from "./Joining.jsx";
import { learnerBoard } from "./state.js";

const SQUARES = 600;
const MOST_MEMORY = 32;

/** Starts the learner afresh with another kind of state. @param {boolean} foggy @param {boolean} wanted @param {number} memory */
function restate(foggy, wanted, memory) {
  const { fields } = world.value;
  if (wanted !== foggy) changeWorld(wanted ? fogRestored(fields) : fogLifted(fields));
  const { algorithm, parameters } = methods.value[focus.value];
  const method = { algorithm, parameters: { ...parameters, memory } };
  changeRun({ type: "restart", methods: methods.value.with(focus.value, method) });
}

/** Any learner at work, and what its state is made of. @param {{fog: Wire.Fog}} props */
export function StateTab({ fog }) {
  const { mind } = fog;
  if (!mind) return <NoLearner />;
  const learned = pictures.value[focus.value] ?? pictures.value[0];
  const known = mind.memory ? "at its latest visit to each cell" : fog.foggy ? "one value for each look" : "";
  return (
    <>
      <FogBoards count={2}>
        <FogBoard
          title={
            <>
              <b>The world</b>
              <small>{fog.marks.length > 0 && "cells that look alike share a letter"}</small>
            </>
          }
          label="The world, and the agent in it"
          sheet={worldSheet(fog, mind.story.slot)}
        />
        <FogBoard
          title={
            <>
              <b>What it has learned</b>
              <small>{known}</small>
            </>
          }
          label="The learned values and policy"
          sheet={{ picture: { ...learned, board: undefined, notices: [] } }}
        />
      </FogBoards>
      <div class="fog-under">
        <History story={mind.story} memory={mind.memory} />
      </div>
      <div class="side">
        <Method />
        <Narrator />
        <Table fog={fog} mind={mind} />
      </div>
    </>
  );
}

/** @param {{fog: Wire.Fog, mind: Wire.AgentState}} props */
function Table({ fog: { foggy }, mind: { memory, name, states_met, entries, possible, limit, full } }) {
  /** @type {[string, string][]} */
  const kinds = [["position", "Position"]];
  const observable = world.value.kind === "maze" || hasFog(world.value.fields);
  if (observable) kinds.push(["observation", "Observation"]);
  kinds.push(["memory", "With memory"]);
  const each = 10 ** Math.max(0, Math.ceil(Math.log10(states_met / SQUARES)));
  /** @param {string} kind */
  const choose = (kind) =>
    restate(foggy, kind !== "position" && observable, kind === "memory" ? memory || 1 : 0);
  return (
    <section class="card fog-table" aria-label="The state and its table">
      <header>
        <h2 class="grow">State</h2>
        <Tabs
          label="What the state is"
          tabs={kinds}
          current={memory ? "memory" : foggy ? "observation" : "position"}
          choose={choose}
        />
      </header>
      {memory > 0 && (
        <NumberField
          label="Steps remembered"
          value={memory}
          min={0}
          max={MOST_MEMORY}
          step={1}
          onChange={(steps) => restate(foggy, foggy, steps)}
        />
      )}
      <p class="fog-name" title={name}>
        <var>S</var> = <mark>{name}</mark>
      </p>
      <p class="fog-size">
        <b>{count(states_met)}</b> {states_met === 1 ? "state" : "states"} in its table
        <small>
          {count(entries)} entries · at most {compact(possible)} states
        </small>
      </p>
      {full && (
        <p class="notice" role="alert">
          The table has reached its limit of {count(limit ?? 0)} states, so the run stops here. Remember fewer
          steps.
        </p>
      )}
      <div class="fog-rows" aria-hidden="true">
        {Array.from({ length: Math.ceil(states_met / each) }, (_, i) => (
          <i key={i} />
        ))}
      </div>
      <footer>
        <small>
          Each square is {each > 1 ? `${count(each)} states` : "a state"} that it has met.
          {limit !== null && ` The limit is ${count(limit)}.`}
        </small>
      </footer>
    </section>
  );
}

function NoLearner() {
  const learner = learnerBoard();
  return (
    <section class="card fog-intro" aria-label="State">
      <h2>What should a learner call its state?</h2>
      <p>
        Its position, if it can see that. Otherwise what it observes now, or that and some of its history. The
        more it remembers, the more it can tell apart, and the larger its table grows.
      </p>
      <p class="aside">
        {described.value.title} plans with the model, so it has no history.{" "}
        {learner < 0 && (
          <>
            A learner has one. <Joining />
          </>
        )}
      </p>
      {learner >= 0 ? (
        <button type="button" class="primary" onClick={() => look({ board: learner })}>
          Show {titles.value[learner]}
        </button>
      ) : (
        hasRoom() && (
          <button type="button" class="primary" onClick={() => bringIn("q-learning")}>
            Try it with Q-learning
          </button>
        )
      )}
    </section>
  );
}
