import { Dices, Eye, EyeOff, Undo2 } from "lucide-preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { scene } from "../../experiment/store.js";
import { stateName, world } from "../../experiment/world.js";
import { floats } from "../../lib/binary.js";
import { count, percent } from "../../lib/format.js";
import { theme } from "../../lib/theme.js";
import { Button, IconButton } from "../../ui/controls.jsx";
import { dialog } from "../../ui/dialogs.js";
import { KEY_MOVES } from "../editor/index.js";
import { Bayes } from "./Bayes.jsx";
import { BeliefBars } from "./BeliefBars.jsx";
import { beliefSheet, FogBoard, FogBoards, worldSheet } from "./FogBoard.jsx";
import { actionText, History, Observation } from "./History.jsx";
import { Planner } from "./Planner.jsx";
import { NoFog } from "./Sight.jsx";
import { fogView, lookAtFog, move, stepsOf, takeBack, walkAnew } from "./state.js";

/** @param {KeyboardEvent} event */
function onKey(event) {
  const taken =
    event.target instanceof Element && event.target.closest("input, select, :is(ol, .scroll):focus-visible");
  if (dialog.value || taken || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "Backspace") takeBack();
  else if (event.key in KEY_MOVES && world.value.kind === "maze") move(KEY_MOVES[event.key]);
  else return;
  event.preventDefault();
}

/** The user or a planner walks, and the belief follows. @param {{fog: Wire.Fog, walk: Wire.WalkState}} props */
export function WalkTab({ fog, walk }) {
  useLayoutEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  const { hidden } = fogView.value;
  const { slot: here, sightings } = walk.story;
  const belief = floats(walk.belief);
  const likeliest = belief.reduce((best, chance, slot) => (chance > belief[best] ? slot : best), 0);
  const latest = sightings[sightings.length - 1];
  const covered = hidden && walk.update !== null;
  const place = (/** @type {number} */ slot) => stateName(world.value, slot);
  // A large graph is slow to draw, and frames keep coming while a planner works.
  const truth = useMemo(
    () => worldSheet(fog, covered ? undefined : here),
    [scene.value, world.value, theme.value, covered, here],
  );
  const believing = (
    <>
      <b>The agent's belief</b>
      {walk.update && (
        <>
          <small>on observing</small> <Observation sighting={latest} />
        </>
      )}
    </>
  );
  return (
    <>
      <FogBoards count={2}>
        <FogBoard
          title={
            <>
              <b>The world</b>
              <small>
                {fog.marks.length
                  ? "cells that look alike share a letter"
                  : !covered && `really in ${place(here)}`}
              </small>
              <IconButton
                icon={hidden ? Eye : EyeOff}
                label={hidden ? "Show where the agent is" : "Hide where the agent is"}
                onClick={() => lookAtFog({ hidden: !hidden })}
              />
            </>
          }
          label={covered ? "The world, with the agent hidden" : `The world. The agent is in ${place(here)}`}
          sheet={truth}
          from={covered ? likeliest : here}
          onMove={move}
        />
        {world.value.kind === "graph" ? (
          <BeliefBars title={believing} names={world.value.names} chances={belief} />
        ) : (
          <FogBoard
            title={believing}
            label={
              walk.update
                ? `The belief. The likeliest state is ${place(likeliest)}, at ${percent(belief[likeliest])}`
                : "No belief: the episode has ended"
            }
            sheet={beliefSheet(belief, belief[likeliest])}
            from={likeliest}
            onMove={move}
          />
        )}
      </FogBoards>
      <div class="fog-under">
        <Moves walk={walk} />
        <History story={walk.story} />
      </div>
      <div class="side">
        {fog.foggy ? (
          <>
            <Bayes walk={walk} />
            <Planner walk={walk} />
          </>
        ) : (
          <NoFog />
        )}
      </div>
    </>
  );
}

/** @param {{walk: Wire.WalkState}} props */
function Moves({ walk: { actions, story } }) {
  const steps = stepsOf(story);
  return (
    <div class="fog-moves">
      {actions.map((action) => (
        <button key={action} type="button" aria-label={`Move: ${action}`} onClick={() => move(action)}>
          {actionText(action)}
        </button>
      ))}
      <small class="aside grow">
        {actions.length
          ? world.value.kind === "maze" && "Or use the arrow keys, or tap a board."
          : `This walk is over, after ${count(steps)} ${steps === 1 ? "move" : "moves"}.`}
      </small>
      <Button title="Backspace" disabled={!steps} onClick={takeBack}>
        <Undo2 size={16} /> Undo move
      </Button>
      <button type="button" class={actions.length ? "" : "primary"} onClick={walkAnew}>
        <Dices size={16} /> New walk
      </button>
    </div>
  );
}
