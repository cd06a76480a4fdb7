import { ChevronDown, ChevronUp, Plus, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { algorithm, catalog } from "../../experiment/catalog.js";
import { capitalised } from "../../lib/format.js";
import { IconButton, Select, TextField } from "../../ui/controls.jsx";
import { NumberField, whenRead } from "../../ui/NumberField.jsx";
import { AlgorithmChoice, Knob, kindOf } from "../panels/index.js";
import { boardMethods, controlsOf, design, lean, measuresFor, redesign, unitsFor } from "./design.js";
import { readValues, writeValues } from "./values.js";

const MOST_METHODS = 8; // as many as there are colours
const MOST = 2 ** 53;

export function Methods() {
  const [wanted, setWanted] = useState(0);
  const { methods } = design.value;
  const index = Math.min(wanted, methods.length - 1);
  const titles = methods.map((method) => method.label ?? algorithm(method.algorithm).title);
  const onBoard = boardMethods();
  function add() {
    const { family } = algorithm(methods[index].algorithm);
    const unused = catalog.algorithms.find(
      (each) => each.family === family && !methods.some((method) => method.algorithm === each.name),
    );
    const fresh = unused ? { algorithm: unused.name, parameters: {} } : methods[index];
    redesign({ methods: [...methods, { ...fresh, label: null }] });
    setWanted(methods.length);
  }
  return (
    <section class="card method" aria-label="Methods">
      <div class="rivals">
        <div class="row wrap">
          {titles.map((title, i) => (
            <button
              key={i}
              type="button"
              class="chip"
              aria-pressed={i === index}
              onClick={() => setWanted(i)}
            >
              {titles.indexOf(title) === titles.lastIndexOf(title) ? title : `${title} ${i + 1}`}
            </button>
          ))}
          {methods.length < MOST_METHODS && <IconButton icon={Plus} label="Add a method" onClick={add} />}
          {methods.length > 1 && (
            <IconButton
              icon={X}
              label={`Remove ${titles[index]}`}
              onClick={() => redesign({ methods: methods.toSpliced(index, 1) })}
            />
          )}
        </div>
      </div>
      <Entrant
        key={index}
        entrant={methods[index]}
        change={(changed) => redesign({ methods: methods.with(index, { ...changed, label: null }) })}
      />
      {JSON.stringify(onBoard) !== JSON.stringify(lean(methods)) && (
        <button type="button" class="quiet" onClick={() => redesign({ methods: onBoard })}>
          Use the methods on the board
        </button>
      )}
    </section>
  );
}

/** @param {{entrant: Studies.Entrant, change: (entrant: Omit<Studies.Entrant, "label">) => void}} props */
function Entrant({ entrant, change }) {
  const [unfolded, setUnfolded] = useState(false);
  const { name, title, summary, parameters: controls } = algorithm(entrant.algorithm);
  /** @type {Record<string, any>} */
  const values = {
    ...Object.fromEntries(controls.map((each) => [each.name, each.default])),
    ...entrant.parameters,
  };
  const shown = controls
    .filter(({ when }) => !when || String(values[when[0]]) === when[1])
    .filter((control) => (control.main || unfolded) && control.name !== design.value.vary)
    .toSorted((a, b) => Number(b.main) - Number(a.main));
  return (
    <>
      <header>
        <span class="heading-choice" title={summary}>
          <b aria-hidden="true">
            {title} <ChevronDown size={16} />
          </b>
          <AlgorithmChoice value={name} choose={(algorithm) => change({ algorithm, parameters: {} })} />
        </span>
        <span class="grow" />
        <button type="button" class="quiet" aria-expanded={unfolded} onClick={() => setUnfolded(!unfolded)}>
          Settings {unfolded ? <ChevronUp size={14} /> : <ChevronDown size={14} />}
        </button>
      </header>
      <div class="knobs">
        {shown.map((control) => (
          <Knob
            key={`${name} ${control.name}`}
            control={{ ...control, restarts: false }}
            value={values[control.name]}
            change={(value) =>
              change({ ...entrant, parameters: { ...entrant.parameters, [control.name]: value } })
            }
          />
        ))}
      </div>
    </>
  );
}

/** Choices that the design leaves open show what the server made of them. @param {{study: import("./running.js").Running}} props */
export function Protocol({ study }) {
  const own = design.value;
  const report = study.progress?.report;
  const measures = measuresFor(own.methods);
  const measure = measures.find(({ name }) => name === (own.measure ?? report?.measure)) ?? measures[0];
  const units = unitsFor(own.methods, measure);
  const unit = own.unit ?? units[0];
  const controls = controlsOf(own.methods);
  const varied = controls.find(({ name }) => name === own.vary);
  const actions = study.accepted?.actions ?? [];
  const whole = { min: 1, max: MOST, step: 1 };
  return (
    <section class="card protocol" aria-label="Design">
      <div class="span-4">
        <Select
          label="Measure"
          value={measure.name}
          options={measures.map(({ name, title }) => [name, title + (name === "first-action" ? "…" : "")])}
          onChange={(measure) => redesign({ measure })}
        />
      </div>
      {measure.name === "first-action" && (
        <div class="span-4">
          <Select
            label="First action"
            value={own.action ?? actions[0]}
            options={actions}
            onChange={(action) => redesign({ action })}
          />
        </div>
      )}
      <NumberField
        label="Seeds"
        value={own.seeds ?? report?.seeds}
        {...whole}
        onChange={(seeds) => redesign({ seeds })}
        onClear={() => redesign({ seeds: null })}
      />
      <NumberField
        label="Length"
        value={own.length ?? report?.length}
        {...whole}
        onChange={(length) => redesign({ length, unit })}
        onClear={() => redesign({ length: null })}
      />
      <Select
        label="Counted in"
        value={unit}
        options={units.map((each) => [each, `${each}s`])}
        onChange={(chosen) => redesign({ unit: units.find((each) => each === chosen), length: null })}
      />
      <NumberField
        label="Smoothing"
        value={own.smooth}
        {...whole}
        onChange={(smooth) => redesign({ smooth })}
      />
      <div class={own.vary ? "span-2" : "span-4"}>
        <Select
          label="Vary"
          value={own.vary ?? ""}
          options={[
            ["", "No parameter"],
            ...controls.map(
              ({ name = "", symbol, label }) =>
                /** @type {[string, string]} */ ([name, symbol ? `${symbol} ${label}` : capitalised(label)]),
            ),
          ]}
          onChange={(vary) =>
            redesign({ vary, values: valuesToTry(controls.find(({ name }) => name === vary)) })
          }
        />
      </div>
      {own.vary && (
        <div class="span-2">
          <TextField
            label="Values"
            value={writeValues(own.values)}
            onChange={(text) =>
              whenRead(
                "Values",
                () => readValues(text, varied ? kindOf(varied) : {}),
                (values) => redesign({ values }),
              )
            }
          />
        </div>
      )}
    </section>
  );
}

/** A first spread of values for a parameter. @param {import("../panels/Knob.jsx").Control} [control] */
function valuesToTry(control) {
  if (!control) return [];
  if (control.name === "policy") return ["random", "optimal"];
  if (control.choices?.length) return control.choices;
  if (typeof control.default === "boolean") return [false, true];
  if (!control.slider) return [control.default];
  const [low, high, step] = control.slider;
  const grain = Math.max(step, 10 ** Math.floor(Math.log10((high - low) / 5)));
  /** @param {number} share */
  const at = (share) =>
    step
      ? Math.max(low, Number((grain * Math.round((low + share * (high - low)) / grain)).toPrecision(10)))
      : Number((low * (high / low) ** share).toPrecision(1));
  return [...new Set([0, 0.1, 0.2, 0.4, 0.6, 0.8, 1].map(at))];
}
