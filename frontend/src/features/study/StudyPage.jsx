import { Columns2, PencilRuler } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { Thumbnail, usePicture } from "../../board/Thumbnail.jsx";
import { algorithm } from "../../experiment/catalog.js";
import { frame, offline, view } from "../../experiment/store.js";
import { worldText } from "../../experiment/world.js";
import { count } from "../../lib/format.js";
import { call } from "../../transport/http.js";
import { UndoRedo } from "../../ui/UndoRedo.jsx";
import { Controls } from "./Controls.jsx";
import { Methods, Protocol } from "./Designer.jsx";
import { design, openBoards, shelf, watchOnBoard, worldOf } from "./design.js";
import { Gallery } from "./Gallery.jsx";
import { Results } from "./Results.jsx";
import { useStudy } from "./running.js";
import "./study.css";
import { computed } from "@preact/signals";

const opened = computed(() => frame.value !== null);

export function StudyPage() {
  const [previews, setPreviews] = useState(/** @type {Record<string, (number | null)[]>} */ ({}));
  useEffect(() => {
    if (offline.value) return;
    // A lost connection has its own banner, and its return brings us here again.
    call("studies").then(
      (arrived) => {
        shelf.value = arrived;
      },
      () => {},
    );
    call("previews").then(setPreviews, () => {});
  }, [offline.value]);

  const { shown, figure: name } = view.value.study;
  const figure = shelf.value?.figures.find((each) => each.name === name);
  /** The optimal values colour a thumbnail, unless the figure is about other ones. @param {Studies.FigureCard} of */
  const valuesOf = (of) =>
    algorithm(of.design.methods[0].algorithm).predicts ? undefined : previews[of.name];
  if (!shelf.value || !opened.value) return <main aria-busy="true" />;
  if (shown === "figure" && figure) return <BookStudy key={name} figure={figure} values={valuesOf(figure)} />;
  if (shown === "own" && design.value.methods.length) return <OwnStudy />;
  return <Gallery figures={shelf.value.figures} valuesOf={valuesOf} />;
}

/** @param {{figure: Studies.FigureCard, values?: (number | null)[]}} props */
function BookStudy({ figure, values }) {
  const world = worldOf(figure);
  const study = useStudy(world, figure.design);
  const picture = usePicture(world, values);
  const { methods, seeds, length, unit } = figure.design;
  /** The parameters on which all methods agree. */
  const shared = algorithm(methods[0].algorithm).parameters.filter(({ name }) =>
    methods.every(({ parameters }) => name in parameters && parameters[name] === methods[0].parameters[name]),
  );
  const facts = [
    ...shared.map(({ name, symbol, label }) => `${symbol || label} = ${methods[0].parameters[name]}`),
    `γ = ${picture.world.fields.gamma}`,
  ];
  const own = { ...view.value.study, ...figure.design, shown: /** @type {const} */ ("own") };
  return (
    <>
      <main class="study" aria-busy={study.busy}>
        <Results study={study} goal={figure.goal} />
        <div class="side">
          <section class="card story" aria-label="About this figure">
            <small>Sutton and Barto, {figure.source}</small>
            <h2>{figure.question}</h2>
            <p>{figure.lesson}</p>
            <Thumbnail picture={picture} />
            <small>
              <b>{picture.world.fields.name}</b>: {count(seeds ?? 0)} seeds of {count(length ?? 0)} {unit}s,
              with {facts.map((fact) => fact.replaceAll(" ", "\u00a0")).join(", ")}.
            </small>
            <button type="button" class="primary" onClick={() => watchOnBoard(world, figure.design)}>
              <Columns2 size={16} /> Watch it on the board
            </button>
            <button
              type="button"
              onClick={() => openBoards(world, figure.design, { page: "study", study: own })}
            >
              <PencilRuler size={16} /> Change this study
            </button>
          </section>
        </div>
      </main>
      <Controls study={study} name={picture.world.fields.name} />
    </>
  );
}

function OwnStudy() {
  const world = worldText();
  const study = useStudy(world, design.value);
  return (
    <>
      <main class="study" aria-busy={study.busy}>
        <Results study={study} />
        <div class="side">
          <Methods />
          <Protocol study={study} />
          <section class="card setting" aria-label="World">
            <Thumbnail picture={usePicture(world)} />
            <button type="button" onClick={() => watchOnBoard(world, design.value)}>
              <Columns2 size={16} /> Watch it on the board
            </button>
          </section>
        </div>
      </main>
      <Controls study={study}>
        <div class="study-undo">
          <UndoRedo kind="icon" />
        </div>
      </Controls>
    </>
  );
}
