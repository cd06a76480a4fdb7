"""QMDP (Littman, Cassandra and Kaelbling, 1995): plan as if the fog would lift after one more step.

It finds the action values of the world seen in full, and weighs them by the belief: Q(b, a) = Σ b(s) Q(s, a).
That is an upper bound on the true value, and it never pays for information.
"""

import numpy as np
from scipy.sparse import csr_array

from bellmaze.algorithms.core.greedy import best_of
from bellmaze.algorithms.display import Explanation, explain_max_backup, shows
from bellmaze.algorithms.hidden_state.beliefs import Belief
from bellmaze.algorithms.hidden_state.display import BeliefPlannerDisplay
from bellmaze.algorithms.hidden_state.planning import BeliefPlanner
from bellmaze.algorithms.planning.value_iteration import ValueIteration
from bellmaze.world.model import Floats


class Qmdp(BeliefPlanner, ValueIteration):
    name = "qmdp"
    title = "QMDP"
    tag = "hopes the fog lifts"
    summary = "Plans as if it could see, then weighs each state's action values by its belief."
    rank = 10

    def q_of_belief(self, belief: Belief) -> Floats:
        return np.asarray((belief.chances[:, None] * self.q()[belief.slots]).sum(axis=0))

    @property
    def start_value(self) -> float:
        model = self.setting.model
        signals = self.signals
        arrivals = csr_array((signals.prob, signals.signal, signals.first))[-model.n_slots :]
        joint = arrivals.T.multiply(model.start)  # [Z, S] of the first signal and the first state
        offered = model.allowed[signals.members[signals.bounds[signals.group_of_signal]]]
        return float(best_of(np.asarray(joint @ self.q()), offered).sum())


@shows(Qmdp)
class QmdpDisplay(BeliefPlannerDisplay):
    algorithm: Qmdp

    def explain(self, update: int) -> Explanation:
        explanation = explain_max_backup(self.algorithm)
        explanation.text += " In fog, it weighs these sums by its belief."
        return explanation
