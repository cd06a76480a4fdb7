"""The parts of a frame, built from a board or from an exact solution."""

import math
from operator import attrgetter
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from bellmaze.algorithms.core.agent import ONGOING
from bellmaze.algorithms.core.algorithm import Algorithm
from bellmaze.algorithms.core.learner import Learner
from bellmaze.algorithms.core.planner import Planner
from bellmaze.algorithms.display import Layer, display_of
from bellmaze.algorithms.display.exhibits import Focus, chances, float32s
from bellmaze.exact import Note, Solution
from bellmaze.runs.diagnostics import diagnose, error_caption
from bellmaze.runs.driving import legal_actions
from bellmaze.runs.evaluator import Evaluator, minus
from bellmaze.runs.monitor import Monitor
from bellmaze.runs.objective import with_objective
from bellmaze.runs.view import View
from bellmaze.web import replies
from bellmaze.web.late_layers import LateLayers
from bellmaze.world.model import Floats, Model

TRAIL = 24
STRIP_STEPS = 30
STRIP_SCROLL = 10  # the strip drops this many steps at a time, so that its terms hold still in between
MAX_MARKED = 5000  # states of one notice, or edges of a model
LISTED_OUTCOMES = 6


def board_view(
    monitor: Monitor, index: int, view: View, update: int | None, late: LateLayers
) -> replies.Board:
    board = monitor.timeline.boards[index]
    evaluator = monitor.evaluator(index)
    last = board.n_updates - 1
    update = last if update is None else min(update, last)
    selected = selected_slot(evaluator.model, view)
    focus = Focus(selected, view.index)
    display = display_of(board)
    layers = (
        display.layers()
        | display.focused_layers(focus)
        | {"error": Layer("Error", "Estimate minus exact value.", True, lambda: evaluator.errors(board))}
    )
    with display.at_update(update):
        if view.heat in layers:
            layers[view.heat] = late.stand_in(index, board.space, layers[view.heat])
        explanation = display.explain(update) if board.n_updates else display.explain_idle()
        return replies.Board(
            steps=board.steps,
            rounds=board.rounds,
            finished=board.finished,
            update=update,
            updates=board.n_updates,
            tables=_board_tables(board, evaluator, view, layers.get(view.heat)),
            layers=[
                replies.LayerName(
                    name=n,
                    title=x.title,
                    help=x.help,
                    kind=_kind(board, n, x),
                    indices=display.focus_range.get(n, 1),
                )
                for n, x in layers.items()
            ],
            has_behaviour=board.has_behaviour,
            has_q=board.has_q,
            edges=_edges(board) if view.heat == "model" else None,
            exhibits=with_objective(display.exhibits(focus), board, evaluator)
            if view.panel == "inside"
            else [],
            has_exhibits=display.has_exhibits,
            explanation=explanation,
            walker=_walker(board, explanation.moment) if isinstance(board, Learner) else None,
            curve=_curve(monitor, index, view),
            yardstick=error_caption(board),
            inspection=None if selected is None else _inspect_board(board, evaluator, selected),
            notices=notices_view(
                [*diagnose(board, evaluator), *evaluator.reference.notes] if evaluator.reference else []
            ),
        )


def exact_view(solution: Solution, policy: Floats, optimum: Solution, view: View) -> replies.Exact:
    model = solution.model
    s = selected_slot(solution.model, view)
    mistakes = (policy > 0) & (optimum.policy == 0) if view.mistakes else None
    drawn = policy
    q = solution.q if view.wedges else None
    if view.source == "painted":  # blank states act at random, and have no arrows to say so
        painted = [model.index[state] for state in view.painted if state in model.index]
        drawn = policy * np.isin(np.arange(model.n_slots), painted)[:, None]
    inspection = None
    if s is not None:
        best = None if solution is optimum else optimum
        inspection = inspect_state(model, s, solution.values[s], solution.q[s], policy[s], None, best)
    return replies.Exact(
        tables=tables_view(model, solution.values, None, q, drawn, mistakes),
        start_value=solution.start_value,
        optimal_value=optimum.start_value,
        inspection=inspection,
        notices=notices_view(solution.notes),
    )


def _kind(board: Algorithm, name: str, layer: Layer) -> Literal["signed", "amount", "category"]:
    return "category" if name in display_of(board).categorical else "signed" if layer.signed else "amount"


def _edges(board: Algorithm) -> bytes | None:
    edges = display_of(board).model_edges()
    if edges is None or board.setting.space.observations is not None:
        return None
    return edges[:MAX_MARKED, ::2].astype("<i4").tobytes()


def selected_slot(model: Model, view: View) -> int | None:
    s = view.selected
    return s if s is not None and s < model.n_slots and model.is_state[s] else None


def notices_view(notes: list[Note]) -> list[replies.Notice]:
    return [replies.Notice(kind=note.kind, text=note.text, slots=_marked(note)) for note in notes]


def _marked(note: Note) -> list[int]:
    """All of its states or none, since marking some would say that the others are fine."""
    return note.states.tolist() if len(note.states) <= MAX_MARKED else []


def _board_tables(board: Algorithm, evaluator: Evaluator, view: View, layer: Layer | None) -> replies.Tables:
    visited = evaluator.by_slot(board.touched())
    touched = (visited | board.generalises)[:, None]
    behaviour = view.behaviour and board.has_behaviour
    policy = evaluator.behaviour_of(board) if behaviour else evaluator.policy_of(board) * touched
    q = board.q() if view.wedges else None
    heat = None
    if q is not None:
        q = minus(evaluator.by_slot(q), evaluator.target.q) if view.heat == "error" else evaluator.by_slot(q)
    if layer:
        heat = layer.compute() if view.heat == "error" else evaluator.by_slot(layer.compute())
    mistakes = evaluator.mistakes(board) & touched if view.mistakes and not behaviour else None
    values = evaluator.by_slot(board.values()) if board.has_values else np.full(len(visited), np.nan)
    tables = tables_view(evaluator.model, values, heat, q, policy, mistakes)
    tables.guessed = (evaluator.model.acting & ~visited).tobytes() if board.generalises else None
    return tables


def tables_view(
    model: Model,
    values: Floats,
    heat: NDArray[Any] | None,
    q: Floats | None,
    policy: Floats,
    mistakes: NDArray[Any] | None,
) -> replies.Tables:
    return replies.Tables(
        actions=list(model.actions),
        values=float32s(np.where(model.acting, values, np.nan)),
        heat=None if heat is None else float32s(np.where(model.acting, heat, np.nan)),
        q=None if q is None else float32s(np.where(model.allowed, q, np.nan)),
        policy=chances(policy),
        mistakes=None if mistakes is None else mistakes.tobytes(),
        guessed=None,
    )


def _walker(learner: Learner, moment: int | None) -> replies.Walker:
    begin, steps = learner.episode()
    now = int(learner.status["true_state"])
    # An edit can drop an episode, which puts the agent back on a start with no step to show.
    walking = len(steps) > 0 and (steps[-1]["end"] != ONGOING or learner.status["t"] > 0)
    trail = [*steps["true_state"][-TRAIL:].tolist(), int(steps[-1]["true_state_next"])] if walking else [now]
    return replies.Walker(
        slot=trail[-1],
        trail=trail,
        next_slot=now,
        actions=legal_actions(learner),
        epsilon=learner.epsilon,
        cuts=int(learner.status["truncations"]),
        strip=_strip(learner, begin, steps, moment) if len(steps) else None,
    )


def _strip(learner: Learner, begin: int, steps: NDArray[Any], moment: int | None) -> replies.Strip:
    """The end of the episode, or the part around an earlier step that is being learned from."""
    model = learner.last_setting.model
    counted = display_of(learner).counted()
    length = begin + len(steps)
    first = max(begin, math.ceil((length - STRIP_STEPS) / STRIP_SCROLL) * STRIP_SCROLL)
    origin = first
    if moment is not None and (learner.whole_episodes or moment < length - 1):
        origin = max(begin, moment)
        first = min(first, max(begin, origin - STRIP_STEPS // 3))
    weights = model.gamma ** np.arange(length - origin, dtype=np.float64)
    shown = steps[first - begin : first - begin + STRIP_STEPS]
    moments = [
        replies.Moment(
            state=model.name(slot),
            action=model.actions[a],
            reward=r,
            weight=weights[t - origin] if t >= origin else None,
            counted=counted is None or bool(counted[t - begin]),
        )
        for t, (slot, a, r) in enumerate(shown[["true_state", "a", "r"]].tolist(), first)
    ]
    return replies.Strip(
        begin=first,
        origin=origin,
        length=length,
        moments=moments,
        reached=model.name(steps[-1]["true_state_next"]),
        end=("going-on", "terminal", "cut")[steps[-1]["end"]],
        total=float(np.sum(weights * steps["r"][origin - begin :])),
    )


def _curve(monitor: Monitor, index: int, view: View) -> replies.Curve:
    board = monitor.timeline.boards[index]
    evaluator = monitor.evaluator(index)
    reference = evaluator.reference
    if view.chart in ("error", "value"):
        points = monitor.samples(view.chart)
        readings = [point.readings[index] for point in points]
        samplings = [reading.sampling for reading in readings if reading.sampling]
        return replies.Curve(
            x=float32s(np.array([point.step for point in points])),
            y=float32s(np.array([reading.figure for reading in readings])),
            goal=evaluator.optimum.start_value if view.chart == "value" and reference else None,
            sampling=max(samplings, key=attrgetter("margin"), default=None),
        )
    if isinstance(board, Planner):
        earlier, changes = board.recent_changes()
        return replies.Curve(
            x=float32s(earlier + 1 + np.arange(len(changes))), y=float32s(changes), goal=None
        )
    assert isinstance(board, Learner)
    sums = board.state.curve[board.state.curve["episodes"] > 0]
    return replies.Curve(
        x=float32s(np.cumsum(sums["episodes"])),
        y=float32s(sums["total" if view.chart == "returns" else "length"] / sums["episodes"]),
        goal=reference.total_reward if view.chart == "returns" and reference else None,
    )


def _inspect_board(board: Algorithm, evaluator: Evaluator, s: int) -> replies.Inspection:
    space = board.setting.space
    q = board.q()
    o = space.of_slot[s]
    behaviour = evaluator.behaviour_of(board)[s] if board.has_behaviour else None
    exact = evaluator.target if evaluator.reference else None
    row = None if q is None else q[o]
    inspection = inspect_state(
        evaluator.model, s, board.values()[o], row, evaluator.policy_of(board)[s], behaviour, exact
    )
    inspection.seen_as = space.name(o) if space.observations else None
    inspection.visits = int(board.state.visits[o]) if isinstance(board, Learner) else None
    return inspection


def inspect_state(
    model: Model,
    s: int,
    value: float,
    q: Floats | None,
    policy: Floats,
    behaviour: Floats | None,
    exact: Solution | None,
) -> replies.Inspection:
    actions = [
        replies.ActionFacts(
            action=model.actions[a],
            q=None if q is None else q[a],
            exact=exact.q[s, a] if exact else None,
            policy=policy[a],
            behaviour=None if behaviour is None else behaviour[a],
            outcomes=[(p, model.name(to), r) for p, to, r in model.outcomes(s, a)[:LISTED_OUTCOMES]],
        )
        for a in np.flatnonzero(model.allowed[s]).tolist()
    ]
    return replies.Inspection(
        state=model.name(s),
        seen_as=None,
        value=value if model.acting[s] else 0,
        exact=exact.values[s] if exact else None,
        visits=None,
        actions=actions,
    )
