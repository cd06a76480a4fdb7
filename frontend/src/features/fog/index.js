// The Fog page: hidden state, beliefs and memory.
export { FogPage } from "./FogPage.jsx";
export { BELIEF_PLANNERS } from "./state.js";
