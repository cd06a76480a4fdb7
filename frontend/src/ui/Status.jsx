import { signal } from "@preact/signals";
import { pause } from "../experiment/playback.js";
import { busy, look, offline, send, superseded, turnedAway, view } from "../experiment/store.js";
import { chore, storageFull } from "../lib/toasts.js";

function whyOffline() {
  if (turnedAway.value) return `${turnedAway.value}. The page keeps trying`;
  return superseded.value
    ? "The connection is lost. What you chose will open once it is back"
    : "The connection is lost. Your work is safe here, and the page keeps trying";
}

/** Back to the run's own numbers, which need nothing solved. */
function lookPlainly() {
  const page = view.value.page === "study" ? "study" : "board";
  look({ page, source: "run", heat: "values", mistakes: false, selected: null });
  pause(); // it carries the view past any earlier one that is still unanswered
}

const STOPS = { replay: pause, command: pause, export: () => send({ type: "cancel" }), view: lookPlainly };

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
      {storageFull.value && !warned.value && <StorageFull />}
    </div>
  );
}

const warned = signal(false);
storageFull.subscribe(() => {
  warned.value = false;
});

function StorageFull() {
  const dismiss = () => {
    warned.value = true;
  };
  return (
    <p>
      This browser's storage is full, so your work lasts only as long as this tab. Download it from Share, or
      delete old experiments under Open.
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
