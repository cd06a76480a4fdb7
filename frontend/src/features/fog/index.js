// The Fog page: hidden state, beliefs and memory.
export { FogPage } from "./FogPage.jsx";
