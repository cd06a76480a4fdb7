// A student's page: the way into a room, and the frame round what the presenter shows.
import { computed } from "@preact/signals";
import { GitBranch } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { Spotlight } from "../../board/Spotlight.jsx";
import { spotlight } from "../../board/shown.js";
import { board, described, frame, scene, view } from "../../experiment/store.js";
import { count } from "../../lib/format.js";
import { Brand, ThemeButton } from "../../ui/Brand.jsx";
import { Liveness } from "../../ui/Liveness.jsx";
import { card } from "../lessons/index.js";
import { branchOff, canBranch, leftRoom, panel, withheld } from "./following.js";
import { CodeForm, Lobby } from "./Lobby.jsx";
import { Mirror } from "./Mirror.jsx";
import { isAsking, isCode, parting, spaced, status } from "./room.js";
import "./following.css";

const page = computed(() => view.value.page);
const arrived = computed(() => Boolean(frame.value && scene.value) || withheld.value);

/** @param {{code: string, pages: import("./Mirror.jsx").Pages}} props The code is whatever the address holds: it may be empty, or no code at all. */
export function FollowPage({ code, pages }) {
  const valid = isCode(code);
  useEffect(() => {
    document.title = `${valid ? `Room ${spaced(code)}` : "Join a room"} · bellmaze`;
  }, []);
  return (
    <>
      <header class="top following">
        <Brand />
        {valid && <p>Room {spaced(code)}</p>}
        <div class="actions">
          {arrived.value && <Connection />}
          <ThemeButton />
        </div>
      </header>
      {arrived.value ? <Mirror pages={pages} /> : <Outside code={code} valid={valid} />}
      {spotlight.value !== null && <Spotlight slot={spotlight.value} />}
      {arrived.value && <Footer code={code} />}
    </>
  );
}

function Connection() {
  const why = parting.value;
  const live = !why && status.value?.presenter !== false;
  const lost = why === "ended" ? "Closed" : why === "unknown" || !why ? "Presenter away" : "Reconnecting";
  return <Liveness live={live}>{live ? "Live" : lost}</Liveness>;
}

/** @type {Partial<Record<import("./socket.js").Parting, [string, string]>>} */
const REFUSALS = {
  unknown: ["No room has this code", "Check it against the screen. If the room opens, this page will join."],
  ended: ["This room has closed", "Enter the code of another."],
  full: ["This room is full", "This page keeps trying, and joins when somebody leaves."],
};

/** @param {{code: string, valid: boolean}} props */
function Outside({ code, valid }) {
  const words = valid
    ? parting.value && REFUSALS[parting.value]
    : ["Join a room", "Enter the code on the presenter's screen."];
  return (
    <main class="elsewhere" aria-busy={!words}>
      <Lobby title={words?.[0] ?? "Joining"}>
        <p>{words?.[1] ?? <span class="spinner" />}</p>
        {words && <CodeForm code={code} />}
      </Lobby>
    </main>
  );
}

/** @param {{code: string}} props */
function Footer({ code }) {
  const { unit } = described.value;
  const free = canBranch.value;
  return (
    <footer class="transport following">
      <p class="counter">
        {isAsking(card.value) && "Predict first, then try it."}
        {page.value === "board" && free && !panel.value && (
          <>
            step <b>{count(frame.value?.step ?? 0)}</b> · {unit}s <b>{count(board.value?.rounds ?? 0)}</b>
          </>
        )}
      </p>
      {leftRoom.value === code && (
        <button type="button" title="Back to what you were trying" onClick={() => location.assign("#")}>
          My copy
        </button>
      )}
      <button
        type="button"
        class="primary"
        title="Take this moment into a playground of your own"
        disabled={!free}
        onClick={branchOff}
      >
        <GitBranch size={16} /> Try it yourself
      </button>
    </footer>
  );
}
