import {
  ChevronLeft,
  ChevronRight,
  EyeOff,
  Focus,
  GraduationCap,
  Hand,
  Minimize,
  Pencil,
  Presentation,
  Undo2,
  X,
} from "lucide-preact";
import { hidden } from "../../lib/settings.js";
import { projecting } from "../../lib/theme.js";
import { IconButton } from "../../ui/controls.jsx";
import { openDialog } from "../../ui/dialogs.js";
import { RoomButton } from "../classroom/index.js";
import {
  ahead,
  backward,
  behind,
  editNewLesson,
  editOwnLesson,
  forward,
  goTo,
  guided,
  leaveLesson,
  place,
} from "../lessons/index.js";
import {
  onShow,
  present,
  stopPresenting,
  toggleBlank,
  toggleControls,
  toggleSpotlight,
} from "./presenting.js";
import "./bar.css";

export function PresentButton() {
  return (
    <button type="button" title="Full screen, for a projector (F)" onClick={present}>
      <Presentation size={16} />
      <span class="word">Present</span>
    </button>
  );
}

/** The foot of a lesson or a presentation. */
export function Bar() {
  const at = place.value;
  return (
    <nav class="show-bar" aria-label={at ? "Lesson" : "Presentation"}>
      {at && !hidden && <IconButton icon={X} label="Leave the lesson" onClick={leaveLesson} />}
      <p class="grow">{at?.lesson.title}</p>
      {at && guided.value && <Scenes at={at} />}
      <div class="bar-tools">
        <button type="button" class={onShow.value ? "" : "primary"} title="T" onClick={toggleControls}>
          {onShow.value ? <Hand size={16} /> : <Undo2 size={16} />}
          <span class={onShow.value || projecting.value ? "word" : ""}>
            {onShow.value ? "Take over" : at ? "Return to the scene" : "Hide the controls"}
          </span>
        </button>
        {onShow.value && !hidden && (
          <IconButton icon={GraduationCap} label="Lessons" onClick={() => openDialog("lessons")} />
        )}
        {projecting.value && (
          <>
            <IconButton icon={Focus} label="Spotlight" onClick={toggleSpotlight} />
            <IconButton icon={EyeOff} label="Blank the screen" onClick={toggleBlank} />
            {!hidden && <RoomButton />}
            <IconButton icon={Minimize} label="Stop presenting" onClick={stopPresenting} />
          </>
        )}
        {at && guided.value && !projecting.value && !hidden && (
          <>
            <EditButton at={at} />
            <PresentButton />
          </>
        )}
      </div>
    </nav>
  );
}

/** @param {{at: import("../lessons/player.js").Place}} props */
function EditButton({ at: { address, lesson, index } }) {
  const id = address.match(/^mine=(.*)/)?.[1];
  return (
    <IconButton
      icon={Pencil}
      label={id ? "Edit" : "Edit a copy"}
      onClick={() => (id ? editOwnLesson(id, index) : editNewLesson(lesson, index))}
    />
  );
}

/** @param {{at: import("../lessons/player.js").Place}} props */
function Scenes({ at: { lesson, index } }) {
  return (
    <div class="scenes">
      <IconButton icon={ChevronLeft} label="Previous" disabled={!behind.value} onClick={backward} />
      <select aria-label="Scene" value={index} onChange={(event) => goTo(Number(event.currentTarget.value))}>
        {lesson.scenes.map(({ title }, each) => (
          <option key={each} value={each}>
            {each + 1} of {lesson.scenes.length}
            {each !== index && `: ${title}`}
          </option>
        ))}
      </select>
      <button type="button" class="primary" disabled={!ahead.value} onClick={forward}>
        {ahead.value === "reveal" ? "Reveal" : ahead.value === "lesson" ? "Next lesson" : "Next"}
        <ChevronRight size={16} />
      </button>
    </div>
  );
}
