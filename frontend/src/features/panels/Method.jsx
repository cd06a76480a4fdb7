import { ChevronDown, ChevronUp, Plus, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { titles } from "../../board/shown.js";
import { algorithm, catalog } from "../../experiment/catalog.js";
import {
  board,
  change,
  changeRun,
  described,
  focus,
  look,
  methods,
  scene,
  view,
} from "../../experiment/store.js";
import { changeWorld, world } from "../../experiment/world.js";
import { number } from "../../lib/format.js";
import { theme } from "../../lib/theme.js";
import { Check, IconButton } from "../../ui/controls.jsx";
import { broughtBack, MOST_BOARDS, setAside } from "./cast.js";
import { Knob } from "./Knob.jsx";

/** @type {import("./Knob.jsx").Control} */
const GAMMA = {
  symbol: "γ",
  label: "discount",
  help: "How much a reward one step later is worth.",
  slider: [0, 1, 0.01],
};
const SEED = {
  symbol: "",
  label: "seed",
  help: "The same seed gives the same luck.",
  slider: null,
  restarts: true,
};

/** A list of all algorithms, by family. @param {{value: string, label?: string, class?: string, choose: (name: string) => void}} props */
export function AlgorithmChoice({ value, label = "Algorithm", choose, class: kind }) {
  const families = [...new Set(catalog.algorithms.map(({ family }) => family))];
  return (
    <select
      class={kind}
      aria-label={label}
      value={value}
      onChange={(event) => choose(event.currentTarget.value)}
    >
      {families.map((name) => (
        <optgroup key={name} label={name}>
          {catalog.algorithms
            .filter(({ family }) => family === name)
            .map((each) => (
              <option key={each.name} value={each.name}>
                {each.title}
              </option>
            ))}
        </optgroup>
      ))}
    </select>
  );
}

const TABULAR = ["Prediction", "Control", "Learned model"];

/** What the user has set stays, where it means the same to the new algorithm. @param {string} name */
function choose(name) {
  const old = described.value;
  const next = algorithm(name);
  const values = methods.value[focus.value].parameters;
  const alike = [old, next].every(({ family }) => TABULAR.includes(family));
  const lasting = [
    ...(alike ? ["alpha", "epsilon", "initial_value"] : []),
    ...(old.predicts && next.predicts ? ["policy"] : []),
  ];
  // A book's preset has its own parameters, for every method alike.
  const fixed =
    catalog.presets.find((preset) => JSON.parse(preset.world).name === world.value.fields.name)?.parameters ??
    {};
  const set = old.parameters.filter(
    ({ name, default: usual }) => values[name] != null && (values[name] !== usual || name in fixed),
  );
  const kept = set.filter(
    ({ name }) => lasting.includes(name) && next.parameters.some((control) => control.name === name),
  );
  const parameters = Object.fromEntries(kept.map(({ name }) => [name, values[name]]));
  changeRun({ type: "restart", methods: methods.value.with(focus.value, { algorithm: name, parameters }) });
}

/** @param {(number | Ask.Method)[]} cast @param {boolean} [same] */
export function recast(cast, same = false) {
  return changeRun({ type: "recast", cast, same_episodes: same });
}

/** Those that find no room, or that the server refuses, stay aside. */
function bringBack() {
  const { cast, left } = broughtBack(view.value.set_aside);
  return change({ command: { type: "recast", cast }, made: { set_aside: left } });
}

/** Brings back the boards that were set aside, or adds the method that a course would set beside the first. */
export function addRival() {
  if (methods.value.length === 1 && view.value.set_aside.length) return bringBack();
  const first = algorithm(methods.value[0].algorithm);
  const taken = methods.value.map((method) => method.algorithm);
  const akin = catalog.algorithms.filter(
    (each) => each.family === first.family && each.predicts === first.predicts,
  );
  const rival =
    [...akin.filter(({ name }) => ["sarsa", "q-learning"].includes(name)), ...akin].find(
      ({ name }) => !taken.includes(name),
    ) ?? first;
  // Parameters that both have are matched, for a fair race.
  const shared = rival.parameters.filter(
    ({ name }) =>
      ["alpha", "epsilon", "policy", "initial_value"].includes(name) &&
      methods.value[0].parameters[name] != null,
  );
  const parameters = Object.fromEntries(
    first.family === "Control" || first.predicts
      ? shared.map(({ name }) => [name, methods.value[0].parameters[name]])
      : [],
  );
  return recast([...taken.keys(), { algorithm: rival.name, parameters }]);
}

/** Keeps only the board in focus, and sets the others aside. */
export function dropRivals() {
  const set_aside = setAside(methods.value, focus.value, view.value.set_aside);
  change({ command: { type: "recast", cast: [focus.value] }, made: { set_aside } });
  look({ board: 0 });
}

function removeBoard() {
  const others = [...methods.value.keys()].toSpliced(focus.value, 1);
  recast(others, scene.value?.same_episodes && focus.value > 0 && others.length > 1);
}

export function Method() {
  const [unfoldedFor, setUnfoldedFor] = useState("");
  const { name, title, tag, summary, parameters: controls, unit } = described.value;
  const unfolded = unfoldedFor === name;
  const values = {
    ...Object.fromEntries(controls.map((control) => [control.name, control.default])),
    ...methods.value[focus.value]?.parameters,
  };
  const relevant = controls.filter(({ when }) => !when || String(values[when[0]]) === when[1]);
  const epsilon = board.value?.walker?.epsilon;
  /** @param {Wire.Control} control */
  const knob = (control) => (
    <Knob
      key={`${focus.value} ${name} ${control.name}`}
      control={control}
      value={values[control.name]}
      change={(value) =>
        changeRun({ type: "tune", board: focus.value, parameters: { [control.name]: value } })
      }
    />
  );
  return (
    <section class="card method" aria-label="Method">
      {methods.value.length > 1 && <Rivals />}
      <header>
        <div class="grow method-name">
          <span class="heading-choice" title={summary}>
            <b aria-hidden="true">
              {title} <ChevronDown size={16} />
            </b>
            <AlgorithmChoice value={name} choose={choose} />
          </span>
          <small>{epsilon != null && epsilon !== values.epsilon ? `ε is now ${number(epsilon)}` : tag}</small>
        </div>
        <button
          type="button"
          class="quiet"
          aria-expanded={unfolded}
          onClick={() => setUnfoldedFor(unfolded ? "" : name)}
        >
          Settings {unfolded ? <ChevronUp size={14} /> : <ChevronDown size={14} />}
        </button>
        {methods.value.length > 1 && (
          <IconButton icon={Trash2} label={`Remove ${titles.value[focus.value]}`} onClick={removeBoard} />
        )}
      </header>
      <div class="knobs">
        {relevant.filter(({ main }) => main).map(knob)}
        <GammaKnob />
        {unfolded && relevant.filter(({ main }) => !main).map(knob)}
        {unfolded && unit === "episode" && (
          <Knob
            control={SEED}
            value={scene.value?.seed}
            change={(seed) => changeRun({ type: "restart", seed })}
          />
        )}
      </div>
    </section>
  );
}

function Rivals() {
  const all = [...methods.value.keys()];
  const kinds = methods.value.map((method) => algorithm(method.algorithm));
  const learners = kinds.every(({ unit }) => unit === "episode");
  /** A board whose episodes all the others can learn from. It goes first. */
  const leader = kinds.findIndex((own, i) =>
    kinds.every((other, j) => i === j || other.follows || (other.predicts && own.predicts)),
  );
  const same = scene.value?.same_episodes ?? false;
  return (
    <div class="rivals">
      <div class="row wrap">
        {all.map((index) => (
          <button
            key={index}
            type="button"
            class="chip"
            aria-pressed={index === focus.value}
            onClick={() => look({ board: index })}
          >
            <i style={{ background: theme.value.series[index] }} />
            {titles.value[index]}
          </button>
        ))}
        {all.length < MOST_BOARDS && <IconButton icon={Plus} label="Add a board" onClick={addRival} />}
      </div>
      {learners && (
        <Check
          label={leader < 0 ? "On-policy methods cannot share episodes" : "Feed them the very same episodes"}
          checked={same}
          disabled={leader < 0 && !same}
          onChange={(on) => recast(on ? [leader, ...all.filter((index) => index !== leader)] : all, on)}
        />
      )}
    </div>
  );
}

export function GammaKnob() {
  return <Knob control={GAMMA} value={world.value.fields.gamma} change={(gamma) => changeWorld({ gamma })} />;
}
