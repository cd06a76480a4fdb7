// The page's one kind of socket. It comes back by itself, also when the network dies without a word.

const SILENCE = 3000; // ms without a message that is due, before the server is asked whether it is there
const PROBE_TIME = 8000;
const LONGEST_WAIT = 2000; // between attempts, on average

/**
 * @typedef {object} Handlers
 * @property {() => void} opened The time to send all that the server needs to know.
 * @property {(data: any) => void} message
 * @property {(closing: {code: number, reason: string}) => number | void} closed May give the ms until the next attempt.
 * @property {() => boolean} expecting Whether a message is due.
 * @property {number} [patience] The ms of silence that mean a dead socket, from a server that always speaks.
 */

export class Socket {
  /** @type {WebSocket | null} */
  #socket = null;
  #timer = 0;
  #failures = 0;
  #heard = 0;
  #stopped = new AbortController();
  #address;
  #handlers;

  /** @param {string} path Under the API. @param {Handlers} handlers */
  constructor(path, handlers) {
    this.#address = new URL(`api/${path}`, location.href).href.replace(/^http/, "ws");
    this.#handlers = handlers;
    addEventListener("online", () => this.#open || this.#connect(), { signal: this.#stopped.signal });
    this.#connect();
  }

  get #open() {
    return this.#socket?.readyState === WebSocket.OPEN;
  }

  /** Whether a message would leave now, and not join a queue. */
  get free() {
    return this.#open && this.#socket?.bufferedAmount === 0;
  }

  /** Without a connection, the message is lost. @param {Parameters<WebSocket["send"]>[0]} message */
  send(message) {
    if (this.#open) this.#socket?.send(message);
  }

  stop() {
    this.#stopped.abort();
    this.#drop();
  }

  #connect() {
    this.#drop();
    const socket = new WebSocket(this.#address);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => this.#handlers.opened();
    socket.onclose = (closing) => this.#retry(closing);
    socket.onmessage = ({ data }) => {
      this.#failures = 0;
      this.#heard = performance.now();
      this.#handlers.message(data);
    };
    this.#socket = socket;
    this.#heard = performance.now();
    this.#timer = setTimeout(() => this.#checkSilence(socket), SILENCE);
  }

  /** A browser takes minutes to notice a dead network, and a busy server can be silent too. @param {WebSocket} socket */
  async #checkSilence(socket) {
    const { expecting, patience = Infinity } = this.#handlers;
    // A hidden page asks for no frames.
    if (document.hidden || (this.#open && !expecting())) this.#heard = performance.now();
    const heard = this.#heard;
    const silence = performance.now() - heard;
    // A large message on a slow network gets more time with each attempt.
    const overdue = silence > patience * Math.min(1 + this.#failures / 2, 4);
    const dead = overdue || (silence > SILENCE && !(await serverAnswers()));
    if (socket !== this.#socket) return;
    if (dead && heard === this.#heard) this.#retry({ code: 1006, reason: "" });
    else this.#timer = setTimeout(() => this.#checkSilence(socket), SILENCE / 3);
  }

  /** @param {{code: number, reason: string}} closing */
  #retry(closing) {
    this.#drop();
    const wait = this.#handlers.closed(closing) ?? Math.min(300 * 2 ** this.#failures, LONGEST_WAIT);
    this.#failures++;
    // Chance spreads out a whole class that lost its server in the same instant.
    if (!this.#stopped.signal.aborted)
      this.#timer = setTimeout(() => this.#connect(), wait * (0.5 + Math.random()));
  }

  #drop() {
    clearTimeout(this.#timer);
    if (this.#socket) Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#socket = null;
  }
}

async function serverAnswers() {
  return Boolean(await fetch("healthz", { signal: AbortSignal.timeout(PROBE_TIME) }).catch(() => null));
}
