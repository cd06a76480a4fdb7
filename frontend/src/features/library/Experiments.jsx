import { Download, Search, Upload } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { library } from "../../storage/stored.js";
import { Button, FileButton } from "../../ui/controls.jsx";
import { downloadLibrary, duplicate, useDeletionUndo } from "./actions.js";
import { Deleted } from "./Deleted.jsx";
import { ExperimentCard, methodsOf } from "./ExperimentCard.jsx";
import "./library.css";

/** @typedef {import("../../storage/cards.js").Card} Card */

const PAGE = 24;

/** @param {string} text */
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** Whether each word of the search is in a name or a method of the experiment. @param {Card} card @param {string} search */
function matches(card, search) {
  const known = plain([card.name, ...(card.formerNames ?? []), methodsOf(card.algorithms ?? [])].join(" "));
  return plain(search)
    .split(/\s+/)
    .every((word) => known.includes(word));
}

/** @param {{restoreFrom: (file: File) => void}} props */
export function Experiments({ restoreFrom }) {
  const [search, setSearch] = useState("");
  const [most, setMost] = useState(PAGE);
  useEffect(() => {
    library.flush();
    library.sync();
  }, []);
  useDeletionUndo();
  const { current } = library.piles;
  // While the list is open, a card keeps its place, also when it is renamed, and its copy comes just after it.
  const [places] = useState(() => /** @type {Map<string | null, number>} */ (new Map()));
  const [, redraw] = useState("");
  for (const { id, parent, time } of current) if (!places.has(id)) places.set(id, places.get(parent) ?? time);
  const placeOf = (/** @type {Card} */ { id }) => places.get(id) ?? 0;
  const all = current.filter(({ kind }) => kind === "experiment").sort((a, b) => placeOf(b) - placeOf(a));
  /** @param {Card} card */
  async function copy(card) {
    const id = await duplicate(card);
    if (!id) return;
    places.set(id, placeOf(card) - 0.5);
    redraw(id);
  }
  const found = all.filter((card) => matches(card, search));
  return (
    <>
      <div class="library-bar">
        <label class="search">
          <Search size={16} />
          <input
            type="search"
            aria-label="Search"
            placeholder="Search"
            value={search}
            onInput={(event) => setSearch(event.currentTarget.value)}
          />
        </label>
        <Button
          class="quiet"
          title="All your experiments and lessons, as one file"
          disabled={!current.length}
          onClick={downloadLibrary}
        >
          <Download size={16} /> Download all
        </Button>
        <FileButton class="quiet" accept=".json" take={restoreFrom}>
          <Upload size={16} /> Restore from a file
        </FileButton>
      </div>
      {!found.length && (
        <p class="aside empty-library">
          {all.length
            ? "No experiment has that in its name or its method."
            : "Whatever you draw, run or bring in is kept here by itself."}
        </p>
      )}
      <ul class="gallery library" aria-label="Experiments">
        {found.slice(0, most).map((card) => (
          <ExperimentCard key={card.id} card={card} copy={() => copy(card)} />
        ))}
      </ul>
      {found.length > most && (
        <div class="row">
          <button type="button" onClick={() => setMost(most + PAGE)}>
            Show older ones
          </button>
        </div>
      )}
      <Deleted kind="experiment" />
    </>
  );
}
