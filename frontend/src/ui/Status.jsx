import { signal } from "@preact/signals";
import { pause } from "../experiment/playback.js";
import { busy, leaving, look, move, offline, outage, view } from "../experiment/store.js";
import { chore } from "../lib/toasts.js";
import { library } from "../storage/stored.js";

function whyOffline() {
  if (outage.value) return outage.value;
  return leaving.value
    ? "The connection is lost. What you chose will open once it is back"
    : "The connection is lost. Your work is safe here, and the page keeps trying";
}

/** Back to the run's own numbers, which need nothing solved. */
function lookPlainly() {
  const page = view.value.page === "study" ? "study" : "board";
  look({ page, source: "run", heat: "values", mistakes: false, selected: null });
}

const STOPS = { replay: pause, command: pause, export: () => move({ type: "cancel" }), view: lookPlainly };

/** Why the page is waiting, or what is at risk. */
export function Status() {
  const work = busy.value;
  return (
    <div class="status" role="status">
      {offline.value && <Wait text={whyOffline()} />}
      {work && (
        <Wait
          text={work.text}
          share={work.share}
          stop={work.reason ? STOPS[work.reason] : undefined}
          word={work.reason === "replay" ? "Stop here" : undefined}
        />
      )}
      {chore.value && <Wait {...chore.value} />}
      {library.unsafe.value && !warned.value && <StorageFull />}
    </div>
  );
}

const warned = signal(false);
library.unsafe.subscribe(() => {
  warned.value = false;
});

function StorageFull() {
  const dismiss = () => {
    warned.value = true;
  };
  return (
    <p>
      This browser's storage is full or switched off, so your latest work is not kept. Download it from Share,
      or delete old experiments under Open.
      <button type="button" onClick={dismiss}>
        OK
      </button>
    </p>
  );
}

/** @param {{text: string, share?: number | null, stop?: () => void, word?: string}} props */
function Wait({ text, share, stop, word = "Cancel" }) {
  return (
    <p>
      <span class="spinner" /> {text}
      {share != null && <progress value={share} aria-label={text} />}
      {stop && (
        <button type="button" onClick={stop}>
          {word}
        </button>
      )}
    </p>
  );
}
