// The presenter's page on a student's screen, in the playground's own components.
import { computed } from "@preact/signals";
import { Legend } from "../../board/Layers.jsx";
import { coloured, pictures, titles } from "../../board/shown.js";
import { Zoom } from "../../board/Zoom.jsx";
import { board, described, frame, view } from "../../experiment/store.js";
import { world } from "../../experiment/world.js";
import { Answer, card, SceneCard, ScenePanel } from "../lessons/index.js";
import { ChartOrInspector, Strip, Update } from "../panels/index.js";
import { Stage } from "../playground/index.js";
import { Results } from "../study/index.js";
import { answer, myGuess, panel, study, withheld } from "./following.js";
import { Lobby } from "./Lobby.jsx";
import { Poll } from "./Poll.jsx";
import { isAsking, parting } from "./room.js";

const page = computed(() => view.value.page);
const zoomed = computed(() => view.value.camera.zoom > 1);
const exact = computed(() => Boolean(frame.value?.exact));

/** @typedef {Record<string, {Page: import("preact").FunctionComponent}>} Pages Those beside the board, by name. */

/** @param {{pages: Pages}} props */
export function Mirror({ pages }) {
  if (withheld.value)
    return <Word title="This board is too large to follow">Look at the presenter's screen for now.</Word>;
  if (page.value === "study" && !study.value)
    return <Word title="The presenter is running a study">Look at the presenter's screen for now.</Word>;
  const Page = pages[page.value]?.Page;
  const guided = panel.value !== null;
  if (Page)
    return (
      <div class="elsewhere" data-zoomed={zoomed} data-guided={guided} data-panel={panel.value}>
        {study.value ? (
          <Study {...study.value} />
        ) : (
          <LookOnly>
            <Page />
          </LookOnly>
        )}
        <Scene />
      </div>
    );
  return (
    <main class="playground mirror" aria-busy="false" data-zoomed={zoomed} data-guided={guided}>
      <Stage
        above={<Caption />}
        below={!exact.value && (panel.value ?? "episode") === "episode" && <Strip />}
      />
      <div class="side">
        <Scene />
        <LookOnly>
          <Cards />
        </LookOnly>
      </div>
    </main>
  );
}

/** The presenter's results. The Study page itself would run the study again for each student. @param {import("../study/findings.js").Findings} props */
function Study({ report, goal }) {
  const done = /** @type {import("../study/running.js").Running} */ ({ progress: { report } });
  return (
    <main class="study" aria-busy="false">
      <Results study={done} goal={goal} />
    </main>
  );
}

/** The cards that the presenter has beside the board. */
function Cards() {
  if (panel.value) return <ScenePanel panel={panel.value} />;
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
      <h2>{panel.value ? (world.value.fields.name ?? card.value?.lesson) : method}</h2>
      {coloured.value && <Legend picture={picture} />}
      <Zoom />
    </div>
  );
}

/** The lesson's words and its question. The others' answers show only after one's own. */
function Scene() {
  const shown = card.value;
  const guess = myGuess();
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
