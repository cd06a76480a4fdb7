"""A watched script's snapshots as the playground's own frames, which the page draws as it does a run's."""

from itertools import pairwise
from typing import Literal

import numpy as np
from pydantic import BaseModel

from bellmaze.algorithms.display.exhibits import float32s
from bellmaze.algorithms.display.explanation import Explanation
from bellmaze.errors import InputError
from bellmaze.formats import read
from bellmaze.homework.grading import Grader
from bellmaze.homework.marking import Estimate, evaluator_of
from bellmaze.homework.messages import Hello, Orders, Snapshot
from bellmaze.runs.evaluator import Evaluator
from bellmaze.runs.stages import Stage
from bellmaze.runs.view import View
from bellmaze.web import replies, views
from bellmaze.world.model import Flags, Floats, Model
from bellmaze.world.numbering import performed
from bellmaze.world.tables import uniform

ScriptState = Literal["running", "ended", "crashed", "lost"]
ERROR = replies.LayerName(
    name="error", title="Error", help="Yours minus the exact value.", kind="signed", indices=1
)


class Progress(BaseModel):
    """How the script and its tables stand."""

    script: ScriptState
    speed: float
    tables: list[str]
    gamma: float
    predicts: bool
    states: int
    rms_error: float | None
    wrong_arrows: int | None
    optimal: bool | None
    verdict: str | None  # the report of `check`, once the script has ended
    trouble: str  # the exception that ended the script, or else why its table cannot be shown


class Frame(replies.Frame):
    progress: Progress


class ScriptFramer:
    """Builds the frames of one script, for all its pages. It keeps the world and its exact answers."""

    def __init__(self, hello: Hello) -> None:
        self.world = read(hello.world, format="json")
        layouts = range(len(self.world.change_steps))
        self.stages = [Stage(self.world, layout, methods=[], settings=[]) for layout in layouts]
        shape = self.world.model.allowed.shape
        self._following = None if hello.following is None else _table("following", hello.following, shape)
        self._evaluator: tuple[int, Evaluator] | None = None
        self._verdict: tuple[Snapshot, str | None] | None = None

    @np.errstate(all="ignore")  # a student's table may hold anything
    def frame(self, snapshot: Snapshot, orders: Orders, view: View, *, connected: bool) -> Frame:
        evaluator = self._evaluator_of(snapshot.layout)
        model = evaluator.model
        shapes = {"values": (model.n_slots,), "q": model.allowed.shape, "policy": model.allowed.shape}
        tables = {kind: _table(kind, data, shapes[kind]) for kind, data in snapshot.tables.items()}
        estimate = Estimate(model, tables)
        exact = evaluator.target
        judged = bool(tables) and not evaluator.predicts
        mistakes = evaluator.mistakes(estimate) & estimate.touched()[:, None] & judged
        script = _script_state(snapshot, connected)
        progress = Progress(
            script=script,
            speed=orders.speed,
            tables=list(tables),
            gamma=model.gamma,
            predicts=evaluator.predicts,
            states=int(model.acting.sum()),
            rms_error=evaluator.rms_error(estimate) if tables.keys() - {"policy"} else None,
            wrong_arrows=int(mistakes.any(axis=1).sum()) if judged else None,
            optimal=evaluator.is_optimal(estimate) if judged else None,
            verdict=self._verdict_on(snapshot, evaluator, estimate) if script == "ended" else None,
            trouble=snapshot.crash or snapshot.trouble,
        )
        return Frame(
            id=0,
            opening=0,
            step=snapshot.steps,
            update=None,
            reached=snapshot.steps,
            checksum="",
            playing=progress.script == "running" and not orders.paused,
            hurrying=False,
            over=progress.script != "running",
            scene=None,
            recipe=None,
            boards=[_board(snapshot, evaluator, estimate, view, mistakes if view.mistakes else None)],
            exact=None if view.source == "run" else views.exact_view(exact, exact.policy, exact, view),
            chains=None,
            fog=None,
            messages=[],
            progress=progress,
        )

    def _evaluator_of(self, layout: int) -> Evaluator:
        known = self._evaluator
        if known is None or known[0] != layout:
            if layout >= len(self.stages):
                raise InputError(f"layout: the world has no layout {layout}")
            model = self.world.layout(layout)
            known = layout, evaluator_of(model, self._policy_in(model))
            known[1].solve_reference()
            self._evaluator = known
        return known[1]

    def _policy_in(self, model: Model) -> Floats | None:
        """In a later layout, cells that have opened act at random."""
        if self._following is None or model is self.world.model:
            return self._following
        same = (model.allowed == self.world.model.allowed).all(axis=1, keepdims=True)
        return np.where(same, self._following, uniform(model.allowed))

    def _verdict_on(self, snapshot: Snapshot, evaluator: Evaluator, estimate: Estimate) -> str | None:
        if self._verdict is None or self._verdict[0] is not snapshot:
            kinds = [kind for kind in estimate.tables if kind != "policy" or not evaluator.predicts]
            text = None
            if kinds:
                grader = Grader(self.world, evaluator, kinds[0])
                table = estimate.tables[kinds[0]]
                diagnosis = None if snapshot.layout else grader.diagnose(table)
                text = repr(grader.report(table, diagnosis))
            self._verdict = snapshot, text
        return self._verdict[1]


def _script_state(snapshot: Snapshot, connected: bool) -> ScriptState:
    if snapshot.ended:
        return "crashed" if snapshot.crash else "ended"
    return "running" if connected else "lost"


def _table(name: str, data: bytes, shape: tuple[int, ...]) -> Floats:
    if len(data) != 8 * np.prod(shape):
        raise InputError(f"{name}: it should hold {np.prod(shape)} doubles, not {len(data)} bytes")
    return np.frombuffer(data, "<f8").reshape(shape)


def _board(
    snapshot: Snapshot, evaluator: Evaluator, estimate: Estimate, view: View, mistakes: Flags | None
) -> replies.Board:
    model = evaluator.model
    exact = evaluator.target
    values = estimate.values()
    q = estimate.q()
    policy = estimate.policy() * estimate.touched()[:, None]
    shows_error = view.heat == "error"
    wedges = q - shows_error * np.nan_to_num(exact.q) if q is not None and view.wedges else None
    heat = evaluator.errors(estimate) if shows_error else None
    inspection = None
    if (s := views.selected_slot(model, view)) is not None:
        inspection = views.inspect_state(
            model, s, values[s], q if q is None else q[s], policy[s], None, exact
        )
    episodes, returns = np.array(snapshot.curve).reshape(-1, 2).T
    assert evaluator.reference
    return replies.Board(
        steps=snapshot.steps,
        rounds=snapshot.episodes,
        finished=None,
        update=0,
        updates=0,
        tables=views.tables_view(model, values, heat, wedges, policy, mistakes),
        layers=[] if q is None else [ERROR],
        has_behaviour=False,
        has_q=q is not None,
        edges=None,
        has_exhibits=False,
        exhibits=[],
        explanation=Explanation(heading="", text=""),
        walker=_walker(snapshot, model),
        curve=replies.Curve(x=float32s(episodes), y=float32s(returns), goal=evaluator.reference.total_reward),
        yardstick="",
        inspection=inspection,
        notices=views.notices_view(evaluator.reference.notes),
    )


def _walker(snapshot: Snapshot, model: Model) -> replies.Walker | None:
    """An episode that has just ended stays on the board until the next has made a step."""
    trail = snapshot.trail
    if not trail:
        return None
    if any(s >= model.n_slots or (a or 0) >= len(model.actions) for a, _, s in trail):
        raise InputError("trail: it holds a slot or an action that the world does not have")
    last = max((i for i, (a, _, _) in enumerate(trail) if a is not None), default=len(trail) - 1)
    first = max((i for i in range(last + 1) if trail[i][0] is None), default=0)
    walk = trail[first : last + 1]
    done = performed(model)
    moments = [
        replies.Moment(
            state=model.name(s), action=model.actions[done[s, a]], reward=r, weight=None, counted=True
        )
        for (_, _, s), (a, r, _) in pairwise(walk)
    ]
    strip = replies.Strip(
        begin=snapshot.length - len(moments),
        origin=0,
        length=snapshot.length,
        moments=moments,
        reached=model.name(walk[-1][2]),
        end=snapshot.ending,
        total=snapshot.total,
    )
    return replies.Walker(
        slot=walk[-1][2],
        trail=[s for _, _, s in walk],
        next_slot=trail[-1][2],
        actions=[],
        epsilon=None,
        cuts=0,
        strip=strip if moments else None,
    )
