import { X } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { projecting } from "../../lib/theme.js";
import { IconButton } from "../../ui/controls.jsx";
import { leftRoom, listenAside, setLeftRoom } from "./following.js";
import { ticket } from "./hosting.js";
import { RoomButton } from "./RoomButton.jsx";
import { isAsking, parting } from "./room.js";

/** A line above the playground, while this tab has to do with a room. */
export function RoomStrip() {
  if (projecting.value) return null;
  if (!ticket.value) return leftRoom.value ? <Alone code={leftRoom.value} /> : null;
  return (
    <aside class="room-strip" aria-label="Room">
      <p>The class sees your board.</p>
      <RoomButton />
    </aside>
  );
}

/** @param {{code: string}} props */
function Alone({ code }) {
  const [asking, setAsking] = useState(false);
  useEffect(() => {
    const socket = listenAside(code, (card) => setAsking(isAsking(card)));
    return () => socket.stop();
  }, [code]);
  const ended = parting.value === "ended";
  return (
    <aside class="room-strip" aria-label="Room">
      <p role="status">
        {ended ? (
          "The room has closed. This copy is yours."
        ) : asking ? (
          <b>A question is waiting.</b>
        ) : (
          "This is your own copy."
        )}
      </p>
      {!ended && (
        <button type="button" class="primary" onClick={() => location.assign(`#room=${code}`)}>
          Rejoin
        </button>
      )}
      <IconButton icon={X} label="Leave the room" onClick={() => setLeftRoom("")} />
    </aside>
  );
}
