"""A world under a fixed policy: a Markov chain with rewards."""

from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array

from bellmaze.algorithms.core.rng import WORLD, Streams, draw, seeded
from bellmaze.chains.arguments import slot_of, whole
from bellmaze.chains.classes import FOLLOWING, TRANSIENT, Classes
from bellmaze.errors import InputError, unknown
from bellmaze.exact import evaluate_model, solve_model
from bellmaze.exact.linear import System
from bellmaze.exact.reach import distance_to, matrix
from bellmaze.exact.rules import Rules
from bellmaze.formats import load
from bellmaze.jit import kernel
from bellmaze.progress import report
from bellmaze.world.lazy import lazy
from bellmaze.world.model import Floats, Ints, Model
from bellmaze.world.tables import PolicyTable, plain, read_policy, uniform

MAX_STEPS = 1_000_000
MAX_RESTARTS = 2_000_000  # terminal states times starts
SLICE_OUTCOMES = 100_000_000  # outcomes looked at between two reports


class Path(NamedTuple):
    states: list[str]
    rewards: list[float]  # one fewer


class Chain:
    """Arrays follow `states`. A terminal state stays put, or with `restart`, leads to the start."""

    def __init__(self, model: Model, policy: Floats, restart: bool = False) -> None:
        self.model = model
        self.policy = policy
        self.restart = restart
        listed = model.is_state.copy()
        listed[model.dynamics.next] = True  # a maze's exits lead to a slot of their own
        self.slots = np.flatnonzero(listed)
        self.rank = (np.cumsum(listed) - 1).astype(np.int32)  # of each slot among `states`
        self._ending = ~model.acting[self.slots]
        report(FOLLOWING)
        self._outcomes = self._with_endings(Rules.of(model).under(policy))
        report(FOLLOWING)
        self.P = matrix(self._outcomes)
        self.R: Floats = self._outcomes.rewards()[0][:, 0]

    @lazy
    def states(self) -> list[str]:
        return [self.model.name(s) for s in self.slots.tolist()]

    @lazy
    def classes(self) -> Classes:
        return Classes(self.P)

    def stationary(self, start: str | None = None) -> dict[str, float]:
        """The long-run share of time in each state. In a reducible chain it depends on `start`."""
        return self._named(self.classes.long_run(self._begin(start)))

    def distribution(self, steps: int, start: str | None = None) -> dict[str, float]:
        """The chance of each state after some steps."""
        chances = self._begin(start)
        arrivals = self.P.T
        for t in range(whole("steps", steps, MAX_STEPS)):
            report(FOLLOWING, t / steps)
            chances = np.asarray(arrivals @ chances)
        return self._named(chances)

    def sample(self, steps: int, start: str | None = None, seed: int = 0) -> Path:
        steps = whole("steps", steps, MAX_STEPS)
        seed = whole("seed", seed, 2**53)
        path, rewards = self.walk(self._begin(start), steps, seed)
        return Path([self.states[i] for i in path.tolist()], rewards.tolist())

    def values(self, gamma: float | None = None) -> dict[str, float]:
        """v = (I − γP)⁻¹R, or its limit where that has no inverse. Values stop at a terminal state."""
        model = self.model
        if gamma is not None:
            if isinstance(gamma, bool) or not isinstance(gamma, int | float) or not 0 <= gamma <= 1:
                raise InputError(f"gamma: should be a number from 0 to 1, not {gamma!r:.60}")
            model = replace(model, dynamics=model.dynamics._replace(gamma=float(gamma)))
        return self._named(evaluate_model(model, self.policy).values[self.slots])

    def explain(self) -> str:
        """What kind of chain this is, and what that means for the long run."""
        return self.classes.explain()

    def to_dict(self) -> dict[str, Any]:
        moves: dict[str, dict[str, float]] = {}
        for state, (low, high) in zip(self.states, pairwise(self.P.indptr.tolist()), strict=True):
            report(FOLLOWING)
            reached = [self.states[j] for j in self.P.indices[low:high].tolist()]
            moves[state] = dict(zip(reached, self.P.data[low:high].tolist(), strict=True))
        closed = [{"states": [], "period": period} for period in self.classes.periods.tolist()]
        for state, label in zip(self.states, self.classes.label.tolist(), strict=True):
            if label != TRANSIENT:
                closed[label]["states"].append(state)
        return {
            "P": moves,
            "R": self._named(self.R),
            "values": dict(zip(self.states, plain(np.array([*self.values().values()])), strict=True)),
            "stationary": self.stationary(),
            "classes": closed,
            "text": self.explain(),
        }

    def beginning(self, slot: int | None) -> Floats:
        """All the chance on one slot of the model, or else on the world's start."""
        return self.model.start[self.slots] if slot is None else (self.slots == slot).astype(np.float64)

    def walk(self, start: Floats, steps: int, seed: int) -> tuple[Ints, Floats]:
        """The states of one path, as places in `states`, and its rewards."""
        path = np.empty(steps + 1, np.int32)
        rewards = np.empty(steps)
        streams = seeded(seed)
        slice_steps = 1 + SLICE_OUTCOMES // int(np.diff(self._outcomes.first).max())
        path[0] = _first(start, streams)
        for t in range(0, steps, slice_steps):
            report(FOLLOWING, t / steps)
            _walk(self._outcomes, streams, path[t:], rewards[t : t + slice_steps])
        return path, rewards

    def resolvent(self) -> System | None:
        """Multiplies by (I − γP)⁻¹, with the chain stopped in terminal states. None if singular."""
        continuing = self.model.gamma * ~self._ending
        moves: csr_array[np.float64] = (diags_array(continuing) @ self.P).tocsr()
        endless = self.model.gamma == 1 and (distance_to(self._outcomes, self._ending) < 0).any()
        return None if endless else System(moves, 1 - continuing)

    def __repr__(self) -> str:
        return f"<Chain of {len(self.slots):,} states>"

    def _begin(self, state: str | None) -> Floats:
        return self.beginning(None if state is None else slot_of(self.model, state))

    def _named(self, numbers: Floats) -> dict[str, float]:
        return dict(zip(self.states, numbers.tolist(), strict=True))

    def _with_endings(self, rules: Rules) -> Rules:
        """The outcomes by place in `states`, with those of the terminal states added."""
        ends = np.flatnonzero(self._ending)
        starts = self.model.dynamics.starts
        each = len(starts) if self.restart else 1
        if len(ends) * each > MAX_RESTARTS:
            raise InputError(
                f"restart: {len(ends):,} terminal states would each lead to {each:,} starts; "
                f"the limit is {MAX_RESTARTS:,} such moves"
            )
        reached = np.tile(self.rank[starts], len(ends)) if self.restart else ends
        chances = np.tile(self.model.start[starts], len(ends)) if self.restart else 1.0
        at = np.repeat(rules.first[self.slots[ends]], each)
        counts = np.diff(rules.first)[self.slots] + each * self._ending
        return Rules(
            1,
            np.append(0, np.cumsum(counts)).astype(np.int32),
            np.insert(self.rank[rules.next], at, reached),
            np.insert(rules.prob, at, chances),
            np.insert(rules.reward, at, 0),
        )


@kernel
def _first(start: Floats, streams: Streams) -> int:
    s = draw(streams, WORLD, start, 0, len(start))
    while start[s] == 0:  # rounding can carry a draw past the last start
        s -= 1
    return s


@kernel
def _walk(outcomes: Rules, streams: Streams, path: Ints, rewards: Floats) -> None:
    for t in range(len(rewards)):
        k = draw(streams, WORLD, outcomes.prob, outcomes.first[path[t]], outcomes.first[path[t] + 1])
        path[t + 1] = outcomes.next[k]
        rewards[t] = outcomes.reward[k]


def always(model: Model, action: str, otherwise: Floats) -> Floats:
    """[S, A] The policy that takes one action wherever it is legal."""
    if action not in model.actions:
        raise unknown("action", action, model.actions)
    a = model.actions.index(action)
    return np.where(model.allowed[:, [a]], np.arange(len(model.actions)) == a, otherwise)


def chain(
    world: object, policy: str | PolicyTable = "random", *, action: str | None = None, restart: bool = False
) -> Chain:
    """The chain of `"random"`, `"optimal"` or `{state: {action: probability}}`, or of one `action`."""
    model = load(world).model
    if not isinstance(policy, str):
        table = read_policy(model, policy)
    elif policy in ("random", "optimal"):
        table = uniform(model.allowed) if policy == "random" else solve_model(model).policy
    else:
        raise unknown("policy", policy, ["random", "optimal"])
    return Chain(model, table if action is None else always(model, action, table), restart)
