// The policy that the user paints. States left out of it act at random.
import { changeRun, look, methods, view } from "./store.js";
import { stateName, world } from "./world.js";

/** @typedef {Wire.View["painted"]} Painted */

/** The painted policy as an algorithm's `policy` parameter. */
export const paintedParameter = () => ({ ...view.value.painted, "*": "random" });

/** @param {unknown} policy */
export const isPainted = (policy) => typeof policy === "object" && policy !== null && "*" in policy;

/** Boards that follow the painted policy go on with the new one. @param {Painted} painted */
export function setPainted(painted) {
  look({ painted });
  methods.value.forEach(({ parameters }, board) => {
    if (isPainted(parameters.policy))
      changeRun({ type: "tune", board, parameters: { policy: paintedParameter() } });
  });
}

/** @param {number} slot @param {Record<string, number>} weights Scaled to add up to 1; with none, the state is unpainted. */
export function paintState(slot, weights) {
  const name = stateName(world.value, slot);
  const chosen = Object.entries(weights).filter(([, weight]) => weight > 0);
  const total = chosen.reduce((sum, [, weight]) => sum + weight, 0);
  const { [name]: _, ...others } = view.value.painted;
  setPainted(
    total
      ? { ...others, [name]: Object.fromEntries(chosen.map(([action, weight]) => [action, weight / total])) }
      : others,
  );
}

/** Adds an action to a state or takes it away. The state's actions then share equally. @param {number} slot @param {string} action */
export function toggleAction(slot, action) {
  const present = Object.keys(view.value.painted[stateName(world.value, slot)] ?? {});
  const actions = present.includes(action)
    ? present.filter((other) => other !== action)
    : [...present, action];
  paintState(slot, Object.fromEntries(actions.map((name) => [name, 1])));
}
