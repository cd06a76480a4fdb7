// The server's messages name fields as a programmer types them. Here they get the words that the controls have.
import { capitalised } from "./format.js";

/**
 * @typedef {object} Vocabulary
 * @property {{name: string, title: string, parameters: {name: string, symbol: string, label: string}[]}[]} algorithms
 */

/** The labels of the fields that are no algorithm's parameter. */
const FIELDS = {
  gamma: "γ discount",
  name: "Name",
  step_limit: "Step limit",
  step_reward: "Step reward",
  bump_reward: "Bump reward",
  slip: "Chance of slipping",
  moves: "Moves",
  wind: "Wind",
  sight: "The agent sees",
  radius: "Radius",
  sensor_noise: "Sensor noise",
  at_step: "From step",
  reward: "Reward",
  exit_reward: "Reward for leaving",
  send_to: "Cliff or portal",
  same_episodes: "The very same episodes",
  seed: "Seed",
  seeds: "Seeds",
  length: "Length",
  measure: "Measure",
  action: "First action",
  smoothing: "Smoothing",
  vary: "Vary",
  values: "Values",
  start: "Start",
  observations: "Observations",
};
/** Parts of a place that add nothing to what the user is looking at. */
const PLAIN = ["world", "design", "parameters", "rows", "states", "drive", "steps", "episodes", "sweeps"];
const OUTCOME = ["chance", "next state", "reward"];

/** @type {[RegExp, string][]} */
const PHRASES = [
  [/\b(?:List|Tuple|String|Dictionary|Value) should/, "should"],
  [/less than or equal to/, "at most"],
  [/greater than or equal to/, "at least"],
  [/a valid integer(?:, got a number with a fractional part)?/, "a whole number"],
  [/\bprobabilities\b/, "chances"],
  [
    /tile '(.)' leads to '(.)', but no cell holds that/u,
    "tile $1 sends the agent to tile $2, so the maze must keep a cell of $2",
  ],
];

/** @param {string} text @param {Vocabulary} vocabulary */
export function inScreenWords(text, { algorithms }) {
  const controls = algorithms.flatMap(({ parameters }) => parameters).toReversed();
  const labels = new Map([
    ...Object.entries(FIELDS),
    ...controls.map(({ name, symbol, label }) => /** @type {const} */ ([name, `${symbol} ${label}`.trim()])),
  ]);
  const titles = new Map(algorithms.map(({ name, title }) => [name, title]));

  /** One part of a place, such as `hidden[2]`. @param {string} part */
  function reworded(part) {
    const [, name, index] = /^(\w+)(?:\[(\d+)\])?/.exec(part) ?? [];
    const ordinal = Number(index) + 1;
    if (name === "changes") return index ? `change ${ordinal}` : "changes";
    if (name === "methods") return index ? `method ${ordinal}` : "methods";
    if (PLAIN.includes(name)) return "";
    const label = labels.get(name)?.replace(/^[A-Z]/, (letter) => letter.toLowerCase());
    return label && index ? `${label}, number ${ordinal}` : label;
  }

  /** Anything that is no place, such as a method's title, stays as it is. @param {string} whole @param {string} place */
  function renamed(whole, place) {
    const [, tile, rest] = /^(?:tiles\.(.)(?:\.|$))?(.*)/u.exec(place) ?? [];
    const parts = rest ? rest.split(".").map(reworded) : [];
    if (!tile && parts.includes(undefined)) return whole;
    const words = [tile && `tile ${tile}`, ...parts].filter(Boolean).join(", ");
    return words && `${words}: `;
  }

  /** A name in running text, unless it is in quotes and so the user's own. @param {string} word */
  const spelled = (word) =>
    word === "gamma"
      ? "γ"
      : (((word.includes("_") && labels.get(word)?.toLowerCase()) || titles.get(word)) ?? word);

  const [, state, action, outcome, column, cause] =
    /^states\.(.+)\.(.+?)(?:\[(\d+)\](?:\[(\d)\])?)?: (.*)/su.exec(text) ?? [];
  const inGraph = state && [
    `state “${state}”`,
    `action “${action}”`,
    ...(outcome ? [`${OUTCOME[Number(column)] ?? "outcome"} ${Number(outcome) + 1}`] : []),
  ];
  const message = PHRASES.reduce((words, [phrase, plain]) => words.replace(phrase, plain), cause ?? text)
    .replace(/(?<=^|: )(\S+): /g, renamed)
    .replace(/(?<!\w)'[^']*'|"[^"]*"|“[^”]*”|[\w-]+/g, spelled);
  const sentence = inGraph ? `${inGraph.join(", ")}: ${message}` : message;
  return capitalised(sentence.replace(/^[a-z](?=\w+: )/, (letter) => letter.toUpperCase()));
}
