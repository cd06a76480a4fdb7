import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { figuresOnPage } from "../../board/figures.js";
import { experimentText, link } from "../../experiment/documents.js";
import { pause } from "../../experiment/playback.js";
import {
  board,
  described,
  exported,
  frame,
  offline,
  ownRun,
  settled,
  snapshot,
  unsent,
  view,
} from "../../experiment/store.js";
import { namedWorldText, title, world } from "../../experiment/world.js";
import { download } from "../../lib/download.js";
import { fingerprint } from "../../lib/hash.js";
import { complain, tell } from "../../lib/toasts.js";
import { library } from "../../storage/stored.js";
import { copyFrom } from "../../ui/clipboard.js";
import { Dialog } from "../../ui/controls.jsx";
import { Embedding } from "../../ui/Embedding.jsx";
import { NameField } from "../../ui/NameField.jsx";
import { ChartFormats } from "../../ui/Plot.jsx";
import { chartsOnPage } from "../../ui/plot/saving.js";
import { showInAddress } from "./address.js";
import { exportAnimation, exportPng, exportSvg } from "./exporting.js";

const EXACT = {
  run: "",
  exact: " of the optimal policy, as on the board",
  painted: " of the painted policy, as on the board",
};
const LONG_LINK = 8000; // chats and mail programs cut longer ones

/** @param {string} address */
function aboutLink(address) {
  if (offline.value && unsent.value)
    return "The link and the experiment file lack your latest changes until the connection is back.";
  return address.length > LONG_LINK
    ? "This link is very long, and a chat or mail program may cut it. The experiment file is safer."
    : "It holds the world, the method, every edit and this very step.";
}

async function save() {
  ownRun.dispatch({ type: "adopt" });
  ownRun.ask({ type: "save" });
  if (await library.flush()) tell("Saved. It is under Open, in My experiments.");
  else tell("This browser could not keep it. Download the experiment file.", true);
}

export function ShareDialog() {
  const field = useRef(/** @type {HTMLInputElement | null} */ (null));
  useEffect(() => {
    if (frame.value?.playing) pause();
  }, []);
  const [fault, setFault] = useState(/** @type {string | null} */ (null));
  const text = useMemo(experimentText, [snapshot.value, view.value]);
  const address = useMemo(() => link(text), [text]);
  useLayoutEffect(() => {
    // Opened in this browser, the link then leads back to this experiment, and not to a second one.
    ownRun.dispatch({ type: "shared", source: fingerprint(text) });
    return showInAddress(address);
  }, [address]);
  /** Does something that the name goes into, once the run has all changes. @param {() => unknown} act */
  const named = (act) => () => (fault ? tell(`${fault} Shorten it first.`, true) : settled().then(act));
  return (
    <Dialog title="Share and export">
      <h3>Link</h3>
      <div class="row">
        <input
          ref={field}
          class="grow"
          type="text"
          readOnly
          aria-label="Link"
          value={address}
          onFocus={(event) => event.currentTarget.select()}
        />
        <button type="button" class="primary" onClick={() => copyFrom(field.current, "Link")}>
          Copy link
        </button>
      </div>
      <p class="aside">{aboutLink(address)}</p>
      <Embedding link={address} />
      <h3>Keep</h3>
      <div class="row wrap keep">
        <span class="grow">
          <NameField onFault={setFault} />
        </span>
        <button
          type="button"
          title="Keep this moment as a version that you can go back to"
          onClick={named(save)}
        >
          Save
        </button>
        <button
          type="button"
          onClick={named(() =>
            download(experimentText(), title.value, ".experiment.json", "application/json"),
          )}
        >
          Experiment file
        </button>
        <button
          type="button"
          onClick={named(() => download(namedWorldText(), title.value, ".json", "application/json"))}
        >
          World file
        </button>
      </div>
      <Pictures />
      <h3>Numbers{EXACT[view.value.source]}</h3>
      <Numbers />
      <Snippet />
    </Dialog>
  );
}

/** Pictures of what this page shows, and of nothing else. */
function Pictures() {
  const { page } = view.value;
  const boards = page === "board" || figuresOnPage().length > 0;
  const charts = [...chartsOnPage];
  return (
    <>
      <h3>Pictures</h3>
      {boards && (
        <div class="row wrap">
          <button type="button" onClick={exportPng}>
            PNG
          </button>
          <button type="button" onClick={exportSvg}>
            SVG
          </button>
          <Animation />
        </div>
      )}
      {charts.map((chart) => (
        <div key={chart.current.label} class="row wrap">
          <ChartFormats chart={chart} />
          <span class="aside">{chart.current.label}</span>
        </div>
      ))}
      {page !== "board" && (
        <p class="aside">
          {!boards && !charts.length && "This page shows no board or chart yet. "}
          {boards ? "PNG and SVG hold this page's boards. The GIF and all below are" : "All below is"} of the
          run on the Board page.
        </p>
      )}
    </>
  );
}

/** Why there is nothing to animate, if that is so. */
function againstAnimation() {
  if (view.value.source !== "run") return "The board shows exact values, and not a run.";
  return frame.value?.step ? "" : "Take a step or press Play first.";
}

function Animation() {
  const [job, setJob] = useState(/** @type {AbortController | null} */ (null));
  const [share, setShare] = useState(0);
  useEffect(() => () => job?.abort(), [job]);
  async function record() {
    const mine = new AbortController();
    setJob(mine);
    setShare(0);
    await exportAnimation(setShare, mine.signal).catch((error) => mine.signal.aborted || complain(error));
    setJob(null);
  }
  const reason = againstAnimation();
  if (!job)
    return (
      <>
        <button type="button" disabled={Boolean(reason)} onClick={record}>
          Animated GIF of the run
        </button>
        {reason && <span class="aside">{reason}</span>}
      </>
    );
  return (
    <>
      <progress class="grow" aria-label="Recording" value={share} />
      <button type="button" onClick={() => job.abort()}>
        Cancel
      </button>
    </>
  );
}

/** @type {["values" | "q" | "policy" | "episodes", string][]} */
const TABLES = [
  ["values", "Values"],
  ["q", "Q"],
  ["policy", "Policy"],
  ["episodes", "Episodes"],
];

function Numbers() {
  const tables = TABLES.filter(
    ([what]) =>
      (what !== "episodes" || described.value.unit === "episode") &&
      (what !== "q" || frame.value?.exact || board.value?.has_q),
  );
  return (
    <div class="tables">
      {tables.map(([what, label]) => (
        <div key={what} class="row">
          <span class="grow">{label}</span>
          {
            /** @type {const} */ (["csv", "json"]).map((format) => (
              <button
                key={format}
                type="button"
                aria-label={`${label} as ${format.toUpperCase()}`}
                onClick={() =>
                  exported(what, format).then(
                    (text) => text && download(text, title.value, `-${what}.${format}`),
                  )
                }
              >
                {format.toUpperCase()}
              </button>
            ))
          }
        </div>
      ))}
    </div>
  );
}

function Snippet() {
  const [code, setCode] = useState("");
  const field = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  useEffect(() => {
    exported("python").then((text) => text && setCode(text));
  }, [frame.value?.step, frame.value?.update, world.value, offline.value]);
  return (
    <>
      <div class="row">
        <h3 class="grow">The same in Python</h3>
        <button type="button" onClick={() => copyFrom(field.current, "Code")}>
          Copy code
        </button>
      </div>
      <textarea ref={field} class="source short" readOnly aria-label="Python code" value={code} />
    </>
  );
}
