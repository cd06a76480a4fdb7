"""`Evaluator`: the one place that says what a policy is worth, and how far its estimates are off."""

import hashlib
from functools import partial
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bellmaze import memory
from bellmaze.algorithms.core.algorithm import Setting
from bellmaze.algorithms.core.estimates import Estimates
from bellmaze.algorithms.core.planner import Planner
from bellmaze.exact import Note, Solution, evaluate_model, room_to_solve, solve_model
from bellmaze.exact.reach import reachable
from bellmaze.exact.rules import SOLVING, Rules
from bellmaze.progress import holding, recovering
from bellmaze.runs.evaluation import Evaluation, evaluate_agent, likeliest_actions
from bellmaze.runs.evaluation.results import row_shares
from bellmaze.runs.evaluation.totals import expected_total_reward
from bellmaze.world.lazy import lazy
from bellmaze.world.model import Flags, Floats, Model
from bellmaze.world.sharing import Shared
from bellmaze.world.tables import uniform


class Reference(NamedTuple):
    """What the page shows of the exact solution beside a run."""

    notes: list[Note]
    total_reward: float  # expected of an episode under the optimal policy, or under the one predicted


class _Truth:
    """The exact answer for a model and a policy. One thread works it out on first use, and others wait."""

    def __init__(self, model: Model, policy: Floats | None) -> None:
        """No policy stands for the optimal one."""
        self.reference: Reference | None = None
        self._model = model
        self._policy = policy
        self._solution: Solution | None = None
        self._solving = Lock()
        self._describing = Lock()

    @staticmethod
    def of(model: Model, policy: Floats | None) -> "_Truth":
        """The same object for all who ask at one time."""
        digest = None if policy is None else hashlib.sha256(policy.tobytes()).digest()
        return _truths.get((id(model), digest), partial(_Truth, model, policy))

    def solution(self) -> Solution:
        with holding(self._solving, SOLVING):
            if self._solution is None:
                model = self._model
                solution = solve_model(model) if self._policy is None else evaluate_model(model, self._policy)
                with recovering():  # it is too late to refuse
                    memory.count([solution.values, solution.q, solution.policy])
                self._solution = solution
            return self._solution

    def find_reference(self) -> None:
        solution = self.solution()
        policy = solution.policy if self._policy is None else self._policy
        with holding(self._describing, SOLVING):
            if self.reference is None:
                with room_to_solve(self._model):
                    self.reference = Reference(solution.notes, expected_total_reward(self._model, policy))


_truths: Shared[_Truth] = Shared(SOLVING)


class Evaluator:
    """Evaluates the boards of one setting. Their target is v_π if they predict, and otherwise v* and q*.

    All arrays are by slot of the model. In fog, each state shows the estimate of its typical observation, and
    the exact values are those of an agent that sees its state.
    """

    def __init__(self, setting: Setting, predicts: bool) -> None:
        """Nothing is solved until it is asked for. Evaluators of one model share its solution."""
        self.setting = setting
        self.model = setting.model
        self.predicts = predicts
        self._predicted = setting.policy if predicts else None
        self._optimum = _Truth.of(self.model, None)
        self._target = _Truth.of(self.model, self._predicted)

    @property
    def optimum(self) -> Solution:
        return self._optimum.solution()

    @property
    def target(self) -> Solution:
        return self._target.solution()

    @property
    def reference(self) -> Reference | None:
        """None until `solve_reference` has been called, here or on an evaluator of the same target."""
        return self._target.reference

    def solve_reference(self) -> None:
        """It reads no board, so it may run in another thread than the board does."""
        self._target.find_reference()

    # What a policy is worth

    def evaluate(self, board: Estimates) -> Evaluation:
        """What the board's policy earns with no more learning or exploring, on what the agent can observe."""
        return evaluate_agent(self.setting.space, board)

    def is_optimal(self, board: Estimates) -> bool:
        """Whether the policy's likeliest actions earn the optimal value from the start.

        That is the value of an agent that sees its state, so in fog it may be out of reach.
        """
        return evaluate_agent(self.setting.space, board, likeliest=True).attains(self.optimum)

    # How far the estimates are off

    def errors(self, board: Estimates) -> Floats:
        """[S] Estimate minus exact value."""
        return np.where(self.model.acting, minus(self.by_slot(board.values()), self.target.values), np.nan)

    def rms_error(self, board: Estimates) -> float:
        """Over the action values if the method learns those, otherwise over the state values.

        States that the agent cannot get to, and unbounded values, are left out.
        """
        counted = self.model.acting if isinstance(board, Planner) else self._within_reach
        q = board.q() if board.learns_q else None
        if q is None:
            errors = self.errors(board)[counted]
        else:
            errors = minus(self.by_slot(q), self.target.q)[counted[:, None] & self.model.allowed]
        errors = errors[np.isfinite(errors)]
        return float(np.sqrt(np.mean(errors**2))) if len(errors) else np.nan

    def mistakes(self, board: Estimates) -> Flags:
        """[S, A] The policy's likeliest actions that are not among the best."""
        return np.asarray((likeliest_actions(self.policy_of(board)) > 0) & (self.target.policy == 0))

    # The board's tables, by state

    def by_slot(self, table: NDArray[Any]) -> NDArray[Any]:
        space = self.setting.space
        return table if space.observations is None else table[space.of_slot]

    def policy_of(self, board: Estimates) -> Floats:
        """[S, A] The arrows of the learned policy. In fog, only `evaluate` can say what it earns."""
        return self._arrows(board.policy())

    def behaviour_of(self, board: Estimates) -> Floats:
        """[S, A] The arrows of the policy that the board follows."""
        return self._arrows(board.behaviour()) if self._predicted is None else self._predicted

    def chain_policy(self, board: Estimates) -> Floats:
        """[S, A] The policy that makes the board's Markov chain: the one that it predicts or has learned.

        An agent with memory or a belief is no chain over states, so its arrows stand in for it.
        """
        if self._predicted is not None:
            return self._predicted
        policy = self.evaluate(board).state_policy
        return self.policy_of(board) if policy is None else policy

    def _arrows(self, table: Floats) -> Floats:
        if self.setting.space.observations is None:
            return table
        policy = self.by_slot(table) * self.model.allowed
        return np.where(policy.any(axis=1, keepdims=True), row_shares(policy), uniform(self.model.allowed))

    @lazy
    def _within_reach(self) -> Flags:
        policy = uniform(self.model.allowed) if self._predicted is None else self._predicted
        return reachable_under(self.model, policy) & self.model.acting


def minus(estimate: Floats, exact: Floats) -> Floats:
    """The difference. Where both are the same infinity it is NaN, which is neither drawn nor counted."""
    with np.errstate(invalid="ignore"):
        return estimate - exact


def reachable_under(model: Model, policy: Floats) -> Flags:
    """[S] The states that a policy can lead to from the start."""
    return reachable(Rules.of(model).under(policy), model.start > 0)
