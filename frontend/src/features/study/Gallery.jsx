import { Thumbnail, usePicture } from "../../board/Thumbnail.jsx";
import { algorithm } from "../../experiment/catalog.js";
import { methods } from "../../experiment/store.js";
import { worldText } from "../../experiment/world.js";
import { boardMethods, design, redesign, turnTo, worldOf } from "./design.js";

/** @param {{figures: Studies.FigureCard[], valuesOf: (figure: Studies.FigureCard) => (number | null)[] | undefined}} props */
export function Gallery({ figures, valuesOf }) {
  const entrants = design.value.methods.length ? design.value.methods : methods.value;
  const titles = [...new Set(entrants.map((entrant) => algorithm(entrant.algorithm).title))];
  return (
    <main class="study-gallery" aria-busy="false">
      <header>
        <h2>One run can be lucky. Hundreds tell the truth.</h2>
        <p>Pick a figure from Sutton and Barto to see it worked out afresh, or design a study of your own.</p>
      </header>
      <div class="gallery">
        {figures.map((figure) => (
          <StudyCard
            key={figure.name}
            document={worldOf(figure)}
            values={valuesOf(figure)}
            title={figure.question}
            about={figure.source}
            open={() => turnTo({ shown: "figure", figure: figure.name })}
          />
        ))}
        <StudyCard
          own
          document={worldText()}
          title="Design your own study"
          about={titles.join(", ")}
          open={() => redesign(design.value.methods.length ? {} : { methods: boardMethods() })}
        />
      </div>
    </main>
  );
}

/** @param {{document: string, values?: (number | null)[], title: string, about: string, own?: boolean, open: () => void}} props */
function StudyCard({ document, values, title, about, own, open }) {
  const picture = usePicture(document, values);
  return (
    <button type="button" class={`gallery-card ${own ? "own" : ""}`} onClick={open}>
      <Thumbnail picture={picture} />
      <b>{title}</b>
      <small>
        {picture.world.fields.name ?? "Untitled"} · {about}
      </small>
    </button>
  );
}
