// A student's own agent. The server speaks the playground's protocol here, so the board is the playground's.
import { ChevronRight, ChevronsRight } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { GLYPHS } from "../../board/geometry.js";
import * as playback from "../../experiment/playback.js";
import { board, busy, frame, offline, outage, waiting } from "../../experiment/store.js";
import { world } from "../../experiment/world.js";
import { count, number, signed } from "../../lib/format.js";
import { Brand, ThemeButton } from "../../ui/Brand.jsx";
import { Toast } from "../../ui/controls.jsx";
import { Liveness } from "../../ui/Liveness.jsx";
import { Inspector, inspection, PlayButton, Speed } from "../panels/index.js";
import { Stage } from "../playground/index.js";
import { Curves, Standing } from "./cards.jsx";
import { progress } from "./state.js";
import "./watch.css";

export function WatchPage() {
  useEffect(() => {
    document.title = "Your agent · bellmaze";
  }, []);
  const name = frame.value ? (world.value.fields.name ?? "Untitled") : "";
  const facts = inspection();
  return (
    <>
      <header class="top">
        <Brand />
        <p class="watch-title">
          <b>Your agent</b> {name}
        </p>
        <div class="actions">
          <ScriptState />
          <ThemeButton />
        </div>
      </header>
      <main class="playground watch" aria-busy={!frame.value || waiting.value}>
        {frame.value ? (
          <>
            <Stage below={<LastMove />} />
            <div class="side">
              <Standing />
              {facts ? <Inspector facts={facts} /> : <Curves />}
            </div>
          </>
        ) : (
          <Waiting />
        )}
      </main>
      <Controls />
      <div class="messages">
        <Toast />
      </div>
    </>
  );
}

function ScriptState() {
  const { script } = progress.value ?? {};
  const live = !offline.value && frame.value?.playing;
  const words = {
    running: frame.value?.playing ? "Live" : "Paused",
    ended: "Script finished",
    crashed: "Script crashed",
    lost: "Script stopped",
  };
  return (
    <Liveness live={Boolean(live)}>
      {offline.value ? outage.value || "Server out of reach" : script ? words[script] : "Waiting"}
    </Liveness>
  );
}

function Waiting() {
  return (
    <div class="watch-waiting">
      <p>
        <span class="spinner" /> {busy.value?.text ?? "Connecting"}
      </p>
      <pre>{"import bellmaze\nenv = bellmaze.watch(env, q=Q)"}</pre>
      <small>Each run of a script prints an address of its own.</small>
    </div>
  );
}

const ENDS = {
  "going-on": "total reward so far",
  terminal: "episode ended with total reward",
  cut: "episode cut with total reward",
};

function LastMove() {
  const exact = frame.value?.exact;
  const strip = board.value?.walker?.strip;
  const move = strip?.moments.at(-1);
  if (exact)
    return <p class="hint">These are the exact values. The start is worth {number(exact.start_value)}.</p>;
  if (!strip || !move) return <p class="hint">Pick a state to compare it with the exact answer.</p>;
  return (
    <p class="hint">
      <span>
        <b>{move.state}</b> {world.value.kind === "maze" && GLYPHS[move.action]} {move.action} to{" "}
        <b>{strip.reached}</b> paid <em>{signed(move.reward)}</em> · {ENDS[strip.end]}{" "}
        <b>{number(strip.total)}</b>
      </span>
    </p>
  );
}

function Controls() {
  const { step = 0, over = true } = frame.value ?? {};
  const stopped = over || offline.value;
  return (
    <footer class="transport watch-controls">
      <div class="buttons">
        <PlayButton disabled={stopped} />
        <button type="button" title="One step of your script" disabled={stopped} onClick={playback.step}>
          <span>Step</span>
          <ChevronRight size={17} />
        </button>
        <button
          type="button"
          title="To the end of the episode"
          disabled={stopped || !board.value?.walker}
          onClick={playback.round}
        >
          <span>Episode</span>
          <ChevronsRight size={17} />
        </button>
      </div>
      <p class="counter">
        step <b>{count(step)}</b> · episodes <b>{count(board.value?.rounds ?? 0)}</b>
      </p>
      {!stopped && <Speed />}
    </footer>
  );
}
