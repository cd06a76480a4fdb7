"""Exact evaluation: the Markov chain of a world and an agent together, solved as a linear system."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bellmaze.exact import Solution, evaluate_model
from bellmaze.exact.reach import matrix, reachable
from bellmaze.exact.rules import Rules
from bellmaze.runs.evaluation.results import COUNTED_STEPS, Evaluation, row_shares
from bellmaze.world.lazy import lazy
from bellmaze.world.model import Flags, Floats, Ints, Model, assemble
from bellmaze.world.tables import uniform

END = 0  # the node of an unfolded chain in which all episodes end


class Unfolded(NamedTuple):
    """A chain of N nodes with K outcomes. A node is a true state together with what the agent has in mind."""

    slots: Ints  # [N] the true state of each node
    chances: Floats  # [N, A] of the agent's actions there
    start: Floats  # [N]
    first: Ints  # [N + 1] where each node's outcomes begin in the next three
    next: Ints  # [K]
    prob: Floats  # [K]
    reward: Floats  # [K]


class Exact(Evaluation):
    """Nothing is solved until it is asked for."""

    sampling = None

    def __init__(self, model: Model, chain: Model, policy: Floats, slots: Ints, chances: Floats) -> None:
        """`chain` under `policy` stands for the agent in `model`. The last two are as in `Unfolded`."""
        self.model = model
        self.chain = chain
        self.policy = policy
        self.slots = slots
        self._chances = chances

    @classmethod
    def of_policy(cls, model: Model, policy: Floats) -> "Exact":
        """For an agent whose chances [S, A] depend on nothing but the true state."""
        exact = cls(model, model, policy, np.arange(model.n_slots, dtype=np.int32), policy)
        exact.state_policy = policy
        return exact

    @classmethod
    def of_unfolded(cls, model: Model, nodes: Unfolded) -> "Exact":
        rules = assemble(model.gamma, None, (nodes.first, nodes.next, nodes.prob, nodes.reward), nodes.start)
        is_state = np.ones(len(nodes.slots), np.bool_)
        names = [model.name(slot) for slot in nodes.slots.tolist()]
        chain = Model(rules, ("act",), is_state, None, names, model.compile_sight)
        return cls(model, chain, uniform(chain.allowed), nodes.slots, nodes.chances)

    @property
    def start_value(self) -> float:
        return self._solution.start_value

    @property
    def values(self) -> Floats:
        starts = self.chain.dynamics.starts
        shares = self.chain.start[starts] * self._solution.values[starts]
        with np.errstate(invalid="ignore"):
            return np.bincount(self.slots[starts], shares, self.model.n_slots) / self.model.start

    @lazy
    def moves(self) -> Floats:
        onward = matrix(self._transitions).T
        visits = self.chain.start
        for _ in range(COUNTED_STEPS - 1):
            visits = self.chain.start + onward @ visits
        return row_shares(self._by_slot(visits))

    def attains(self, optimum: Solution) -> bool:
        taken = self._by_slot(reachable(self._transitions, self.chain.start > 0)) > 0
        if (taken & (optimum.policy == 0)).any():
            return False
        # With no discount, best actions alone may still wait for ever.
        return self.model.gamma < 1 or bool(np.isclose(self.start_value, optimum.start_value))

    @lazy
    def unfinished(self) -> float:
        """If ending pays 1 and nothing is discounted, the start's value is the chance of ending."""
        rules = self.chain.dynamics
        pay_for_ending = np.where(self.chain.acting[rules.next], 0.0, 1.0)
        ending = replace(self.chain, dynamics=rules._replace(gamma=1.0, reward=pay_for_ending))
        return max(0.0, round(1 - evaluate_model(ending, self.policy).start_value, 6))

    @lazy
    def _solution(self) -> Solution:
        return evaluate_model(self.chain, self.policy)

    @lazy
    def _transitions(self) -> Rules:
        return Rules.of(self.chain).under(self.policy)

    def _by_slot(self, weights: Floats | Flags) -> Floats:
        """[S, A] The weighted sum of the chances of all nodes in each true state."""
        columns = [
            np.bincount(self.slots, weights * chances, self.model.n_slots) for chances in self._chances.T
        ]
        return np.column_stack(columns)
