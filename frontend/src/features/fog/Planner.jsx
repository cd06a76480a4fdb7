import { useEffect } from "preact/hooks";
import { titles } from "../../board/shown.js";
import { pause } from "../../experiment/playback.js";
import { board, described, focus, frame, moveUnasked, scene } from "../../experiment/store.js";
import { count, number, withMargin } from "../../lib/format.js";
import { Button, Tabs } from "../../ui/controls.jsx";
import { actionText } from "./History.jsx";
import { bringIn, hasRoom, Joining } from "./Joining.jsx";
import { acting, BELIEF_PLANNERS, move, plannerBoard, stepsOf } from "./state.js";

/** @type {[string, string][]} */
const PLANNERS = [
  ["point-based", "Point-based"],
  ["qmdp", "QMDP"],
];
const SWEEPS = 2000; // before it stops to be asked again
const PACE = 700; // ms between the planner's own moves

/** @param {boolean} on */
function setActing(on) {
  acting.value = on;
}

const plan = () => moveUnasked({ type: "play", until: { rounds: SWEEPS, board: focus.value } });
/** @param {string} algorithm */
const employ = (algorithm) => bringIn(algorithm, BELIEF_PLANNERS);

/** What the board in focus makes of the belief, if it plans over beliefs. @param {{walk: Wire.WalkState}} props */
export function Planner({ walk }) {
  const planned = Boolean(walk.plan);
  const earlier = plannerBoard();
  useEffect(() => {
    if (planned && !board.value?.finished && !frame.value?.playing) plan();
  }, [scene.value, planned, focus.value]);
  return (
    <section class="card fog-planner" aria-label="Planner">
      <header>
        <h2 class="grow">{walk.plan ? "The planner's choice" : "Ask a planner"}</h2>
        {(earlier >= 0 || hasRoom()) && (
          <Tabs label="Planner" tabs={PLANNERS} current={described.value.name} choose={employ} />
        )}
      </header>
      {walk.plan ? (
        <Choice {...walk.plan} steps={stepsOf(walk.story)} />
      ) : (
        <p class="aside">
          A planner plans over beliefs and says what it would do.{" "}
          {earlier < 0 ? (
            <Joining />
          ) : (
            `This experiment has ${titles.value[earlier]}. Pick it, or put the other in its place.`
          )}
        </p>
      )}
    </section>
  );
}

/** What the plan earns, and the planner's own estimate if that differs. @param {{estimate: number, earned: Wire.PolicyValue | null}} props */
function StartValue({ estimate, earned }) {
  if (!earned) return <>It expects {number(estimate)}</>;
  const text = withMargin(earned.start_value, earned.sampling);
  return (
    <>
      Starting belief worth <b>{text}</b>
      {earned.sampling && " (sampled)"}
      {text !== number(estimate) && `, though it expects ${number(estimate)}`}
    </>
  );
}

/** @param {Wire.Plan & {steps: number}} props */
function Choice({ counsel, start_value, earned, steps }) {
  useEffect(() => () => setActing(false), []);
  const planning = frame.value?.playing;
  const { finished, rounds = 0 } = board.value ?? {};
  useEffect(() => {
    if (!counsel) setActing(false);
    if (!acting.value || !counsel || planning) return;
    const timer = setTimeout(() => move(counsel.action), PACE);
    return () => clearTimeout(timer);
  }, [acting.value, planning, steps, counsel?.action]);

  return (
    <>
      <ul class="fog-choices" aria-label="The value of each action to this belief">
        {counsel?.q.map(([action, value]) => (
          <li key={action} aria-current={action === counsel.action}>
            <span aria-hidden="true">{actionText(action)}</span>
            <span class="unseen">{action}</span>
            <b>{number(value)}</b>
          </li>
        )) ?? <li class="aside">Nothing is left to choose.</li>}
      </ul>
      <div class="row">
        <Button class="grow" disabled={!counsel} onClick={() => counsel && move(counsel.action)}>
          Take its move
        </Button>
        <Button class="primary grow" disabled={!counsel} onClick={() => setActing(!acting.value)}>
          {acting.value ? "Take over" : "Let it act"}
        </Button>
      </div>
      <footer>
        <small class="grow">
          <StartValue estimate={start_value} earned={earned} /> ·{" "}
          {planning ? "planning, " : finished ? "converged in " : ""}
          {count(rounds)} sweeps
        </small>
        {!finished && (
          <button type="button" class="quiet" onClick={planning ? pause : plan}>
            {planning ? "Enough" : "Plan on"}
          </button>
        )}
      </footer>
    </>
  );
}
