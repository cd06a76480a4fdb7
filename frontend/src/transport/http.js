/**
 * Calls the server's HTTP API. Rejects with the server's own words, or with a note that it is out of reach.
 * @param {string} path
 * @param {Record<string, string | number>} [query]
 * @param {BodyInit} [body]
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function call(path, query = {}, body = undefined, signal = undefined) {
  const search = new URLSearchParams(Object.entries(query).map(([key, value]) => [key, String(value)]));
  const response = await fetch(`api/${path}?${search}`, {
    method: body === undefined ? "GET" : "POST",
    body,
    signal,
  }).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  const reply = await response.json().catch(() => ({}));
  signal?.throwIfAborted();
  if (!response.ok) throw new Error(reply.error ?? `The server answered ${response.status}.`);
  return reply;
}

/** @param {string} path */
export function socketAddress(path) {
  return new URL(`api/${path}`, location.href).href.replace(/^http/, "ws");
}

const SILENCE = 3000; // ms
const PATIENCE = 8000;

/**
 * Closes a socket whose network has gone silent, which a browser takes minutes to notice.
 * @param {WebSocket} socket
 * @param {() => boolean} expecting Whether a message is due.
 */
export async function closeIfCutOff(socket, expecting) {
  let heard = false;
  socket.addEventListener("message", () => {
    heard = true;
  });
  const open = () => socket.readyState <= WebSocket.OPEN;
  while (open()) {
    heard = false;
    await new Promise((resolve) => setTimeout(resolve, SILENCE));
    if (heard || !open() || !expecting()) continue;
    const reply = await fetch("healthz", { signal: AbortSignal.timeout(PATIENCE) }).catch(() => null);
    if (reply || heard || !open()) continue;
    socket.close(); // which waits for the server's answer
    socket.dispatchEvent(new CloseEvent("close"));
    socket.onclose = null;
  }
}
