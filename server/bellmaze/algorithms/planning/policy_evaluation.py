"""Iterative policy evaluation (Sutton and Barto, 4.1): the values of a fixed policy, sweep by sweep.

Loop until Δ ≤ θ:
    Δ ← 0
    For each state s:
        v ← Σ_a π(a|s) Σ p(s′, r | s, a) [r + γ V(s′)]
        Δ ← max(Δ, |v − V(s)|)
        V(s) ← v
"""

from bellmaze.algorithms.core.arrays import Record
from bellmaze.algorithms.core.parameters import Policy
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
from bellmaze.algorithms.display import Display, Explanation, explain_mean_backup, shows
from bellmaze.jit import kernel
from bellmaze.world.model import Dynamics, Floats


class Parameters(Sweeping):
    policy: Policy = "random"


@kernel
def policy_evaluation(
    dynamics: Dynamics, sweep: Sweep, V: Floats, V_old: Floats, pi: Floats, p: Record
) -> None:
    status = sweep.status[0]
    gamma = dynamics.gamma
    while sweeping(sweep):
        s = next_state(dynamics, sweep, V, V_old, p)
        V_k = source(sweep, V, V_old)

        v = 0.0
        for a in legal_actions(dynamics, s):
            q = 0.0
            for k in outcomes(dynamics, s, a):
                prob, s_next, r = outcome(dynamics, k)
                q += prob * (r + gamma * V_k[s_next])
            v += pi[s, a] * q

        record_backup(sweep, s, V[s], v)
        V[s] = v
        if end_backup(dynamics, sweep):
            status.converged = status.change <= p.threshold


class PolicyEvaluation(StateValuePlanner):
    name = "policy-evaluation"
    title = "Policy evaluation"
    tag = "knows the model"
    summary = "Sweeps the states to find what a fixed policy is worth."
    rank = 10
    schema = Parameters
    predicts = True

    def run_kernel(self) -> None:
        dynamics = self.setting.model.dynamics
        policy_evaluation(
            dynamics, self.state, self.tables.V, self.tables.V_old, self.pi, self.setting.packed
        )


@shows(PolicyEvaluation)
class PolicyEvaluationDisplay(Display):
    algorithm: PolicyEvaluation

    def explain(self, update: int) -> Explanation:
        pi = self.last_setting.policy
        assert pi is not None
        return explain_mean_backup(self.algorithm, pi[self.algorithm.status["last"]])
