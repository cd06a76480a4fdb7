import { Plus, Trash2, X } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { lookAtChains } from "../../board/graph/web.js";
import { look, view } from "../../experiment/store.js";
import { percent } from "../../lib/format.js";
import { tell } from "../../lib/toasts.js";
import { IconButton, Select, TextField } from "../../ui/controls.jsx";
import { enter } from "../../ui/focus.js";
import { NumberField } from "../../ui/NumberField.jsx";
import {
  briefly,
  deleteAction,
  deleteState,
  freeName,
  isWhole,
  normalise,
  renameAction,
  renameState,
  totalOf,
  withActionRenamed,
  withStateRenamed,
} from "./changes.js";
import { addOutcome, chanceLeft } from "./outcomes.js";
import { edit, editing, editNames, moving, sketch } from "./sketch.js";
import { Unfinished } from "./Unfinished.jsx";

/** @typedef {import("./changes.js").Outcome} Outcome */
/** @typedef {import("./outcomes.js").States} States */

export function addState() {
  const { states } = sketch.value;
  edit((next) => next.states.set(freeName(states, "new"), new Map()));
  look({ selected: states.size });
  editing.value = true;
}

/** Calls `rename` with a name that was typed, if it can be used. @param {Map<string, unknown>} taken @param {string} old @param {(name: string) => void} rename */
const naming = (taken, old, rename) => (/** @type {string} */ typed) => {
  const name = typed.trim();
  if (name === old) return;
  if (!name || taken.has(name)) tell(name ? `The name “${name}” is taken.` : "A name cannot be empty.", true);
  else rename(name);
};

/** The selected state, with its actions and their outcomes. */
export function GraphEditor() {
  const { states, start } = sketch.value;
  const card = useRef(/** @type {HTMLElement | null} */ (null));
  // It opens far from its button: after the board for a keyboard, and below the screen's edge on a phone.
  useEffect(() => {
    enter(card.current);
    card.current?.scrollIntoView({ block: "nearest" });
  }, []);
  const names = [...states.keys()];
  const slot = Math.min(view.value.selected ?? 0, names.length - 1);
  const state = names[slot];
  const actions = states.get(state) ?? new Map();
  const starting = start instanceof Map ? start.get(state) : Number(start === state);

  /** The old name keeps its place too, for the steps before this edit. @param {string} name */
  function rename(name) {
    const { chains } = view.value;
    editNames((next) => renameState(next, state, name));
    if (Object.hasOwn(chains.places, state))
      lookAtChains({ places: { ...chains.places, [name]: chains.places[state] } });
    look({ painted: withStateRenamed(view.value.painted, state, name) });
  }

  function addAction() {
    const outcome = [1, names[(slot + 1) % names.length], 0];
    edit((next) => next.states.get(state)?.set(freeName(actions, "go"), [/** @type {Outcome} */ (outcome)]));
  }

  return (
    <section ref={card} class="card graph-editor" aria-label="Graph editor">
      <header>
        <h2 class="grow">Edit the graph</h2>
        <Select
          bare
          label="State to edit"
          value={state}
          options={names}
          onChange={(name) => look({ selected: names.indexOf(name) })}
        />
        <IconButton
          icon={X}
          label="Close the editor"
          onClick={() => {
            editing.value = moving.value = false;
          }}
        />
      </header>
      <div class="scroll" key={slot}>
        <div class="row state">
          <TextField bare label="Name of the state" value={state} onChange={naming(states, state, rename)} />
          <button
            type="button"
            class="chip"
            aria-pressed={Boolean(starting)}
            disabled={!actions.size}
            onClick={() =>
              edit((next) => {
                next.start = start === state ? undefined : state;
              })
            }
          >
            Start {starting && starting < 1 ? percent(starting) : "here"}
          </button>
          <button
            type="button"
            class="chip"
            title="Then tap where it should go. Dragging it does the same."
            aria-pressed={moving.value}
            onClick={() => {
              look({ selected: slot });
              moving.value = !moving.value;
            }}
          >
            Move
          </button>
          <IconButton
            icon={Trash2}
            label="Delete the state"
            disabled={names.length < 2}
            onClick={() => edit((next) => deleteState(next, state))}
          />
        </div>
        {[...actions].map(([action, outcomes], i) => (
          <Action key={i} state={state} action={action} outcomes={outcomes} names={names} />
        ))}
        {!actions.size && <p class="aside">With no action, this state is terminal: episodes end here.</p>}
        <button type="button" onClick={addAction}>
          <Plus size={16} /> Add an action
        </button>
      </div>
      <Unfinished />
    </section>
  );
}

/** @param {{state: string, action: string, outcomes: Outcome[], names: string[]}} props */
function Action({ state, action, outcomes, names }) {
  const total = totalOf(outcomes);
  const change = (/** @type {(outcomes: Outcome[], states: States) => void} */ alter) =>
    edit(({ states }) => alter(states.get(state)?.get(action) ?? [], states));
  /** @param {number} i @param {number} part */
  const setter = (i, part) => (/** @type {string | number} */ value) =>
    change((listed) => {
      listed[i][part] = value;
    });
  /** @param {string} name */
  function rename(name) {
    editNames((next) => renameAction(next, state, action, name));
    look({ painted: withActionRenamed(view.value.painted, state, action, name) });
  }
  const unused = names.find((name) => outcomes.every(([, to]) => to !== name)) ?? state;
  return (
    <fieldset class="action" aria-label={`Action ${action}`} data-faulty={!isWhole(total)}>
      <TextField
        bare
        label="Name of the action"
        value={action}
        onChange={naming(sketch.value.states.get(state) ?? new Map(), action, rename)}
      />
      <IconButton
        icon={Trash2}
        label="Delete the action"
        onClick={() => edit((next) => deleteAction(next, state, action))}
      />
      <small>chance</small>
      <small>leads to</small>
      <small class="wide">reward</small>
      {outcomes.map(([p, to, reward], i) => (
        <div key={i} class="outcome">
          <NumberField bare label={`Chance ${i + 1}`} value={p} min={0} max={1} onChange={setter(i, 0)} />
          <Select bare label={`Next state ${i + 1}`} value={to} options={names} onChange={setter(i, 1)} />
          <NumberField bare label={`Reward ${i + 1}`} value={reward} onChange={setter(i, 2)} />
          <IconButton
            icon={X}
            label={`Delete outcome ${i + 1}`}
            disabled={outcomes.length < 2}
            onClick={() => change((listed) => listed.splice(i, 1))}
          />
        </div>
      ))}
      <div class="row">
        <button
          type="button"
          class="quiet"
          onClick={() => change((listed, states) => addOutcome(states, listed, unused, chanceLeft(listed)))}
        >
          <Plus size={14} /> Add an outcome
        </button>
        {!isWhole(total) && (
          <>
            <b class="grow">Adds up to {briefly(total)}</b>
            <button type="button" class="chip" onClick={() => change(normalise)}>
              Scale to 1
            </button>
          </>
        )}
      </div>
    </fieldset>
  );
}
