"""A learner's policy, frozen and evaluated exactly.

In fog a policy is not one of the world's states, so it is unfolded into a Markov chain whose nodes are
pairs of a true state and what the agent has in mind there.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from bellmaze.algorithms.core.learner import Learner
from bellmaze.algorithms.core.memory import HistorySpace
from bellmaze.algorithms.hidden_state.beliefs import readings
from bellmaze.algorithms.hidden_state.signals import START, signals_of
from bellmaze.errors import InputError
from bellmaze.exact import evaluate_model
from bellmaze.runs.run import Run
from bellmaze.world.model import Floats, Model, assemble
from bellmaze.world.tables import by_state, plain_number, uniform

MAX_OUTCOMES = 200_000  # of the chain
HORIZON = 50  # steps over which the moves made in each state are counted


class _Node(NamedTuple):
    slot: int
    mind: tuple[int, ...]  # a history, laid out as in `histories`


@dataclass(frozen=True)
class Verdict:
    model: Model
    start_value: float
    stuck: float  # the chance that an episode never ends
    values: Floats  # [S] of an episode that begins there; NaN where none does
    moves: Floats  # [S, A] how often it takes each action in each true state

    def to_dict(self) -> dict[str, Any]:
        values = by_state(self.model.names, self.values, self.model.start > 0)
        return {"start_value": plain_number(self.start_value), "stuck": self.stuck, "values": values}


def freeze(run: Run, *, board: int = 0) -> Verdict:
    """How a learner does once it stops learning and exploring. Where it never was, it acts at random."""
    if not isinstance(run, Run):
        raise InputError(f"expected a Run, not {run!r:.60}")
    learner = run._board(board)
    if not isinstance(learner, Learner):
        raise InputError(f"{learner.title} plans with the model. Only a learner's policy can be frozen")
    return Frozen(learner).verdict()


class Frozen:
    def __init__(self, learner: Learner) -> None:
        space = learner.setting.space
        self.model, self.policy = space.model, learner.policy()
        self.memory: int = learner.setting.parameters.memory
        known = isinstance(space, HistorySpace)
        minds = learner.state.histories[: learner.status["n_histories"]] if known else np.c_[: space.size]
        self.rows = {tuple(mind): row for row, mind in enumerate(minds.tolist())}

    def verdict(self) -> Verdict:
        model = self.model
        chain, slots, chances = self._unfold()
        values, start = evaluate_model(chain, uniform(chain.allowed)).values, chain.start
        rules = chain.dynamics
        ending = replace(chain, dynamics=rules._replace(gamma=1.0, reward=(rules.next == 0) * 1.0))
        ends = evaluate_model(ending, uniform(chain.allowed)).start_value

        onward = csr_array((rules.prob, rules.next, rules.first), shape=(len(slots),) * 2).T
        visits = start
        for _ in range(HORIZON):
            visits = start + onward @ visits
        moves = np.zeros(model.allowed.shape)
        np.add.at(moves, slots, visits[:, None] * chances)
        moves /= np.maximum(moves.sum(axis=1, keepdims=True), 1e-300)

        first = rules.starts
        with np.errstate(invalid="ignore"):
            shares = start[first] * values[first]
            by_start = np.bincount(slots[first], shares, model.n_slots) / model.start
            return Verdict(model, float(shares.sum()), max(0.0, round(1 - ends, 6)), by_start, moves)

    def _unfold(self) -> tuple[Model, Any, Floats]:
        """The chain, and each node's slot and chances of the actions. Node 0 is the end of an episode."""
        model, nodes = self.model, [_Node(0, ())]
        numbers: dict[_Node | None, int] = {None: 0}

        def number(node: _Node | None) -> int:
            if node and numbers.setdefault(node, len(nodes)) == len(nodes):
                nodes.append(node)
            return numbers[node]

        starts: dict[int, float] = defaultdict(float)
        for slot in model.dynamics.starts.tolist():
            for p, node in self._arrivals((-1,) * self.memory, START, slot):
                starts[number(node)] += model.start[slot] * p
        first, chances = [0, 0], [np.zeros(len(model.actions))]
        outcomes: list[tuple[int, float, float]] = []
        for here in filter(lambda node: node.mind, nodes):
            chances.append(self._chances(here))
            for a in np.flatnonzero(chances[-1]).tolist():
                past = (*here.mind[:-1], here.mind[-1] * len(model.actions) + a)[1:]
                for p, slot, r in model.outcomes(here.slot, a):
                    arrivals = self._arrivals(past, a, slot)
                    outcomes += [(number(node), chances[-1][a] * p * seen, r) for seen, node in arrivals]
            first.append(len(outcomes))
            if len(outcomes) > MAX_OUTCOMES:
                raise InputError(
                    f"this policy unfolds into more than {MAX_OUTCOMES:,} outcomes, which is the limit. "
                    "Use a smaller world, less noise or less memory"
                )
        reached, prob, reward = np.array(outcomes).T.copy()
        start = np.bincount(list(starts), list(starts.values()), len(nodes)).astype(np.float64)
        rules = assemble(
            model.gamma, None, (np.array(first, np.int32), reached.astype(np.int32), prob, reward), start
        )
        slots = np.array([node.slot for node in nodes])
        names = [model.name(slot) for slot in slots.tolist()]
        return (
            Model(rules, ("act",), np.ones(len(nodes), np.bool_), None, names, model.look),
            slots,
            np.array(chances),
        )

    def _arrivals(self, past: tuple[int, ...], a: int, slot: int) -> Iterator[tuple[float, _Node | None]]:
        if not self.model.acting[slot]:
            yield 1.0, None
        signals = signals_of(self.model)
        for e in range(*readings(signals, a, slot)):
            yield signals.prob[e], _Node(slot, (*past, int(signals.observation[signals.signal[e]])))

    def _chances(self, node: _Node) -> Floats:
        offered, row = self.model.allowed[node.slot], self.rows.get(node.mind)
        chances = offered * (0.0 if row is None else self.policy[row])
        chances = chances if chances.any() else offered * 1.0
        return np.asarray(chances / chances.sum())
