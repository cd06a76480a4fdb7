import { ArrowDown, ArrowUp, Ellipsis, Plus } from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import { spotlight } from "../../board/shown.js";
import { experimentText } from "../../experiment/documents.js";
import { frame, view } from "../../experiment/store.js";
import { stateName, world } from "../../experiment/world.js";
import { download } from "../../lib/download.js";
import { copyFrom } from "../../ui/clipboard.js";
import { Field, IconButton, Menu } from "../../ui/controls.jsx";
import { Embedding } from "../../ui/Embedding.jsx";
import { UndoRedo, useUndoKeys } from "../../ui/UndoRedo.jsx";
import { startLesson } from "./player.js";
import { questionsOf } from "./questions.js";
import { SceneForm } from "./SceneForm.jsx";
import { addressOf, changeLesson, deleteLesson, desk, lessonText, waysThrough } from "./shelf.js";

/** What is on the board now. @returns {Omit<Lessons.DraftScene, "title" | "text" | "question">} */
function thisMoment() {
  const { selected, source } = view.value;
  const lit = spotlight.value;
  return {
    experiment: experimentText(),
    rules: {},
    moves: [],
    rounds: 0,
    play_from: null,
    panel: selected !== null ? "inspector" : source === "run" && frame.value?.step ? "update" : "none",
    spotlight: lit === null ? "" : stateName(world.value, lit).replace(/[{}]/g, "$&$&"),
  };
}

/** Every change is kept at once. @param {{open: NonNullable<typeof desk.value>, course: Lessons.Course}} props */
export function Editor({ open: { id, history, scene }, course }) {
  const lesson = history.present;
  const { scenes } = lesson;
  const index = Math.min(scene, scenes.length - 1);
  const ways = waysThrough(history);
  useUndoKeys(ways);
  /** @param {number} scene */
  function choose(scene) {
    desk.value &&= { ...desk.value, scene };
  }
  /** @param {Lessons.DraftScene[]} scenes */
  const arrange = (scenes, chosen = index) =>
    changeLesson({ ...lesson, scenes }) && choose(Math.max(chosen, 0));
  /** @param {number} to */
  const moveTo = (to) => arrange(scenes.toSpliced(index, 1).toSpliced(to, 0, scenes[index]), to);
  const add = () =>
    arrange(
      [...scenes, { ...thisMoment(), title: `Scene ${scenes.length + 1}`, text: "", question: null }],
      scenes.length,
    );
  /** @param {Partial<Lessons.DraftScene>} changes */
  const change = (changes) => arrange(scenes.with(index, { ...scenes[index], ...changes }));
  const full = scenes.length >= course.max_scenes;

  return (
    <div class="lesson-editor">
      <div class="lesson-outline">
        <Field label="Lesson title">
          <input
            type="text"
            maxLength={course.max_title}
            value={lesson.title}
            onInput={(event) => changeLesson({ ...lesson, title: event.currentTarget.value })}
          />
        </Field>
        <ol aria-label="Scenes">
          {scenes.map(({ title }, each) => (
            <li key={each}>
              <button type="button" class="item" aria-current={each === index} onClick={() => choose(each)}>
                {each + 1}. {title}
              </button>
            </li>
          ))}
        </ol>
        <button type="button" class="primary" disabled={full || !frame.value} onClick={add}>
          <Plus size={16} /> {full ? `${course.max_scenes} scenes at most` : "Add this moment"}
        </button>
        <div class="row wrap">
          <button type="button" disabled={index < 0} onClick={() => startLesson(`mine=${id}`, index)}>
            Show
          </button>
          {index >= 0 && (
            <Menu label="Hand out" stays>
              <HandOut lesson={lesson} />
            </Menu>
          )}
        </div>
        <div class="row">
          <UndoRedo kind="icon" ways={ways} />
          <span class="grow" />
          <button type="button" class="quiet" onClick={() => deleteLesson(id)}>
            Delete the lesson
          </button>
        </div>
      </div>
      {index < 0 ? (
        <p class="empty">
          A scene begins as whatever is on the board. Add it, close this, set up the next one and come back.
        </p>
      ) : (
        <SceneForm
          key={index}
          soFar={questionsOf(history, index)}
          scene={scenes[index]}
          course={course}
          change={change}
        >
          <IconButton
            icon={ArrowUp}
            label="Move earlier"
            disabled={!index}
            onClick={() => moveTo(index - 1)}
          />
          <IconButton
            icon={ArrowDown}
            label="Move later"
            disabled={index === scenes.length - 1}
            onClick={() => moveTo(index + 1)}
          />
          <Menu class="icon" name="Replace or delete the scene" label={<Ellipsis size={18} />}>
            <button type="button" class="item" onClick={() => change(thisMoment())}>
              Keep the words, and use the moment now on the board
            </button>
            <button type="button" class="item" onClick={() => arrange(scenes.toSpliced(index, 1))}>
              Delete this scene
            </button>
          </Menu>
        </SceneForm>
      )}
    </div>
  );
}

/** @param {{lesson: Lessons.Draft}} props */
function HandOut({ lesson }) {
  const field = useRef(/** @type {HTMLInputElement | null} */ (null));
  const [link] = useState(() => `${location.href.split("#")[0]}#${addressOf(lesson)}`);
  return (
    <div class="hand-out">
      <input ref={field} type="text" readOnly aria-label="Link to the lesson" value={link} />
      <div class="row">
        <button type="button" class="primary" onClick={() => copyFrom(field.current, "Link")}>
          Copy link
        </button>
        <button
          type="button"
          onClick={() => download(lessonText(lesson), lesson.title, ".lesson.json", "application/json")}
        >
          Lesson file
        </button>
      </div>
      <small class="aside">
        The link holds the whole lesson, answers included. A chat or mail program may cut a long one, so the
        file is safer.
      </small>
      <Embedding link={link} parts={[]} />
    </div>
  );
}
