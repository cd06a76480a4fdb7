// A socket to a room. It comes back by itself, also when the network dies without a word.
import { decodeMulti } from "@msgpack/msgpack";
import { socketAddress } from "../../transport/http.js";

const PATIENCE = 7000; // ms of silence, from a server that speaks every two seconds
/** The server's reasons for closing. @type {Record<number, Parting>} */
const PARTINGS = { 4403: "forbidden", 4404: "unknown", 4409: "replaced", 4410: "ended", 4429: "full" };

/** @typedef {"forbidden" | "unknown" | "replaced" | "ended" | "full" | "offline"} Parting */

export class RoomWire {
  /** @type {WebSocket | null} */
  #socket = null;
  #timer = 0;
  #failures = 0;
  #stopped = new AbortController();
  #path;
  #handlers;

  /**
   * @param {string} path
   * @param {{opened: () => void, news: (news: Partial<Rooms.News>) => void, parted: (why: Parting) => void}} handlers
   */
  constructor(path, handlers) {
    this.#path = path;
    this.#handlers = handlers;
    addEventListener("online", () => this.#connect(), { signal: this.#stopped.signal });
    this.#connect();
  }

  /** Whether a message would leave now, and not join a queue. */
  get free() {
    return this.#socket?.readyState === WebSocket.OPEN && this.#socket.bufferedAmount === 0;
  }

  /** Without a connection it is lost, and `opened` is the time to make up for that. @param {Parameters<WebSocket["send"]>[0]} message */
  send(message) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(message);
  }

  stop() {
    this.#stopped.abort();
    this.#drop();
  }

  #connect() {
    this.#drop();
    const socket = new WebSocket(socketAddress(`rooms/${this.#path}`));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => this.#handlers.opened();
    socket.onclose = ({ code }) => this.#part(PARTINGS[code] ?? "offline");
    socket.onmessage = ({ data }) => {
      this.#failures = 0;
      this.#expectNews();
      this.#handlers.news(Object.assign({}, ...decodeMulti(data)));
    };
    this.#socket = socket;
    this.#expectNews();
  }

  /** A hidden page asks for no news. A large frame on a slow network gets more time with each try. */
  #expectNews() {
    clearTimeout(this.#timer);
    const overdue = () => (document.hidden ? this.#expectNews() : this.#part("offline"));
    this.#timer = setTimeout(overdue, PATIENCE * Math.min(1 + this.#failures / 2, 4));
  }

  /** @param {Parting} why */
  #part(why) {
    this.#drop();
    // Chance spreads out a whole class that lost its server in the same instant.
    const delay = Math.min(300 * 2 ** this.#failures++, why === "ended" ? 20_000 : 2500);
    this.#timer = setTimeout(() => this.#connect(), delay * (0.5 + Math.random()));
    this.#handlers.parted(why);
  }

  #drop() {
    clearTimeout(this.#timer);
    if (this.#socket) Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#socket = null;
  }
}
