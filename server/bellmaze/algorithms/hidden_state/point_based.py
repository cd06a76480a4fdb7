"""Point-based value iteration (Pineau, Gordon and Thrun, 2003): back up a few beliefs, one α-vector each.

    For each belief b:
        V(b) ← max_a [r(b, a) + γ Σ P(o | b, a) V(b′)], where V(b′) = max over the vectors of b′ · α

Unlike the paper, values start at those of the best plan that ignores observations, and a belief keeps its
vector unless the new one is better. So values only rise, and never exceed what some plan earns.
A sweep backs up the beliefs that are kept, then some that are met on trial walks. One of those is kept when
its backup gains clearly more than the kept ones did.
"""

from typing import Annotated, Any

import numpy as np
from pydantic import Field

from bellmaze.algorithms.core.algorithm import Setting
from bellmaze.algorithms.core.arrays import NONE, Record, Tables, unsigned
from bellmaze.algorithms.core.greedy import ROUNDING, greedy
from bellmaze.algorithms.core.parameters import THRESHOLD, Knob, Parameters, Threshold
from bellmaze.algorithms.core.planner import Sweep, end_sweep, legal_actions, sweeping
from bellmaze.algorithms.core.rng import seeded
from bellmaze.algorithms.core.space import Space
from bellmaze.algorithms.display import Explanation, Layer, shows
from bellmaze.algorithms.hidden_state.belief_set import POINT, SEARCH, BeliefSet, add_belief, extend_walk
from bellmaze.algorithms.hidden_state.beliefs import Belief, Forecast, span
from bellmaze.algorithms.hidden_state.display import BeliefPlannerDisplay, explain_belief
from bellmaze.algorithms.hidden_state.planning import BeliefPlanner
from bellmaze.algorithms.hidden_state.signals import START, Signals, members, signals_of, widest
from bellmaze.algorithms.hidden_state.vectors import (
    Vectors,
    Workspace,
    blind_plans,
    look_ahead,
    unbounded,
    value,
    write_plan,
)
from bellmaze.errors import InputError
from bellmaze.exact import action_values, solve_model
from bellmaze.jit import inline, kernel
from bellmaze.world.document import Count
from bellmaze.world.model import Dynamics, Floats, Ints, Model

MAX_ENTRIES = 1_000_000  # states × the most that look alike; and again, states × found beliefs
TRIALS = 100  # beliefs met on walks in each sweep
PATIENCE = 1000  # it has converged when so many in a row were not worth keeping
CLEARLY = 4  # times the largest gain of a kept belief


class PointBasedParameters(Parameters):
    beliefs: Annotated[
        Count,
        Field(le=5000),
        Knob(
            "",
            "beliefs",
            "How many uncertain beliefs it may keep. More give a better plan, more slowly.",
            (0, 1000, 10),
            main=True,
            restarts=True,
        ),
    ] = 200
    threshold: Annotated[
        Threshold, THRESHOLD._replace(help="Stop when a whole sweep raises no value by more than this.")
    ] = 1e-5


class PlanTables(Tables):
    beliefs: BeliefSet
    vectors: Vectors
    sure_q: Floats  # [S, A] of the belief that is sure of each state, at its last backup
    working: Floats  # [2, A] each action's expected reward and expected next value, at the last backup


@kernel
def point_based(
    dynamics: Dynamics,
    signals: Signals,
    sweep: Sweep,
    beliefs: BeliefSet,
    vectors: Vectors,
    sure_q: Floats,
    working: Floats,
    prediction: Forecast,
    workspace: Workspace,
    p: Record,
) -> None:
    status = sweep.status[0]
    search = beliefs.search[0]
    walk = len(beliefs.points) - 1  # the row of the trial walk's belief
    while sweeping(sweep):
        if status.s == NONE:
            status.change = 0.0
            search.tried = 0
        row = walk if search.tried else _row_after(beliefs, status.s)
        on_trial = row == walk
        if on_trial:
            extend_walk(dynamics, signals, beliefs, prediction)
        point = beliefs.points[row]
        b = beliefs.chances[row]
        slots = signals.members[span(signals, point.group)]

        before = value(vectors, point.group, slots, b) if on_trial else point.value
        best = -np.inf
        for a in legal_actions(dynamics, slots[0]):
            r, v_next = look_ahead(dynamics, signals, vectors, slots, b, unsigned(a), prediction, workspace)
            q = r + dynamics.gamma * v_next
            if q > best:
                best = q
                point.action = a
            working[0, a] = r
            working[1, a] = v_next
            if row < len(sure_q):
                sure_q[row, a] = q

        gain = best - before - ROUNDING * abs(before)
        search.kept = gain > (CLEARLY * max(status.change, p.threshold) if on_trial else 0)
        if search.kept:
            a = unsigned(point.action)
            look_ahead(dynamics, signals, vectors, slots, b, a, prediction, workspace)
            kept = beliefs.points[add_belief(signals, beliefs, vectors.sizes) if on_trial else row]
            write_plan(dynamics, signals, vectors, slots, a, kept.column, workspace)
            kept.value = best
            kept.action = a

        if on_trial:
            search.tried += 1
            search.rejected = 0 if search.kept or status.change > p.threshold else search.rejected + 1
        else:
            status.change = max(status.change, gain)
        status.s = row
        status.last = row
        status.before = before
        status.steps += 1

        full = search.used == walk
        if search.tried == TRIALS or (full and (on_trial or _row_after(beliefs, row) == walk)):
            end_sweep(sweep)
            status.converged = status.change <= p.threshold and (search.rejected >= PATIENCE or not on_trial)


@inline
def _row_after(beliefs: BeliefSet, row: int) -> int:
    """That of the next kept belief, or else the walk's."""
    row += 1
    while row < beliefs.search[0].used and beliefs.points[row].group == NONE:
        row += 1
    return row if row < beliefs.search[0].used else len(beliefs.points) - 1


class PointBased(BeliefPlanner):
    name = "point-based"
    title = "Point-based value iteration"
    tag = "in fog"
    summary = "Backs up beliefs in place of states, so it knows what a look round is worth."
    rank = 20
    schema = PointBasedParameters
    tables: PlanTables

    @classmethod
    def space_of(cls, model: Model) -> Space:
        rows = _rows(signals_of(model))
        alike = widest(signals_of(model))
        if rows * alike > MAX_ENTRIES:
            raise InputError(
                f"point-based: this world has {rows:,} cells, states or observations, and up to {alike:,} "
                f"states look alike. The limit is {MAX_ENTRIES:,} for the two multiplied. "
                "Use a smaller world, sharper sight, or qmdp"
            )
        if model.gamma == 1 and alike > 1 and np.isposinf(solve_model(model).values).any():
            raise InputError(
                "point-based: with gamma 1, rewards in this world can add up without bound, "
                "so its beliefs cannot be valued. Lower gamma"
            )
        return super().space_of(model)

    @classmethod
    def check(cls, setting: Setting) -> None:
        """The slow part of `allocate` is done here, so that cancelling it leaves the run as it was."""
        blind_plans(setting.model)

    def allocate(self) -> PlanTables:
        """At first it holds one belief for each state, which is sure of that state."""
        model = self.setting.model
        signals = self.signals
        size = model.n_slots
        width = widest(signals)
        sure = signals.members
        spare = min(self.setting.parameters.beliefs, MAX_ENTRIES // _rows(signals)) if width > 1 else 0
        plans = blind_plans(model)

        search = np.zeros(1, SEARCH)
        search["used"] = size
        points = np.zeros(size + spare + 1, POINT)
        points["group"] = NONE
        points["group"][:size] = signals.group
        points["column"][:size] = signals.place
        points["value"][:size] = plans.max(axis=0)
        chances = np.zeros((len(points), width))
        chances[sure, signals.place[sure]] = 1

        # Vector j of a group begins as the best blind plan for the group's state j.
        owners = np.minimum(signals.bounds[signals.group[sure], None] + np.arange(width), len(sure) - 1)
        alpha = np.zeros((size, width + spare))
        alpha[sure, :width] = plans[plans.argmax(axis=0)[sure[owners]], sure[:, None]]
        return PlanTables(
            beliefs=BeliefSet(search, seeded(self.seed), points, chances),
            vectors=Vectors(alpha, np.diff(signals.bounds)),
            sure_q=action_values(model, plans.max(axis=0)),
            working=np.zeros((2, len(model.actions))),
        )

    def run_kernel(self) -> None:
        tables = self.tables
        point_based(
            self.setting.model.dynamics,
            self.signals,
            self.state,
            tables.beliefs,
            tables.vectors,
            tables.sure_q,
            tables.working,
            *self._scratch(),
            self.setting.packed,
        )

    def adapt(self, setting: Setting) -> None:
        """The old vectors could overrate the edited world, and values never fall. So it is planned anew."""
        old = self.setting
        super().adapt(setting)
        arrays = [(*model.dynamics, *signals_of(model)) for model in (old.model, setting.model)]
        if setting.space.same_as(old.space) and not all(map(np.array_equal, *arrays)):
            self.tables = self.allocate()
            self.status["last"] = NONE
        self.tables.beliefs.search["rejected"] = 0

    def regroup_actions(self, old: Setting, new: Setting, columns: Ints) -> None:
        """The plans stay, unless the new names change which states can be told apart by their actions."""
        tables = self.tables
        status = self.state.status.copy()
        super().regroup_actions(old, new, columns)
        signals = signals_of(old.model)
        if not (
            np.array_equal(signals.group, self.signals.group)
            and tables.vectors.alpha.shape == self.tables.vectors.alpha.shape
        ):
            return
        points = tables.beliefs.points
        slots = signals.members[signals.bounds[points["group"].clip(0)]]
        points["action"] = columns[slots, points["action"]].clip(0)
        s, a = np.nonzero(old.model.allowed)
        self.tables.sure_q[s, columns[s, a]] = tables.sure_q[s, a]
        self.tables.beliefs = tables.beliefs
        self.tables.vectors = tables.vectors
        self.state.status[:] = status
        self.status["last"] = NONE

    @property
    def n_beliefs(self) -> int:
        """How many it keeps, counting the one for each state."""
        return int(self.tables.vectors.sizes.sum())

    @property
    def start_value(self) -> float:
        no_belief = Belief(self.signals.members[:0], np.zeros(0))
        _, v_first = self._look_ahead(no_belief, START, self._scratch())
        return float(unbounded(v_first))

    def q_of_belief(self, belief: Belief) -> Floats:
        model = self.setting.model
        scratch = self._scratch()
        r, v_next = np.transpose([self._look_ahead(belief, a, scratch) for a in range(len(model.actions))])
        return unbounded(r + model.gamma * v_next)

    def values(self) -> Floats:
        return unbounded(self.tables.beliefs.points["value"][: self.space.size])

    def q(self) -> Floats:
        return unbounded(self.tables.sure_q)

    def policy(self) -> Floats:
        return greedy(self.tables.sure_q, self.space.allowed, self.accuracy)

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"beliefs": self.n_beliefs}

    def _scratch(self) -> tuple[Forecast, Workspace]:
        return Forecast.blank(self.signals), Workspace.blank(self.signals, self.tables.vectors)

    def _look_ahead(self, belief: Belief, a: int, scratch: tuple[Forecast, Workspace]) -> tuple[float, float]:
        return look_ahead(
            self.setting.model.dynamics, self.signals, self.tables.vectors, *belief, a, *scratch
        )


@shows(PointBased)
class PointBasedDisplay(BeliefPlannerDisplay):
    algorithm: PointBased

    def explain(self, update: int) -> Explanation:
        status = self.algorithm.status
        tables = self.algorithm.tables
        return explain_belief(
            self.last_setting.model,
            self._last_belief(),
            tables.working,
            float(status["before"]),
            on_trial=status["last"] == len(tables.beliefs.points) - 1,
            kept=bool(tables.beliefs.search[0]["kept"]),
        )

    def layers(self) -> dict[str, Layer]:
        size = self.algorithm.space.size

        def latest() -> Floats:
            return self._last_belief().spread(size) if self.algorithm.n_updates else np.zeros(size)

        return {"belief": Layer("Belief", "The belief that was backed up last.", False, latest)}

    def facts(self) -> list[tuple[str, str]]:
        return [*super().facts(), ("Beliefs kept", f"{self.algorithm.n_beliefs:,}")]

    def _last_belief(self) -> Belief:
        beliefs = self.algorithm.tables.beliefs
        row = self.algorithm.status["last"]
        slots = members(self.algorithm.signals, beliefs.points["group"][row])
        return Belief(slots, beliefs.chances[row, : len(slots)])


def _rows(signals: Signals) -> int:
    return max(len(signals.group), len(signals.observation))
