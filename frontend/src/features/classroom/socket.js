import { decodeMulti } from "@msgpack/msgpack";
import { Socket } from "../../transport/socket.js";

const PATIENCE = 7000; // ms of silence, from a server that speaks every two seconds
/** The server's reasons for closing. @type {Record<number, Parting>} */
const PARTINGS = { 4403: "forbidden", 4404: "unknown", 4409: "replaced", 4410: "ended", 4429: "full" };

/** @typedef {"forbidden" | "unknown" | "replaced" | "ended" | "full" | "offline"} Parting */

/**
 * @param {string} path
 * @param {{opened: () => void, news: (news: Partial<Rooms.News>) => void, parted: (why: Parting) => void}} handlers
 */
export function roomSocket(path, { opened, news, parted }) {
  return new Socket(`rooms/${path}`, {
    opened,
    message: (data) => news(Object.assign({}, ...decodeMulti(data))),
    closed({ code }) {
      parted(PARTINGS[code] ?? "offline");
      return PARTINGS[code] === "ended" ? 20_000 : undefined;
    },
    expecting: () => true,
    patience: PATIENCE,
  });
}
