// What a student in a room sees: the presenter's board, in the playground's own components.
import { computed } from "@preact/signals";
import { GitBranch } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { Legend } from "../board/Layers.jsx";
import { pictures, Stage, titles, Zoom } from "../board/Stage.jsx";
import { Brand, ThemeButton } from "../Header.jsx";
import { Answer } from "../lessons/Answer.jsx";
import { card } from "../lessons/card.js";
import { SceneCard } from "../lessons/SceneCard.jsx";
import { PAGES } from "../pages.js";
import { ChartOrInspector } from "../panels/Inspector.jsx";
import { Strip } from "../panels/Strip.jsx";
import { Update } from "../panels/Update.jsx";
import { Spotlight } from "../present/Spotlight.jsx";
import { spotlight } from "../present/state.js";
import { board, described, frame, recipe, scene, view } from "../state/run.js";
import { world } from "../state/world.js";
import { count } from "../ui/format.js";
import { answer, branchOff, follow, leftRoom, myGuess, panel, withheld } from "./following.js";
import { CodeForm, Lobby } from "./Lobby.jsx";
import { Poll } from "./Poll.jsx";
import { DIGITS, isAsking, parting, spaced, status } from "./room.js";
import "./classroom.css";

const page = computed(() => view.value.page);
const arrived = computed(() => Boolean(frame.value && scene.value) || withheld.value);
const zoomed = computed(() => view.value.camera.zoom > 1);
const exact = computed(() => Boolean(frame.value?.exact));

/** @param {{code: string}} props Whatever the address holds: it may be empty, or no code at all. */
export function FollowPage({ code }) {
  const valid = new RegExp(`^\\d{${DIGITS}}$`).test(code);
  useEffect(() => {
    document.title = `${valid ? `Room ${spaced(code)}` : "Join a room"} · bellmaze`;
    if (valid) follow(code);
  }, []);
  return (
    <>
      <header class="top following">
        <Brand />
        {valid && <p>Room {spaced(code)}</p>}
        <div class="actions">
          {arrived.value && <Liveness />}
          <ThemeButton />
        </div>
      </header>
      {arrived.value ? <Mirror /> : <Outside code={code} valid={valid} />}
      {spotlight.value !== null && <Spotlight slot={spotlight.value} />}
      {arrived.value && <Footer code={code} />}
    </>
  );
}

function Liveness() {
  const why = parting.value;
  const live = !why && status.value?.presenter !== false;
  const lost = why === "ended" ? "Closed" : why === "unknown" || !why ? "Presenter away" : "Reconnecting";
  return (
    <p class={`liveness ${live ? "live" : ""}`} role="status">
      {live ? "Live" : lost}
    </p>
  );
}

/** @type {Partial<Record<import("./wire.js").Parting, [string, string]>>} */
const REFUSALS = {
  unknown: ["No room has this code", "Check it against the screen. If the room opens, this page will join."],
  ended: ["This room has closed", "Enter the code of another."],
  full: ["This room is full", "This page keeps trying, and joins when somebody leaves."],
};

/** @param {{code: string, valid: boolean}} props */
function Outside({ code, valid }) {
  const words = valid
    ? parting.value && REFUSALS[parting.value]
    : ["Join a room", "Enter the code on the presenter's screen."];
  return (
    <main class="elsewhere" aria-busy={!words}>
      <Lobby title={words?.[0] ?? "Joining"}>
        <p>{words?.[1] ?? <span class="spinner" />}</p>
        {words && <CodeForm code={code} />}
      </Lobby>
    </main>
  );
}

function Mirror() {
  if (withheld.value)
    return <Word title="This board is too large to follow">Look at the presenter's screen for now.</Word>;
  // A study is computed for the page that shows it, which here would be once for each student.
  if (page.value === "study")
    return <Word title="The presenter is running a study">Its curves are on the presenter's screen.</Word>;
  const Page = PAGES[page.value]?.Page;
  if (Page)
    return (
      <div class="elsewhere" data-zoomed={zoomed}>
        <LookOnly>
          <Page />
        </LookOnly>
        <Scene />
      </div>
    );
  return (
    <main class="playground mirror" aria-busy="false" data-zoomed={zoomed}>
      <Stage above={<Caption />} below={exact.value || panel.value ? false : <Strip />} />
      <div class="side">
        <Scene />
        <LookOnly>
          <Cards />
        </LookOnly>
      </div>
    </main>
  );
}

/** The cards that the presenter has beside the board. */
function Cards() {
  const only = panel.value;
  if (only === "none") return null;
  if (only) return only === "update" ? <Update /> : <ChartOrInspector />;
  return (
    <>
      {board.value?.steps ? <Update /> : <p class="card">{described.value.summary}</p>}
      <ChartOrInspector />
    </>
  );
}

/** @param {{children: import("preact").ComponentChildren}} props */
function LookOnly({ children }) {
  return (
    <fieldset class="look-only" role="presentation" disabled>
      {children}
    </fieldset>
  );
}

/** @param {{title: string, children: string}} props */
function Word({ title, children }) {
  return (
    <main class="elsewhere" aria-busy="false">
      <Lobby title={title}>
        <p>{children}</p>
      </Lobby>
      <Scene />
    </main>
  );
}

function Caption() {
  const [picture, ...rivals] = pictures.value;
  const method = exact.value ? "Exact values" : rivals.length ? world.value.fields.name : titles.value[0];
  return (
    <div class="layers">
      <h2>{method}</h2>
      <Legend picture={picture} />
      <Zoom />
    </div>
  );
}

/** The lesson's words and its question. The others' answers show only after one's own. */
function Scene() {
  const [shown, guess] = [card.value, myGuess()];
  if (!shown) return null;
  const open = isAsking(shown) && parting.value !== "ended";
  return (
    <section class="card followed-scene" aria-label="Lesson">
      <small>
        {shown.lesson} · {shown.number} of {shown.count}
      </small>
      <SceneCard card={shown} guess={guess}>
        {open && shown.question && (
          <>
            <Answer
              key={shown.key}
              question={shown.question}
              world={world.value}
              guess={guess}
              onGuess={answer}
            />
            <p class="sent" role="status">
              {guess !== null &&
                (parting.value
                  ? "Your answer goes in when the connection is back."
                  : "Your answer is in. You can still change it.")}
            </p>
          </>
        )}
        {(guess !== null || shown.truth) && <Poll />}
      </SceneCard>
    </section>
  );
}

/** @param {{code: string}} props */
function Footer({ code }) {
  const { unit } = described.value;
  const free = Boolean(recipe.value) && !withheld.value;
  return (
    <footer class="transport following">
      <p class="counter">
        {isAsking(card.value) && "Predict first. You can try it after the reveal."}
        {page.value === "board" && free && (
          <>
            step <b>{count(frame.value?.step ?? 0)}</b> · {unit}s <b>{count(board.value?.rounds ?? 0)}</b>
          </>
        )}
      </p>
      {leftRoom.value === code && (
        <button type="button" title="Back to what you were trying" onClick={() => location.assign("#")}>
          My copy
        </button>
      )}
      <button
        type="button"
        class="primary"
        title="Take this moment into a playground of your own"
        disabled={!free}
        onClick={branchOff}
      >
        <GitBranch size={16} /> Try it yourself
      </button>
    </footer>
  );
}
