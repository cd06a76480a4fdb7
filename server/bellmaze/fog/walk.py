"""One episode in fog: where the agent really is, and what it believes."""

from typing import Any, NamedTuple, Self

import numpy as np

from bellmaze.algorithms.core.algorithm import greedy
from bellmaze.algorithms.hidden_state.beliefs import Belief, forecast, posterior, readings
from bellmaze.algorithms.hidden_state.planning import BeliefPlanner
from bellmaze.algorithms.hidden_state.signals import START, observation_name, signals_of
from bellmaze.algorithms.hidden_state.vectors import ENDLESS
from bellmaze.errors import Document, InputError, unknown
from bellmaze.fog.bayes import BayesUpdate, explain_update
from bellmaze.formats import load
from bellmaze.runs.run import Run
from bellmaze.world.document import Count
from bellmaze.world.model import Floats


class Arrival(NamedTuple):
    """One step of a walk. The first has no action, and the last of an episode has no observation."""

    action: str | None
    reward: float
    slot: int
    signal: int | None


class Advice(NamedTuple):
    q: dict[str, float]  # Q(b, a) of each action on offer
    action: str


class _Seed(Document):
    seed: Count


class Walk:
    """`source` is a world, or a run of `qmdp` or `point-based`, which can then choose the actions."""

    def __init__(self, source: object, seed: int = 0) -> None:
        self.run = source if isinstance(source, Run) else None
        self.model = (self.run.world if self.run else load(source)).model
        self.seed = _Seed.read({"seed": seed}).seed
        self.arrivals: list[Arrival] = []
        self.current: Belief | None = None  # the belief, or None once the episode has ended
        self._rng = np.random.default_rng(self.seed)
        self._arrive(START, 0.0, self._draw(self.model.start))

    @property
    def state(self) -> str:
        """Where the agent really is."""
        return self.model.name(self.arrivals[-1].slot)

    @property
    def observation(self) -> str | None:
        z = self.arrivals[-1].signal
        return None if z is None else observation_name(self.model, z)

    @property
    def belief(self) -> dict[str, float]:
        """The chance of each state that it may be in."""
        if self.current is None:
            return {}
        pairs = zip(self.current.slots.tolist(), self.current.chances.tolist(), strict=True)
        return {self.model.name(s): p for s, p in pairs if p}

    @property
    def steps(self) -> int:
        return len(self.arrivals) - 1

    @property
    def over(self) -> bool:
        """The episode has ended, or was cut at the step limit."""
        return self.current is None or self.steps >= self.model.dynamics.step_limit

    @property
    def actions(self) -> list[str]:
        """The actions on offer now."""
        offered = np.flatnonzero(self.model.allowed[self.arrivals[-1].slot])
        return [] if self.over else [self.model.actions[a] for a in offered]

    @property
    def total(self) -> float:
        """The return so far."""
        return sum(self.model.gamma**t * arrival.reward for t, arrival in enumerate(self.arrivals[1:])) + 0.0

    def step(self, action: str | None = None) -> Self:
        """Takes the action, or else the planner's choice."""
        action = self.advice().action if action is None else action
        self._check_going_on()
        if action not in self.actions:
            raise unknown("action", action, self.actions)
        a = self.model.actions.index(action)
        outcomes = self.model.outcomes(self.arrivals[-1].slot, a)
        _, slot, reward = outcomes[self._draw(np.array([p for p, _, _ in outcomes]))]
        self._arrive(a, reward, slot)
        return self

    def advice(self, planner: BeliefPlanner | None = None) -> Advice:
        """The planner's Q(b, a) for the present belief, and its choice. Ties are broken at random."""
        board = planner or (self.run and self.run.timeline.boards[0])
        if not isinstance(board, BeliefPlanner):
            raise InputError("this walk has no planner. Name an action, or walk a run of qmdp or point-based")
        if planner is None and board.setting.model is not self.model:
            raise InputError("the run's world has changed since this walk began. Begin another")
        self._check_going_on()
        assert self.current
        q = board.q_of_belief(self.current)
        offered = self.model.allowed[self.arrivals[-1].slot]
        best = np.flatnonzero(greedy(q.clip(-ENDLESS, ENDLESS)[None], offered[None], board.accuracy))
        a = best[int(np.random.default_rng([self.seed, len(self.arrivals)]).random() * len(best))]
        return Advice(dict(zip(self.actions, q[offered].tolist(), strict=True)), self.model.actions[a])

    def update(self) -> BayesUpdate | None:
        """The last update of the belief. The end of an episode has none."""
        z = self.arrivals[-1].signal
        if self.current is None or z is None:
            return None
        return explain_update(self.model, *self._last_update, z, self.current)

    def explain(self) -> dict[str, Any]:
        update = self.update()
        return update.model_dump() if update else {"text": f"The episode has ended in {self.state}."}

    def _check_going_on(self) -> None:
        if self.over:
            raise InputError("this walk is over. Begin another")

    def _draw(self, chances: Floats) -> int:
        cumulative = np.cumsum(chances)
        return int(np.searchsorted(cumulative / cumulative[-1], self._rng.random(), side="right"))

    def _arrive(self, a: int, reward: float, slot: int) -> None:
        signals = signals_of(self.model)
        z = None
        predicted = forecast(self.model.dynamics, signals, self.current, a)
        self._last_update = (self.current, a, predicted)
        self.current = None
        if self.model.acting[slot]:
            begin, end = readings(signals, a, slot)
            z = int(signals.signal[begin + self._draw(signals.prob[begin:end])])
            self.current = posterior(signals, predicted, a, z)
        self.arrivals.append(Arrival(None if a == START else self.model.actions[a], reward, slot, z))
