"""The exact answer beside an algorithm's estimate."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order

from bellmaze.algorithms.core.algorithm import Algorithm, Setting
from bellmaze.exact import Note, Solution, evaluate_model, solve_model
from bellmaze.exact.rules import SOLVING
from bellmaze.progress import report
from bellmaze.world.lazy import lazy
from bellmaze.world.model import Flags, Floats, Model
from bellmaze.world.tables import uniform


class Reference(NamedTuple):
    notes: list[Note]
    total_reward: float  # to be expected of the optimal policy, or of the one predicted


class _Once:
    """A solution worked out on first use, by one thread. Others wait, and take over if it gives up."""

    def __init__(self, solve: Callable[[], Solution]) -> None:
        self._solve, self._lock = solve, Lock()
        self._solution: Solution | None = None

    def __call__(self) -> Solution:
        while not self._lock.acquire(timeout=0.05):
            report(SOLVING)
        try:
            self._solution = self._solution or self._solve()
            return self._solution
        finally:
            self._lock.release()


class Evaluator:
    """What the algorithms in one setting are after: v_π if they predict, otherwise v* and q*.

    All arrays are by slot of the model. An agent that sees less is judged by what it believes in each state.
    """

    def __init__(self, setting: Setting, predicts: bool, others: Collection["Evaluator"] = ()) -> None:
        """Nothing is solved until it is asked for. `others` may have solved this model already."""
        self.setting, self.model, self.predicts = setting, setting.model, predicts
        same = (other._optimum for other in others if other.model is self.model)
        self._optimum: _Once = next(same, None) or _Once(partial(solve_model, self.model))
        policy = setting.policy if predicts else None
        self._target = self._optimum if policy is None else _Once(partial(evaluate_model, self.model, policy))
        self.reference: Reference | None = next(
            (t.reference for t in others if t._target is self._target), None
        )

    @property
    def optimum(self) -> Solution:
        return self._optimum()

    @property
    def target(self) -> Solution:
        return self._target()

    def solve_reference(self) -> None:
        """Works out `reference`. It reads no board, so it may run beside one."""
        policy = self.setting.policy if self.predicts else self.optimum.policy
        assert policy is not None
        undiscounted = replace(self.model, dynamics=self.model.dynamics._replace(gamma=1.0))
        self.reference = Reference(self.target.notes, evaluate_model(undiscounted, policy).start_value)

    def errors(self, board: Algorithm) -> Floats:
        """[S] Estimate minus truth."""
        return np.where(self.model.acting, minus(self.by_slot(board.values()), self.target.values), np.nan)

    def rms_error(self, board: Algorithm) -> float:
        """Over the action values if the method learns those, otherwise over the state values.

        States that the agent cannot get to, and unbounded values, are left out.
        """
        counted = self.model.acting if board.unit == "sweep" else self._within_reach
        q = board.q() if board.learns_q else None
        if q is None:
            errors = self.errors(board)[counted]
        else:
            errors = minus(self.by_slot(q), self.target.q)[counted[:, None] & self.model.allowed]
        errors = errors[np.isfinite(errors)]
        return float(np.sqrt(np.mean(errors**2))) if len(errors) else np.nan

    def policy_of(self, board: Algorithm) -> Floats:
        """[S, A] The board's greedy policy as it acts in the world."""
        return self._acted(board.policy())

    def behaviour_of(self, board: Algorithm) -> Floats:
        """[S, A] The policy that the board follows."""
        given = self.setting.policy if self.predicts else None
        return self._acted(board.behaviour()) if given is None else given

    def _acted(self, table: Floats) -> Floats:
        if self.setting.space.observations is None:
            return table
        policy = self.by_slot(table) * self.model.allowed
        totals = policy.sum(axis=1, keepdims=True)
        return np.where(totals > 0, policy / np.maximum(totals, 1e-300), uniform(self.model.allowed))

    def mistakes(self, board: Algorithm) -> Flags:
        """[S, A] Arrows that the truth does not have."""
        return np.asarray((self.policy_of(board) > 0) & (self.target.policy == 0))

    def greedy_value(self, board: Algorithm) -> float:
        """The exact value, from the start, of acting greedily."""
        return evaluate_model(self.model, self.policy_of(board)).start_value

    def is_optimal(self, board: Algorithm) -> bool:
        """Whether acting greedily from the start is as good as can be."""
        policy, best = self.policy_of(board), self.optimum
        wrong = ((policy > 0) & (best.policy == 0)).any(axis=1)
        if wrong[self.model.dynamics.starts].any() or wrong[reachable(self.model, policy > 0)].any():
            return False
        # With no discount, best actions alone may still wait for ever.
        return self.model.gamma < 1 or bool(np.isclose(self.greedy_value(board), best.start_value))

    def by_slot(self, table: NDArray[Any]) -> NDArray[Any]:
        space = self.setting.space
        return table if space.observations is None else table[space.of_slot]

    @lazy
    def _within_reach(self) -> Flags:
        policy = self.setting.policy if self.predicts else None
        return reachable(self.model, self.model.allowed if policy is None else policy > 0) & self.model.acting


def minus(estimate: Floats, exact: Floats) -> Floats:
    """NaN, which is neither drawn nor counted, where both are unbounded the same way."""
    with np.errstate(invalid="ignore"):
        return estimate - exact


def reachable(model: Model, taken: Flags) -> Flags:
    """[S] Where the actions marked in `taken` can lead from the start."""
    rules, root = model.dynamics, model.n_slots
    counts = np.diff(rules.first) * taken.ravel()
    heads = np.append(rules.next[np.repeat(taken.ravel(), np.diff(rules.first))], rules.starts)
    first = np.concatenate([[0], np.cumsum(counts.reshape(root, -1).sum(axis=1)), [len(heads)]])
    graph = csr_array((np.ones(len(heads)), heads, first), shape=(root + 1, root + 1))
    found = np.zeros(root + 1, np.bool_)
    found[breadth_first_order(graph, root, return_predecessors=False)] = True
    return found[:root]
