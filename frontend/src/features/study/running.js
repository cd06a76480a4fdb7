// A study on the server. Each has a socket of its own, and closing that ends its work.

import { useEffect, useRef, useState } from "preact/hooks";
import { catalog } from "../../experiment/catalog.js";
import { Raw, writeObject } from "../../lib/json.js";
import { inScreenWords } from "../../lib/wording.js";
import { Socket } from "../../transport/socket.js";

/**
 * @typedef {object} Outcome
 * @property {string} order The world and the design, as JSON.
 * @property {Studies.Accepted} [accepted]
 * @property {Studies.Progress} [progress] Until the first arrives, that of the order before.
 * @property {boolean} [stale] `progress` is of the order before.
 * @property {boolean} [over]
 * @property {string} [trouble]
 *
 * @typedef {Outcome & {busy: boolean, cancel: () => void, again: () => void}} Running
 */

const CALM = 250; // ms without a change, as a slider is dragged, before the study starts again
/** So that a look at another page does not lose a result. @type {Outcome | null} */
let finished = null;

/** Runs the study, and again whenever it changes. @param {string} world @param {Studies.Design} design @returns {Running} */
export function useStudy(world, design) {
  const order = writeObject({ world: new Raw(world), design });
  const [outcome, setOutcome] = useState(/** @type {Outcome} */ ({ order: "" }));
  const [attempt, setAttempt] = useState(0);
  const cancel = useRef(() => {});

  useEffect(() => {
    if (finished?.order === order) return setOutcome(finished);
    /** @type {Outcome} */
    let now = { order, accepted: outcome.accepted, progress: outcome.progress, stale: true };
    /** @type {Socket | undefined} */
    let socket;
    /** @param {Partial<Outcome>} changes */
    function update(changes) {
      now = { ...now, ...changes };
      setOutcome(now);
      if (now.over) stop();
      if (now.over && now.progress) finished = now;
    }
    function stop() {
      clearTimeout(timer);
      socket?.stop();
    }
    function start() {
      socket = new Socket("studies/socket", {
        opened: () => socket?.send(order),
        message: (data) => update(changesFrom(JSON.parse(data))),
        closed: () =>
          update({ ...failure("the connection was lost"), progress: now.stale ? undefined : now.progress }),
        expecting: () => true,
      });
    }
    const timer = setTimeout(start, outcome.order && outcome.order !== order ? CALM : 0);
    cancel.current = () => (now.stale ? update({ over: true, progress: undefined }) : socket?.send("cancel"));
    setOutcome(now);
    return stop;
  }, [order, attempt]);

  return {
    ...outcome,
    busy: outcome.order !== order || !outcome.over,
    cancel: () => cancel.current(),
    again() {
      finished = null;
      setAttempt(attempt + 1);
    },
  };
}

/** @param {Studies.Wire["news"]} news @returns {Partial<Outcome>} */
function changesFrom(news) {
  if (news.type === "accepted") return { accepted: news };
  if (news.type === "progress") return { progress: news, stale: false, over: news.csv !== null };
  return failure(inScreenWords(news.text, catalog));
}

/** @param {string} trouble @returns {Partial<Outcome>} */
const failure = (trouble) => ({ trouble, over: true, progress: undefined });
