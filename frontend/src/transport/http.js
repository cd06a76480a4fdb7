/**
 * Calls the server's HTTP API. Rejects with the server's own words, or with a note that it is out of reach.
 * @param {string} path
 * @param {Record<string, string | number>} [query]
 * @param {BodyInit} [body]
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export function call(path, query = {}, body = undefined, signal = undefined) {
  const search = new URLSearchParams(Object.entries(query).map(([key, value]) => [key, String(value)]));
  return request(`${path}?${search}`, { method: body === undefined ? "GET" : "POST", body, signal });
}

/** Like `call`, with any method. @param {string} path @param {RequestInit} options @returns {Promise<any>} */
export async function request(path, options) {
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  const reply = await response.json().catch(() => ({}));
  options.signal?.throwIfAborted();
  if (!response.ok) throw new Error(reply.error ?? `The server answered ${response.status}.`);
  return reply;
}
