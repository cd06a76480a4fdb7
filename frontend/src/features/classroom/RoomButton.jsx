import { QrCode, Users } from "lucide-preact";
import { useRef } from "preact/hooks";
import { count } from "../../lib/format.js";
import { complain } from "../../lib/toasts.js";
import { dialog, openDialog } from "../../ui/dialogs.js";
import { openRoom, ticket, tooLarge } from "./hosting.js";
import { RoomDialog } from "./RoomDialog.jsx";
import { parting, spaced, status } from "./room.js";
import "./room.css";

/** Opens a room, and once there is one, shows the way in again. */
export function RoomButton() {
  const opening = useRef(/** @type {Promise<void> | null} */ (null));
  const code = ticket.value?.code;
  async function open() {
    if (!code) opening.current ??= openRoom().catch(complain);
    await opening.current;
    opening.current = null;
    if (ticket.value) openDialog("room");
  }
  return (
    <>
      {code && <Chip code={code} />}
      <button
        type="button"
        title={code ? "Show the QR code" : "Let the class follow and answer"}
        onClick={open}
      >
        <QrCode size="1.15em" />
        <span class={code ? "unseen" : "word"}>Open room</span>
      </button>
      {code && dialog.value === "room" && <RoomDialog code={code} />}
    </>
  );
}

/** @param {{code: string}} props */
function Chip({ code }) {
  const lost = parting.value === "full" ? "The server has no room left" : parting.value && "Reconnecting";
  const trouble = lost || (tooLarge.value && "Too large to share");
  return (
    <span class="room-chip">
      <span>
        Room <b>{spaced(code)}</b>
      </span>
      {trouble ? (
        <span class="trouble" role="status">
          {trouble}
        </span>
      ) : (
        <span class="heads">
          <Users size="1em" /> {count(status.value?.followers ?? 0)} <span class="unseen">following</span>
        </span>
      )}
    </span>
  );
}
