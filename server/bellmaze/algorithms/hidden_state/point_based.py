"""Point-based value iteration (Pineau, Gordon and Thrun, 2003): back up a few beliefs, one α-vector each.

Unlike the paper, values start at those of the best plan that needs no sight, and a belief keeps its vector
unless the new one is better. So they only rise, and never promise more than some plan earns, even at γ = 1.
A sweep backs up the beliefs that are kept, then some that are met on trial walks. One of those is kept when
its backup gains clearly more than the kept ones did.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import Field

from bellmaze.algorithms.core.agent import Records
from bellmaze.algorithms.core.algorithm import ROUNDING, Layer, Setting, greedy
from bellmaze.algorithms.core.parameters import THRESHOLD, Knob, Parameters, Record, Threshold
from bellmaze.algorithms.core.planner import Sweep, sweeping
from bellmaze.algorithms.core.rng import Streams, natural, seeded
from bellmaze.algorithms.core.space import Space
from bellmaze.algorithms.display.explanation import Explanation
from bellmaze.algorithms.hidden_state.belief_set import POINT, SEARCH, Points, adopt, walk_on
from bellmaze.algorithms.hidden_state.beliefs import Belief, Forecast, span
from bellmaze.algorithms.hidden_state.explaining import explain_belief
from bellmaze.algorithms.hidden_state.planning import BeliefPlanner
from bellmaze.algorithms.hidden_state.signals import START, Signals, members, signals_of, widest
from bellmaze.algorithms.hidden_state.vectors import (
    Bench,
    Vectors,
    look_ahead,
    simple_plans,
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


class Backing(Parameters):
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


class Tables(NamedTuple):
    search: Records  # these four are `Points`
    streams: Streams
    points: Records
    chances: Floats
    alpha: Floats  # these two are `Vectors`
    sizes: Ints
    sure_q: Floats  # [S, A] of the belief that is sure of each state, at its last backup
    working: Floats  # [2, A] the expected reward and next value of each action, at the last backup


@kernel
def advance(
    rules: Dynamics, signals: Signals, sweep: Sweep, tables: Tables, then: Forecast, bench: Bench, p: Record
) -> None:
    held = Points(tables.search, tables.streams, tables.points, tables.chances)
    vectors, now, search = Vectors(tables.alpha, tables.sizes), sweep.status[0], tables.search[0]
    walk = len(held.points) - 1
    while sweeping(sweep):
        if now.s < 0:
            now.change, search.tried = 0.0, 0
        row = walk if search.tried else _following(held, now.s)
        if row == walk:
            walk_on(rules, signals, held, then)
        point, chances = held.points[row], held.chances[row]
        slots = signals.members[span(signals, point.group)]

        before, target = value(vectors, point.group, slots, chances) if row == walk else point.worth, -np.inf
        for a in rules.legal[slots[0], : rules.n_legal[slots[0]]]:
            reward, ahead = look_ahead(rules, signals, vectors, slots, chances, natural(a), then, bench)
            tables.working[0, a], tables.working[1, a] = reward, ahead
            q = reward + rules.gamma * ahead
            if row < len(tables.sure_q):
                tables.sure_q[row, a] = q
            if q > target:
                target, point.action = q, a
        gain = target - before - ROUNDING * abs(before)

        search.kept = gain > (CLEARLY * max(now.change, p.threshold) if row == walk else 0)
        if search.kept:
            a = natural(point.action)
            look_ahead(rules, signals, vectors, slots, chances, a, then, bench)
            owner = held.points[adopt(signals, held, vectors.sizes) if row == walk else row]
            write_plan(rules, signals, vectors, slots, a, owner.column, bench)
            owner.worth, owner.action = target, a
        if row == walk:
            search.tried += 1
            search.quiet = 0 if search.kept or now.change > p.threshold else search.quiet + 1
        else:
            now.change = max(now.change, gain)
        now.s, now.last, now.before = row, row, before
        now.steps += 1

        full = search.used == walk
        if search.tried == TRIALS or (full and (row == walk or _following(held, row) == walk)):
            sweep.changes[now.sweeps % len(sweep.changes)] = now.last_change = now.change
            now.converged = now.change <= p.threshold and (search.quiet >= PATIENCE or row != walk)
            now.sweeps += 1
            now.s = -1


@inline
def _following(held: Points, row: int) -> int:
    """The next kept belief, or else the walk's."""
    row += 1
    while row < held.search[0].used and held.points[row].group < 0:
        row += 1
    return row if row < held.search[0].used else len(held.points) - 1


class PointBased(BeliefPlanner):
    name = "point-based"
    title = "Point-based value iteration"
    tag = "in fog"
    summary = "Backs up beliefs in place of states, so it knows what a look round is worth."
    rank = 20
    schema = Backing
    learned = ()
    tables: Tables

    def __init__(self, setting: Setting, seed: int) -> None:
        self.seed = seed
        super().__init__(setting, seed)

    @classmethod
    def space_of(cls, model: Model) -> Space:
        rows, alike = _rows(signals_of(model)), widest(signals_of(model))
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
        """The slow part of `allocate` is done here, where calling it off leaves the run as it was."""
        simple_plans(setting.model)

    def allocate(self) -> Tables:
        model, signals = self.setting.model, self.signals
        size, width, sure = model.n_slots, widest(signals), signals.members
        spare = min(self.setting.parameters.beliefs, MAX_ENTRIES // _rows(signals)) if width > 1 else 0
        plans = simple_plans(model)
        search, points = np.zeros(1, SEARCH), np.zeros(size + spare + 1, POINT)
        search["used"], points["group"] = size, -1
        points["group"][:size], points["column"][:size] = signals.group, signals.place
        points["worth"][:size] = plans.max(axis=0)
        chances = np.zeros((len(points), width))
        chances[sure, signals.place[sure]] = 1
        # Column j of a group begins as the best simple plan for the group's state j.
        owners = np.minimum(signals.bounds[signals.group[sure], None] + np.arange(width), len(sure) - 1)
        alpha = np.zeros((size, width + spare))
        alpha[sure, :width] = plans[plans.argmax(axis=0)[sure[owners]], sure[:, None]]
        sure_q, working = action_values(model, plans.max(axis=0)), np.zeros((2, len(model.actions)))
        sizes = np.diff(signals.bounds)
        return Tables(search, seeded(self.seed), points, chances, alpha, sizes, sure_q, working)

    def run_kernel(self) -> None:
        rules = self.setting.model.dynamics
        advance(rules, self.signals, self.state, self.tables, *self._room(), self.setting.packed)

    def adapt(self, setting: Setting) -> None:
        """Plans for another world promise what this one may not pay, so an edited world is planned anew."""
        old = self.setting
        super().adapt(setting)
        rules = [(*model.dynamics, *signals_of(model)) for model in (old.model, setting.model)]
        if setting.space.same_as(old.space) and not all(map(np.array_equal, *rules)):
            self.tables, self.status["last"] = self.allocate(), -1
        self.tables.search["quiet"] = 0

    @property
    def n_beliefs(self) -> int:
        """How many it backs up in a sweep, one for each state among them."""
        return int(self.tables.sizes.sum())

    @property
    def start_value(self) -> float:
        nothing = Belief(self.signals.members[:0], np.zeros(0))
        return float(unbounded(self._look_ahead(nothing, START, self._room())[1]))

    def q_of_belief(self, belief: Belief) -> Floats:
        model, room = self.setting.model, self._room()
        reward, ahead = np.transpose([self._look_ahead(belief, a, room) for a in range(len(model.actions))])
        return unbounded(reward + model.gamma * ahead)

    def values(self) -> Floats:
        return unbounded(self.tables.points["worth"][: self.setting.space.size])

    def q(self) -> Floats:
        return unbounded(self.tables.sure_q)

    def policy(self) -> Floats:
        return greedy(self.tables.sure_q, self.setting.space.allowed, self.accuracy)

    def layers(self) -> dict[str, Layer]:
        size = self.setting.space.size

        def latest() -> Floats:
            return self._last_belief().spread(size) if self.n_updates else np.zeros(size)

        return {"belief": Layer("Belief", "The belief that was backed up last.", False, latest)}

    def facts(self) -> list[tuple[str, str]]:
        return [*super().facts(), ("Beliefs kept", f"{self.n_beliefs:,}")]

    def explain(self, update: int) -> Explanation:
        return explain_belief(
            self.last_setting.model,
            self._last_belief(),
            self.tables.working,
            float(self.status["before"]),
            found=self.status["last"] == len(self.tables.points) - 1,
            kept=bool(self.tables.search[0]["kept"]),
        )

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"beliefs": self.n_beliefs}

    @property
    def _vectors(self) -> Vectors:
        return Vectors(self.tables.alpha, self.tables.sizes)

    def _room(self) -> tuple[Forecast, Bench]:
        return Forecast.blank(self.signals), Bench.blank(self.signals, self._vectors)

    def _look_ahead(self, belief: Belief, a: int, room: tuple[Forecast, Bench]) -> tuple[float, float]:
        return look_ahead(self.setting.model.dynamics, self.signals, self._vectors, *belief, a, *room)

    def _last_belief(self) -> Belief:
        row = self.status["last"]
        slots = members(self.signals, self.tables.points["group"][row])
        return Belief(slots, self.tables.chances[row, : len(slots)])


def _rows(signals: Signals) -> int:
    return max(len(signals.group), len(signals.observation))
