import { ArrowLeft, Code, Copy, Download, RotateCw, Square } from "lucide-preact";
import { useRef } from "preact/hooks";
import { title } from "../../experiment/world.js";
import { download } from "../../lib/download.js";
import { count } from "../../lib/format.js";
import { copyFrom } from "../../ui/clipboard.js";
import { Dialog, Spoken } from "../../ui/controls.jsx";
import { dialog, openDialog } from "../../ui/dialogs.js";
import { turnTo } from "./design.js";

/** The bar below a study, where the playground has its transport. @param {{study: import("./running.js").Running, name?: string, children?: import("preact").ComponentChildren}} props */
export function Controls({ study, name, children }) {
  const progress = study.stale ? undefined : study.progress;
  const report = progress?.report;
  const done = Math.min(...(report?.curves.map(({ seeds }) => seeds) ?? [0]));
  const csv = study.busy ? null : progress?.csv;
  const ending = report?.complete ? "finished" : study.trouble ? "interrupted" : "cancelled";
  const python = report && study.accepted?.python;
  return (
    <footer class="transport study-controls">
      <button type="button" onClick={() => turnTo({ shown: "gallery" })}>
        <ArrowLeft size={16} /> All studies
      </button>
      <div class="row grow">
        {children}
        <progress aria-label="Progress" value={progress?.share ?? 0} />
        <span class="counter">
          {progress?.compiling && study.busy
            ? "Compiling, the first time only"
            : report && (
                <>
                  <b>{count(done)}</b> of {count(report.seeds)} seed{report.seeds > 1 && "s"}
                  {!study.busy && !report.complete && `, ${ending}`}
                </>
              )}
        </span>
        <Spoken>{report && !study.busy && `The study is ${ending}.`}</Spoken>
      </div>
      <div class="buttons">
        {(study.busy || !report?.complete) && (
          <button type="button" class="primary" onClick={study.busy ? study.cancel : study.again}>
            {study.busy ? <Square size={14} /> : <RotateCw size={16} />} {study.busy ? "Cancel" : "Run again"}
          </button>
        )}
        <button
          type="button"
          disabled={!csv}
          onClick={() => csv && download(csv, name ?? title.value, "-study.csv", "text/csv")}
        >
          <Download size={16} /> CSV
        </button>
        <button type="button" disabled={!python} onClick={() => openDialog("study-python")}>
          <Code size={16} /> Python
        </button>
      </div>
      {dialog.value === "study-python" && <PythonDialog python={study.accepted?.python ?? ""} />}
    </footer>
  );
}

/** @param {{python: string}} props */
function PythonDialog({ python }) {
  const field = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  return (
    <Dialog title="This study in Python">
      <textarea ref={field} class="source" aria-label="Python program" readOnly value={python} />
      <div class="row end">
        <button type="button" class="primary" onClick={() => copyFrom(field.current, "Program")}>
          <Copy size={16} /> Copy
        </button>
      </div>
    </Dialog>
  );
}
