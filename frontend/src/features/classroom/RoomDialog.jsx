import { Users } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { count } from "../../lib/format.js";
import { call } from "../../transport/http.js";
import { Dialog, Select } from "../../ui/controls.jsx";
import { closeDialog } from "../../ui/dialogs.js";
import { endRoom } from "./hosting.js";
import { parting, spaced, status } from "./room.js";

const FULL = "This server holds as many rooms as it can. Yours opens as soon as another closes.";

/** How to get in. It is made for the projector, so it holds nothing that the class may not see. @param {{code: string}} props */
export function RoomDialog({ code }) {
  const [reach, setReach] = useState(/** @type {Rooms.Reach | null} */ (null));
  const [trouble, setTrouble] = useState("");
  const [base, setBase] = useState("");
  useEffect(() => {
    const page = new URL(".", location.href).href;
    call(`rooms/${code}/reach`, { page }).then(setReach, (error) => setTrouble(error.message));
  }, [code, parting.value]);

  const full = parting.value === "full";
  const door = full ? undefined : (reach?.doors.find((each) => each.base === base) ?? reach?.doors[0]);
  const heads = status.value?.followers ?? 0;
  return (
    <Dialog title="Follow on your phone">
      {reach && door ? (
        <Invitation code={code} reach={reach} door={door} />
      ) : (
        <p>{full ? FULL : trouble || "Opening the room"}</p>
      )}
      <div class="room-actions">
        <span class="heads" role="status">
          <Users size="1.1em" /> {count(heads)} following
        </span>
        {reach && door && reach.doors.length > 1 && (
          <Select
            bare
            label="Network"
            value={door.base}
            options={reach.doors.map((each) => each.base)}
            onChange={setBase}
          />
        )}
        {door && (
          <a href={door.link} target="_blank" rel="noopener">
            Join
          </a>
        )}
        <button type="button" onClick={() => [closeDialog(), endRoom()]}>
          End the room
        </button>
      </div>
    </Dialog>
  );
}

/** @param {{code: string, reach: Rooms.Reach, door: Rooms.Door}} props */
function Invitation({ code, reach, door }) {
  if (!door.qr)
    return (
      <div class="invitation shut">
        <div>
          <h3>Phones cannot reach this room yet</h3>
          <Remedy reach={reach} />
          <p>Until then, other windows on this computer can join. The code is</p>
          <p class="code">{spaced(code)}</p>
        </div>
      </div>
    );
  const address = `${door.base.replace("https://", "").replace("http://", "")}join`;
  return (
    <div class="invitation">
      <img src={door.qr} alt="QR code of the room's address" />
      <div>
        <p>Scan the picture, or go to</p>
        <p class="address" style={{ "--letters": address.length }}>
          {address}
        </p>
        <p>and enter the code</p>
        <p class="code">{spaced(code)}</p>
      </div>
    </div>
  );
}

/** @param {{reach: Rooms.Reach}} props */
function Remedy({ reach: { obstacle, port } }) {
  if (obstacle === "no-network")
    return (
      <p>This computer is on no network. Join the class's Wi-Fi, or start a hotspot, and look here again.</p>
    );
  if (obstacle === "forwarded")
    return (
      <>
        <p>
          The server is in a container or on another machine, and does not know the address that leads to it.
          Open this page by your computer's network address in place of localhost, or start the server with
          that address in
        </p>
        <pre>BELLMAZE_PUBLIC_URL</pre>
      </>
    );
  return (
    <>
      <p>The server listens only to this computer. Stop it, and start it again with</p>
      <pre>bellmaze serve --host 0.0.0.0{port !== 8000 && ` --port ${port}`}</pre>
      <p>Leave this page open, and the room and the run carry on.</p>
    </>
  );
}
