// The cards beside the board, and the transport under it.
export { Chart } from "./Chart.jsx";
export { joining, MOST_BOARDS } from "./cast.js";
export { ChartOrInspector, Inspector, inspection } from "./Inspector.jsx";
export { Knob, kindOf } from "./Knob.jsx";
export { AlgorithmChoice, addRival, dropRivals, GammaKnob, Method, recast } from "./Method.jsx";
export { Narrator } from "./Narrator.jsx";
export { Strip } from "./Strip.jsx";
export { PlayButton, Speed, Transport } from "./Transport.jsx";
export { Terms, Update } from "./Update.jsx";
