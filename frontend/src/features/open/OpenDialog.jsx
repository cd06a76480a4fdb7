import { Dices } from "lucide-preact";
import { Fragment } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Thumbnail, usePicture } from "../../board/Thumbnail.jsx";
import { catalog } from "../../experiment/catalog.js";
import { complain } from "../../lib/toasts.js";
import { call } from "../../transport/http.js";
import { Dialog, IconButton, Select, Tabs } from "../../ui/controls.jsx";
import { closeDialog, dialog, openDialog } from "../../ui/dialogs.js";
import { NumberField } from "../../ui/NumberField.jsx";
import { newGraph } from "../graph/index.js";
import { Experiments } from "../library/index.js";
import { bringIn, doubt, showPreset, showWorld } from "./importing.js";

/** The dialog's name is its open tab. */
export function OpenDialog() {
  const tab = dialog.value ?? "";
  return (
    <Dialog title="Open" wide>
      <Tabs
        label="From"
        tabs={[
          ["presets", "Presets"],
          ["new", "New maze"],
          ["file", "File"],
          ["mine", "My experiments"],
        ]}
        current={tab}
        choose={openDialog}
      />
      {tab === "presets" && <Presets />}
      {tab === "new" && <Generator />}
      {tab === "file" && <FromFile />}
      {tab === "mine" && <Experiments restoreFrom={bringIn} />}
    </Dialog>
  );
}

function Presets() {
  const [values, setValues] = useState(/** @type {Record<string, (number | null)[]>} */ ({}));
  useEffect(() => void call("previews").then(setValues, () => {}), []);
  return [...new Set(catalog.presets.map(({ group }) => group))].map((title, i) => (
    <Fragment key={title}>
      {i > 0 && <h3>{title}</h3>}
      <div class="gallery">
        {catalog.presets
          .filter(({ group }) => group === title)
          .map((preset) => (
            <Card
              key={preset.name}
              document={preset.world}
              about={preset.about}
              source={preset.source}
              values={values[preset.name]}
              open={() => showPreset(preset)}
            />
          ))}
      </div>
    </Fragment>
  ));
}

/** @param {{document: string, title?: string, about: string, source?: string, values?: (number | null)[], open: () => void}} props */
function Card({ document, title, about, source, values, open }) {
  const picture = usePicture(document, values);
  return (
    <button type="button" class="gallery-card" title={source} onClick={open}>
      <Thumbnail picture={picture} />
      <b>{title ?? picture.world.fields.name}</b>
      <small>{about}</small>
    </button>
  );
}

export function DoubtDialog() {
  return (
    <Dialog title="Which maze is it?">
      <p>{doubt.value?.question}</p>
      <div class="gallery pair">
        {doubt.value?.readings.map(({ label, world }) => (
          <Card key={label} document={world} title={label} about="" open={() => showWorld(world)} />
        ))}
      </div>
    </Dialog>
  );
}

const KINDS = {
  empty: "Empty room",
  perfect: "Perfect maze",
  braided: "Braided maze",
  rooms: "Rooms",
  obstacles: "Random obstacles",
};

function Generator() {
  const [wish, setWish] = useState({ kind: "braided", height: 9, width: 13, seed: 0, density: 0.2 });
  const [made, setMade] = useState(/** @type {{world: string, wish: unknown} | null} */ (null));
  /** @param {Partial<typeof wish>} changes */
  const set = (changes) => setWish({ ...wish, ...changes });
  const fetchWorld = () =>
    call("generate", wish.kind === "empty" ? { ...wish, kind: "obstacles", density: 0 } : wish).then(
      ({ world }) =>
        wish.kind === "empty" ? JSON.stringify({ ...JSON.parse(world), name: "My maze" }) : world,
    );
  useEffect(() => {
    let wanted = true;
    fetchWorld().then((world) => wanted && setMade({ world, wish }), complain);
    return () => {
      wanted = false;
    };
  }, [wish]);
  const side = { min: 2, max: catalog.max_side, step: 1 };
  return (
    <div class="generator">
      <div class="form">
        <div class="span-4">
          <Select
            label="Kind"
            value={wish.kind}
            options={Object.entries(KINDS)}
            onChange={(kind) => set({ kind })}
          />
        </div>
        <div class="span-2">
          <NumberField label="Rows" value={wish.height} {...side} onChange={(height) => set({ height })} />
        </div>
        <div class="span-2">
          <NumberField label="Columns" value={wish.width} {...side} onChange={(width) => set({ width })} />
        </div>
        {wish.kind !== "empty" && (
          <div class="span-4 row">
            <NumberField label="Seed" value={wish.seed} min={0} step={1} onChange={(seed) => set({ seed })} />
            <IconButton
              icon={Dices}
              label="Another seed"
              onClick={() => set({ seed: Math.floor(Math.random() * 10000) })}
            />
          </div>
        )}
        {wish.kind === "obstacles" && (
          <div class="span-2">
            <NumberField
              label="Share of walls"
              value={wish.density}
              min={0}
              max={1}
              onChange={(density) => set({ density })}
            />
          </div>
        )}
        <button
          type="button"
          class="primary span-4"
          onClick={() =>
            made?.wish === wish ? showWorld(made.world) : fetchWorld().then(showWorld, complain)
          }
        >
          Use this maze
        </button>
        <button type="button" class="span-4" onClick={() => [newGraph(), closeDialog()]}>
          Or start a graph of states
        </button>
      </div>
      {made && <Preview document={made.world} />}
    </div>
  );
}

/** @param {{document: string}} props */
const Preview = ({ document }) => <Thumbnail picture={usePicture(document)} />;

function FromFile() {
  const [text, setText] = useState("");
  return (
    <>
      <label class="drop">
        <input
          type="file"
          class="unseen"
          onChange={({ currentTarget: input }) => {
            if (input.files?.[0]) bringIn(input.files[0]);
            input.value = "";
          }}
        />
        <b>Choose a file, or drop it anywhere on the page</b>
        <small>
          A picture of a maze, a spreadsheet, a .npy array, a maze in any of the usual text formats, a .pomdp
          file or an experiment
        </small>
      </label>
      <textarea
        class="source short"
        aria-label="A maze as text"
        placeholder={"Or paste a maze, a picture or a Gymnasium id:\n\nS..#\n.#.#\n...G"}
        spellcheck={false}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <div class="row end">
        <button type="button" class="primary" disabled={!text.trim()} onClick={() => bringIn(text)}>
          Read the text
        </button>
      </div>
    </>
  );
}
