// What a world's agent sees. Letting it see its position hides the world's fog and deletes none of it.

/** @typedef {import("../../experiment/world.js").Fields} Fields */

/** Whether the world says what an agent in fog would observe. @param {Fields} fields */
export const hasFog = ({ sight, observations }) =>
  sight !== "position" || Object.keys(observations ?? {}).length > 0;

/** @param {Fields} fields */
export const inFog = (fields) => hasFog(fields) && !fields.fully_observed;

/** A maze's sight as it is in force. @param {Fields} fields */
export const sightOf = (fields) => (fields.fully_observed ? "position" : fields.sight);

/** The changes that let the agent see its state. @param {Fields} fields */
export const fogLifted = (fields) => ({ fully_observed: hasFog(fields) || null });

/** The changes that bring the world's own fog back. A maze that has none gets a sight of walls. @param {Fields} fields */
export const fogRestored = (fields) => (hasFog(fields) ? { fully_observed: null } : seeing(fields, "walls"));

/** The changes that give a maze this sight. @param {Fields} fields @param {string | {radius: number}} sight */
export function seeing(fields, sight) {
  if (sight === "position") return fogLifted(fields);
  return { sight, fully_observed: null, ...(sight === "walls" ? {} : { sensor_noise: null }) };
}
