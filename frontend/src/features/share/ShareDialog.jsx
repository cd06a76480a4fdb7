import { useEffect, useRef, useState } from "preact/hooks";
import { figuresOnPage } from "../../board/figures.js";
import { saveCopy } from "../../experiment/autosave.js";
import { changeWorld } from "../../experiment/history.js";
import { experimentText, forgetLink, link } from "../../experiment/opening.js";
import { pause } from "../../experiment/playback.js";
import { ask, board, described, frame, offline, report, tunings, view } from "../../experiment/store.js";
import { draft, title, world, worldText } from "../../experiment/world.js";
import { download } from "../../lib/download.js";
import { complain } from "../../lib/toasts.js";
import { copyFrom } from "../../ui/clipboard.js";
import { Dialog, TextField } from "../../ui/controls.jsx";
import { Embedding } from "../../ui/Embedding.jsx";
import { sketched } from "../graph/index.js";
import { exportAnimation, exportPng, exportSvg } from "./exporting.js";

const LONG_LINK = 8000; // chats and mail programs cut longer ones

/** @param {string} address */
function aboutLink(address) {
  if (offline.value && (draft.value || sketched.value || tunings().length))
    return "The link and the experiment file lack your latest changes until the connection is back.";
  return address.length > LONG_LINK
    ? "This link is very long, and a chat or mail program may cut it. The experiment file is safer."
    : "It holds the world, the method, every edit and this very step. Nothing is stored on the server.";
}

export function ShareDialog() {
  const field = useRef(/** @type {HTMLInputElement | null} */ (null));
  useEffect(() => {
    if (frame.value?.playing) pause();
  }, []);
  const address = link();
  // While the dialog is open, the address bar holds the link too, as that is where many people look for it.
  useEffect(() => {
    history.replaceState(null, "", address);
    return forgetLink;
  }, [address]);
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
      <div class="row wrap">
        <span class="grow">
          <TextField
            bare
            label="Name"
            placeholder="Name"
            value={world.value.fields.name ?? ""}
            onChange={(name) => changeWorld({ name: name || null })}
          />
        </span>
        <button
          type="button"
          onClick={() => ask({ type: "view", view: view.value }).then(saveCopy, saveCopy)}
        >
          Save
        </button>
        <button
          type="button"
          onClick={() => download(experimentText(), title.value, ".experiment.json", "application/json")}
        >
          Experiment file
        </button>
        <button type="button" onClick={() => download(worldText(), title.value, ".json", "application/json")}>
          World file
        </button>
      </div>
      <h3>Pictures</h3>
      <div class="row wrap">
        <button type="button" onClick={exportPng}>
          PNG
        </button>
        <button type="button" onClick={exportSvg}>
          SVG
        </button>
        <Animation />
      </div>
      {view.value.page !== "board" && (
        <p class="aside">
          {figuresOnPage().length
            ? "PNG and SVG hold this page's boards. The GIF and all below are"
            : "This page has no board, so the pictures and all below are"}{" "}
          of the run on the Board page.
        </p>
      )}
      <h3>Numbers</h3>
      <Numbers />
      <Snippet />
    </Dialog>
  );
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
  if (!job)
    return (
      <button type="button" disabled={!frame.value?.step || view.value.source !== "run"} onClick={record}>
        Animated GIF of the run
      </button>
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
                  ask({ type: "export", what, format }).then(
                    ({ text }) => download(text, title.value, `-${what}.${format}`),
                    report,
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
    ask({ type: "export", what: "python" }).then(({ text }) => setCode(text), report);
  }, [frame.value?.step, world.value]);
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
