"""Value iteration (Sutton and Barto, 4.4): give each state the value of its best action, over and over.

    Loop until Δ ≤ θ:
        Δ ← 0
        For each state s:
            v ← max_a Σ p(s′, r | s, a) [r + γ V(s′)]
            Δ ← max(Δ, |v − V(s)|)
            V(s) ← v

The book's box sweeps in place. The default here is its equation 4.10, which reads the last sweep's values.
"""

import numpy as np

from bellmaze.algorithms.core.arrays import Record
from bellmaze.algorithms.core.planner import (
    StateValuePlanner,
    Sweep,
    Sweeping,
    end_backup,
    legal_actions,
    next_state,
    outcome,
    outcomes,
    record_backup,
    source,
    sweeping,
)
from bellmaze.algorithms.display import Display, Explanation, explain_max_backup, shows
from bellmaze.jit import kernel
from bellmaze.world.model import Dynamics, Floats


@kernel
def value_iteration(dynamics: Dynamics, sweep: Sweep, V: Floats, V_old: Floats, p: Record) -> None:
    status = sweep.status[0]
    gamma = dynamics.gamma
    while sweeping(sweep):
        s = next_state(dynamics, sweep, V, V_old, p)
        V_k = source(sweep, V, V_old)

        v = -np.inf
        for a in legal_actions(dynamics, s):
            q = 0.0
            for k in outcomes(dynamics, s, a):
                prob, s_next, r = outcome(dynamics, k)
                q += prob * (r + gamma * V_k[s_next])
            v = max(v, q)

        record_backup(sweep, s, V[s], v)
        V[s] = v
        if end_backup(dynamics, sweep):
            status.converged = status.change <= p.threshold


class ValueIteration(StateValuePlanner):
    name = "value-iteration"
    title = "Value iteration"
    tag = "knows the model"
    summary = "Sweeps the states, giving each the value of its best action."
    rank = 30
    schema = Sweeping
    has_behaviour = False

    def run_kernel(self) -> None:
        dynamics = self.setting.model.dynamics
        value_iteration(dynamics, self.state, self.tables.V, self.tables.V_old, self.setting.packed)


@shows(ValueIteration)
class ValueIterationDisplay(Display):
    algorithm: ValueIteration

    def explain(self, update: int) -> Explanation:
        return explain_max_backup(self.algorithm)
