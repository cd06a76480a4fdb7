import assert from "node:assert/strict";
import test from "node:test";
import { inScreenWords } from "../src/lib/wording.js";

const parameters = [
  { name: "lam", symbol: "λ", label: "trace decay" },
  { name: "hidden", symbol: "", label: "hidden layers" },
  { name: "epsilon_decay", symbol: "", label: "ε decay" },
  { name: "n", symbol: "n", label: "steps" },
  { name: "fit_steps", symbol: "", label: "steps of a fit" },
];
const vocabulary = {
  algorithms: [{ name: "point-based", title: "Point-based value iteration", parameters }],
};

for (const [sent, shown] of [
  ["lam: should be less than or equal to 1, not 2", "λ trace decay: should be at most 1, not 2"],
  ["epsilon_decay: should be greater than 0, not 0", "ε decay: should be greater than 0, not 0"],
  ["n: should be greater than or equal to 1, not 0", "n steps: should be at least 1, not 0"],
  ["hidden: List should have at least 1 item, not 0", "Hidden layers: should have at least 1 item, not 0"],
  [
    "hidden[1]: should be a valid integer, not 'x'",
    "Hidden layers, number 2: should be a whole number, not 'x'",
  ],
  ["SARSA, λ = 2: lam: should be at most 1", "SARSA, λ = 2: λ trace decay: should be at most 1"],
  ["states.here.walk[0][2]: is too large", "State “here”, action “walk”, reward 1: is too large"],
  ["states.my lam.go on: unknown state 'gamma'", "State “my lam”, action “go on”: unknown state 'gamma'"],
  ["tiles.?.reward: the probabilities add up to 2, not 1", "Tile ?, reward: the chances add up to 2, not 1"],
  ["changes[0].at_step: another is at step 5", "Change 1, from step: another is at step 5"],
  [
    "rows: tile 'C' leads to 'S', but no cell holds that",
    "Tile C sends the agent to tile S, so the maze must keep a cell of S",
  ],
  ["point-based: with gamma 1, it fails", "Point-based value iteration: with γ 1, it fails"],
  ["fit_steps × the weights is 9", "Steps of a fit × the weights is 9"],
])
  test(sent, () => assert.equal(inScreenWords(sent, vocabulary), shown));
