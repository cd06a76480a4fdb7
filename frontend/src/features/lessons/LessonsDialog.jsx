import { FileUp, Plus } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { offline } from "../../experiment/store.js";
import { complain } from "../../lib/toasts.js";
import { library } from "../../storage/stored.js";
import { Dialog, FileButton, Tabs } from "../../ui/controls.jsx";
import { Deleted, useDeletionUndo } from "../library/index.js";
import { Editor } from "./Editor.jsx";
import { startLesson } from "./player.js";
import {
  course,
  desk,
  editNewLesson,
  editOwnLesson,
  fetchCourse,
  openLessonFile,
  putOnDesk,
  shelfTab,
} from "./shelf.js";
import "./lessons.css";

export function LessonsDialog() {
  useEffect(() => void fetchCourse().catch(complain), [offline.value]);
  const tab = shelfTab.value;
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
          shelfTab.value = tab;
          putOnDesk(null);
        }}
      />
      {course.value && tab === "course" && (
        <ol class="lesson-list">
          {Object.entries(course.value.lessons).map(([name, lesson], index) => (
            <Entry
              key={name}
              mark={index + 1}
              title={lesson.title}
              about={lesson.about}
              open={() => startLesson(`lesson=${name}`)}
            />
          ))}
        </ol>
      )}
      {tab === "mine" &&
        (desk.value && course.value ? <Editor open={desk.value} course={course.value} /> : <Own />)}
    </Dialog>
  );
}

/** @param {{title: string, about: string, mark?: number, open: () => void}} props */
function Entry({ title, about, mark, open }) {
  return (
    <li>
      <button type="button" onClick={open}>
        {mark && <i aria-hidden="true">{mark}</i>}
        <span>
          <b>{title || "Untitled"}</b>
          <small>{about}</small>
        </span>
      </button>
    </li>
  );
}

function Own() {
  useEffect(() => void library.sync(), []);
  useDeletionUndo();
  const cards = library.piles.current
    .filter(({ kind }) => kind === "lesson")
    .sort((a, b) => a.name.localeCompare(b.name));
  return (
    <>
      <p class="aside">
        Set up the board as you want it, then add that moment as a scene. Your lessons are kept with your
        experiments.
      </p>
      <div class="row">
        <button
          type="button"
          class="primary"
          onClick={() => editNewLesson({ title: "My lesson", about: "", scenes: [] })}
        >
          <Plus size={16} /> New lesson
        </button>
        <FileButton accept=".json" take={(file) => openLessonFile(file).catch(complain)}>
          <FileUp size={16} /> Open a lesson file
        </FileButton>
      </div>
      <ol class="lesson-list">
        {cards.map(({ id, name, scenes }) => (
          <Entry
            key={id}
            title={name}
            about={`${scenes} ${scenes === 1 ? "scene" : "scenes"}`}
            open={() => editOwnLesson(id)}
          />
        ))}
      </ol>
      <Deleted kind="lesson" />
    </>
  );
}
