import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { catalog } from "../../experiment/catalog.js";
import { readWorld, stateName } from "../../experiment/world.js";
import { Check, Field, Select } from "../../ui/controls.jsx";
import { stage } from "./player.js";
import { askedFor, posed, QUESTIONS } from "./questions.js";
import { SceneCard } from "./SceneCard.jsx";
import { sceneText } from "./shelf.js";

const CALM = 300; // ms without typing before the preview is renewed

/** @type {[Lessons.DraftScene["panel"], string][]} */
const PANELS = [
  ["none", "Nothing"],
  ["update", "The update"],
  ["chart", "The chart"],
  ["episode", "The episode"],
  ["inspector", "The selected state"],
];

/** @param {string} name */
const quoted = (name) => (/^[^\s{}"@]+$/.test(name) ? name : JSON.stringify(name));

/** Arguments for a new placeholder: the scene's selected state or else a start, and an action there. @param {string} text */
function argumentsFor(text) {
  const given = JSON.parse(text);
  const preset = catalog.presets.find(({ name }) => name === given.world);
  const world = readWorld(preset ? JSON.parse(preset.world) : (given.world ?? { rows: ["S"] }));
  const start = world.kind === "maze" ? world.cells.findIndex((tile) => world.palette[tile]?.start) : 0;
  const state = stateName(world, given.view?.selected ?? Math.max(0, start)) ?? "";
  const [action = "ACTION"] =
    world.kind === "maze" ? world.fields.moves : Object.keys(world.states[state] ?? {});
  return { state, next_state: state, action, count: "1", name: "gamma" };
}

/**
 * @param {{scene: Lessons.DraftScene, soFar: Lessons.Quiz[], course: Lessons.Course, change: (changes: Partial<Lessons.DraftScene>) => void, children: import("preact").ComponentChildren}} props
 *   `soFar` has the scene's questions up to now, so that "Ask for" can bring their words back.
 */
export function SceneForm({ scene, soFar, course, change, children }) {
  const { question } = scene;
  /** @type {Record<string, string>} */
  const samples = useMemo(() => argumentsFor(scene.experiment), [scene.experiment]);
  /** @param {string} name */
  const placeholder = (name) => {
    const wanted = course.vocabulary.find((word) => word.name === name)?.arguments ?? [];
    return `{${[name, ...wanted.map((each) => quoted(samples[each]))].join(" ")}}`;
  };
  const words = { course, placeholder };
  /** @param {Partial<Lessons.Quiz>} changes */
  const rephrase = (changes) => question && change({ question: { ...question, ...changes } });
  /** @param {string} kind */
  function pose(kind) {
    change({
      question: kind ? posed(kind, soFar, { state: samples.state, answer: placeholder(kind) }) : null,
    });
  }

  return (
    <>
      <div class="scene-form">
        <div class="row">
          <span class="grow">
            <Field label="Scene title">
              <input
                type="text"
                maxLength={course.max_title}
                value={scene.title}
                onInput={(event) => change({ title: event.currentTarget.value })}
              />
            </Field>
          </span>
          {children}
        </div>
        <Wording label="Text" rows={4} text={scene.text} onText={(text) => change({ text })} {...words} />
        <div class="row wrap">
          <Select
            label="Under the board"
            value={scene.panel}
            options={PANELS}
            onChange={(panel) => change({ panel: /** @type {typeof scene.panel} */ (panel) })}
          />
          <Select
            label="Ask for"
            value={question ? askedFor(question) : ""}
            options={[
              ["", "Nothing"],
              ...Object.entries(QUESTIONS).map(
                ([name, { title }]) => /** @type {[string, string]} */ ([name, title]),
              ),
              ...(soFar.map(askedFor).includes("other") ? ["other"] : []),
            ]}
            onChange={pose}
          />
          <Check
            label="Run up to it"
            checked={scene.play_from !== null}
            onChange={(on) => change({ play_from: on ? 0 : null })}
          />
        </div>
        {question && (
          <>
            <Wording
              label="Question"
              rows={2}
              text={question.text}
              onText={(text) => rephrase({ text })}
              {...words}
            />
            <Field label="The answer, as one placeholder">
              <input
                type="text"
                maxLength={course.max_text}
                value={question.answer}
                onInput={(event) => rephrase({ answer: event.currentTarget.value })}
              />
            </Field>
            <Wording
              label="Why"
              rows={2}
              text={question.why}
              onText={(why) => rephrase({ why })}
              {...words}
            />
          </>
        )}
      </div>
      <Preview scene={scene} />
    </>
  );
}

/**
 * A text, and a list that puts a placeholder where its caret is.
 * @param {{label: string, rows: number, text: string, onText: (text: string) => void, course: Lessons.Course, placeholder: (name: string) => string}} props
 */
function Wording({ label, rows, text, onText, course, placeholder }) {
  const area = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  /** @param {{currentTarget: HTMLSelectElement}} event */
  function insert({ currentTarget: list }) {
    const field = area.current;
    const piece = placeholder(list.value);
    list.value = "";
    if (!field || text.length + piece.length > course.max_text) return;
    field.setRangeText(piece, field.selectionStart, field.selectionEnd, "end");
    field.focus();
    onText(field.value);
  }
  return (
    <div class="wording">
      <Field label={label}>
        <textarea
          ref={area}
          aria-label={label}
          rows={rows}
          maxLength={course.max_text}
          value={text}
          onInput={(event) => onText(event.currentTarget.value)}
        />
      </Field>
      <select aria-label={`Insert a live number in: ${label}`} onChange={insert}>
        <option value="">Insert a live number</option>
        {course.vocabulary.map(({ name, help }) => (
          <option key={name} value={name}>
            {help}
          </option>
        ))}
      </select>
    </div>
  );
}

/** The scene as its audience will read it, or what is wrong with it. @param {{scene: Lessons.DraftScene}} props */
function Preview({ scene }) {
  const text = sceneText(scene);
  const [outcome, setOutcome] = useState(
    /** @type {{text: string, staged: Lessons.Staged | Error} | null} */ (null),
  );
  useEffect(() => {
    let wanted = true;
    const settle = (/** @type {Lessons.Staged | Error} */ staged) => wanted && setOutcome({ text, staged });
    const timer = setTimeout(() => stage(scene).then(settle, settle), outcome ? CALM : 0);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [text]);
  const staged = outcome?.staged;
  return (
    <section class="scene-preview" aria-label="Preview" aria-busy={outcome?.text !== text}>
      {staged instanceof Error && <p role="alert">{staged.message}</p>}
      {staged && !(staged instanceof Error) && (
        <SceneCard card={{ ...staged, key: "", lesson: "", number: 0, count: 0, title: scene.title }} />
      )}
    </section>
  );
}
