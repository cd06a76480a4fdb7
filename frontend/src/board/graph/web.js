// Where a graph's diagram is on the screen, and where the user has put its states.

import { look, view } from "../../experiment/store.js";
import { world } from "../../experiment/world.js";
import { Grid } from "../geometry.js";
import { diagramOf } from "./layout.js";

/** @typedef {import("../../experiment/world.js").Graph} Graph */
/** @typedef {import("./placing.js").Point} Point */

const CELL = 135; // of the diagram's units
const FARTHEST = 100000;

/** @param {Partial<Wire.ChainsView>} changes */
export const lookAtChains = (changes) => look({ chains: { ...view.value.chains, ...changes } });

/** The view's places are those of the open graph, not of others in a gallery. @param {Graph} graph */
export function placesOf(graph) {
  const open = world.value;
  const same = open.kind === "graph" && String(open.names) === String(graph.names);
  return new Map(same ? Object.entries(view.value.chains.places) : []);
}

/** The diagram lies on an unseen grid, so that it is fitted, zoomed and panned as a maze is. */
export class Web extends Grid {
  /**
   * @param {Graph} graph @param {number} width @param {number} height
   * @param {{camera?: Wire.Camera, places?: Map<string, number[]>, bounds?: import("./layout.js").Bounds}} [options]
   * `bounds` holds the view still while a state is dragged.
   */
  constructor(graph, width, height, { camera, places = placesOf(graph), bounds } = {}) {
    const upright = height > 1.15 * width;
    const diagram = diagramOf(graph, places, upright);
    const frame = bounds ?? diagram.bounds;
    const sheet = { width: frame.width / CELL, height: frame.height / CELL, fields: {} };
    super(/** @type {import("../../experiment/world.js").Maze} */ (sheet), width, height, camera);
    this.graph = graph;
    this.diagram = diagram;
    this.bounds = frame;
    this.upright = upright;
    this.scale = this.cell / CELL;
  }

  /** @param {Point} point Of the diagram. */
  onScreen({ x, y }) {
    const { left, top, bounds, scale } = this;
    return { x: left + (x - bounds.left) * scale, y: top + (y - bounds.top) * scale };
  }

  /** @param {number} slot */
  centre(slot) {
    return this.onScreen(this.diagram.states[slot]);
  }

  /** A state is a button, which takes its own presses. The grid gets those beside it. */
  slotAt() {
    return null;
  }

  /** The place of every state, with one of them moved by some pixels. @param {number} slot @param {number} dx @param {number} dy */
  shifted(slot, dx, dy) {
    const tidy = (/** @type {number} */ x) => Math.max(-FARTHEST, Math.min(Math.round(x), FARTHEST));
    return new Map(
      this.diagram.states.map(({ x, y }, each) => {
        const place = each === slot ? [x + dx / this.scale, y + dy / this.scale] : [x, y];
        return [this.graph.names[each], (this.upright ? place.reverse() : place).map(tidy)];
      }),
    );
  }
}
