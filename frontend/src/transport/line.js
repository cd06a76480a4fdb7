import { decode } from "@msgpack/msgpack";
import { closeIfCutOff, socketAddress } from "./http.js";

const TRY_LATER = 1013;

/** The connection went before the server answered. */
export class Dropped extends Error {}

/** One socket to one run on the server. Each command's promise settles with the frame that shows its effect. */
export class Line {
  #socket;
  #lastId = 0;
  #playing = false;
  /** @type {Map<number, {resolve: (reply: any) => void, reject: (error: Error) => void}>} */
  #awaited = new Map();
  /** @type {string[]} */
  #unsent = [];

  /** @param {{reply?: (reply: Wire.Reply) => void, closed?: (refusal: string) => void}} [handlers] */
  constructor(handlers = {}, path = "socket") {
    this.#socket = new WebSocket(socketAddress(path));
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onopen = () => {
      for (const text of this.#unsent.splice(0)) this.#socket.send(text);
    };
    this.#socket.onmessage = (event) => {
      const reply = /** @type {Wire.Reply} */ (decode(event.data));
      if (reply.type === "frame") this.#playing = reply.playing;
      handlers.reply?.(reply);
      this.#settle(reply);
    };
    this.#socket.onclose = ({ code, reason }) => {
      for (const { reject } of this.#awaited.values()) reject(new Dropped("The connection was lost."));
      this.#awaited.clear();
      handlers.closed?.(code === TRY_LATER ? reason : "");
    };
    closeIfCutOff(this.#socket, () => this.#playing || this.#awaited.size > 0);
  }

  get lastId() {
    return this.#lastId;
  }

  /**
   * @param {Ask.Command} command
   * @returns {Promise<any>} a frame, or for an export, a file
   */
  ask(command) {
    if (this.#socket.readyState > WebSocket.OPEN)
      return Promise.reject(new Dropped("There is no connection."));
    const id = ++this.#lastId;
    this.#send({ ...command, id });
    return new Promise((resolve, reject) => this.#awaited.set(id, { resolve, reject }));
  }

  /** Lets the server send its next frame. */
  drawn() {
    this.#send({ type: "drawn" });
  }

  close() {
    this.#socket.close();
  }

  /** @param {Ask.Command} command */
  #send(command) {
    const text = JSON.stringify(command);
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(text);
    else this.#unsent.push(text);
  }

  /** @param {Wire.Reply} reply */
  #settle(reply) {
    if (reply.type === "busy") return;
    for (const [id, { resolve, reject }] of this.#awaited) {
      if (id > reply.id || (id < reply.id && reply.type !== "frame")) continue;
      this.#awaited.delete(id);
      if (reply.type === "refusal") reject(new Error(reply.text));
      else resolve(reply);
    }
  }
}
