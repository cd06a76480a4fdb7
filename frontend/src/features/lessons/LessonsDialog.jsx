import { FileUp, Plus } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { offline } from "../../experiment/store.js";
import { complain } from "../../lib/toasts.js";
import { Dialog, Tabs } from "../../ui/controls.jsx";
import { Editor } from "./Editor.jsx";
import { startLesson } from "./player.js";
import { course, desk, editLesson, fetchCourse, openLessonFile, ownLessons } from "./shelf.js";
import "./lessons.css";

export function LessonsDialog() {
  useEffect(() => void fetchCourse().catch(complain), [offline.value]);
  const { tab, id } = desk.value;
  const own = ownLessons();
  return (
    <Dialog title="Lessons" wide>
      <Tabs
        label="Whose lessons"
        tabs={[
          ["course", "The course"],
          ["mine", "My lessons"],
        ]}
        current={tab}
        choose={(tab) => {
          desk.value = { tab, id: "", scene: 0 };
        }}
      />
      {course.value && tab === "course" && (
        <ol class="lesson-list">
          {Object.entries(course.value.lessons).map(([name, lesson], index) => (
            <Entry key={name} mark={index + 1} lesson={lesson} open={() => startLesson(`lesson=${name}`)} />
          ))}
        </ol>
      )}
      {course.value &&
        tab === "mine" &&
        (own[id] ? <Editor id={id} lesson={own[id]} course={course.value} /> : <Own lessons={own} />)}
    </Dialog>
  );
}

/** @param {{lesson: Lessons.Draft, mark?: number, open: () => void}} props */
function Entry({ lesson: { title, about, scenes }, mark, open }) {
  return (
    <li>
      <button type="button" onClick={open}>
        {mark && <i aria-hidden="true">{mark}</i>}
        <span>
          <b>{title || "Untitled"}</b>
          <small>{about || `${scenes.length} ${scenes.length === 1 ? "scene" : "scenes"}`}</small>
        </span>
      </button>
    </li>
  );
}

/** @param {{lessons: Record<string, Lessons.Draft>}} props */
function Own({ lessons }) {
  const picker = useRef(/** @type {HTMLInputElement | null} */ (null));
  const sorted = Object.entries(lessons).sort(([, a], [, b]) => a.title.localeCompare(b.title));
  return (
    <>
      <p class="aside">
        Set up the board as you want it, then add that moment as a scene. Your lessons stay in this browser,
        so keep a file of those that matter.
      </p>
      <div class="row">
        <button
          type="button"
          class="primary"
          onClick={() => editLesson({ title: "My lesson", about: "", scenes: [] })}
        >
          <Plus size={16} /> New lesson
        </button>
        <button type="button" onClick={() => picker.current?.click()}>
          <FileUp size={16} /> Open a lesson file
        </button>
        <input
          ref={picker}
          type="file"
          accept=".json"
          hidden
          onChange={({ currentTarget: input }) => {
            if (input.files?.[0]) openLessonFile(input.files[0]).catch(complain);
            input.value = "";
          }}
        />
      </div>
      <ol class="lesson-list">
        {sorted.map(([id, lesson]) => (
          <Entry key={id} lesson={lesson} open={() => editLesson(lesson, 0, id)} />
        ))}
      </ol>
    </>
  );
}
