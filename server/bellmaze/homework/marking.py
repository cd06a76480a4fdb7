"""A student's tables beside the exact answer, for `check` and for the live page alike."""

import numpy as np

from bellmaze.algorithms.core.algorithm import Setting
from bellmaze.algorithms.core.estimates import Estimates
from bellmaze.algorithms.core.greedy import greedy
from bellmaze.algorithms.core.space import Space, states
from bellmaze.exact import action_values
from bellmaze.homework.tables import Kind
from bellmaze.runs.evaluator import Evaluator
from bellmaze.world.lazy import lazy
from bellmaze.world.model import Flags, Floats, Model

Tables = dict[Kind, Floats]  # by slot, NaN where the student gave no entry


def evaluator_of(model: Model, following: Floats | None) -> Evaluator:
    """The optimal values, or those of the policy `following`."""
    return Evaluator(Setting(model, states(model), None, None, following), following is not None)


def gaps(estimate: Floats, exact: Floats) -> Floats:
    """The absolute error of each entry. It is infinite for a missing entry, and 0 for equal infinities."""
    with np.errstate(invalid="ignore"):
        distance = np.nan_to_num(np.abs(estimate - exact), nan=np.inf, posinf=np.inf)
    return np.where(estimate == exact, 0, distance)


class Estimate(Estimates):
    """What follows from the tables that were handed over. `Evaluator` judges it as it does an algorithm."""

    def __init__(self, model: Model, tables: Tables) -> None:
        self.model = model
        self.tables = tables

    @property
    def space(self) -> Space:
        return states(self.model)

    @property
    def learns_q(self) -> bool:
        return "q" in self.tables

    def values(self) -> Floats:
        if self.learns_q and "values" not in self.tables:
            best = np.fmax.reduce(np.where(self.model.allowed, self.tables["q"], np.nan), axis=1)
            return np.where(self.model.acting, best, 0)
        return self.tables.get("values", np.full(self.model.n_slots, np.nan))

    def q(self) -> Floats | None:
        return self._q

    def policy(self) -> Floats:
        """The given policy, or else the greedy one. It is uniform in a state with no entries."""
        fallback = greedy(self._known_q, self.model.allowed)
        given = self.tables.get("policy", fallback)
        return np.where(np.isnan(given), fallback, given)

    def touched(self) -> Flags:
        """[S] The states for which the tables have entries. An all-zero row of Q counts as none."""
        if "policy" in self.tables:
            return np.asarray(~np.isnan(self.tables["policy"]).any(axis=1))
        if self.learns_q:
            return np.asarray(np.nan_to_num(self.tables["q"]).any(axis=1))
        return ~np.isnan(self.values())

    @lazy
    def _q(self) -> Floats | None:
        if self.learns_q or "values" not in self.tables:
            return self.tables.get("q")
        values = self.values()
        return action_values(self.model, np.where(np.isnan(values), 0, values))

    @lazy
    def _known_q(self) -> Floats:
        """Q with every entry finite. Missing entries are the lowest, so that they are never greedy."""
        q = np.zeros(self.model.allowed.shape) if self._q is None else self._q
        return np.nan_to_num(q, nan=-1e300, posinf=1e300, neginf=-1e300)
