"""Iterative policy evaluation (Sutton and Barto, 4.1): the values of a fixed policy, sweep by sweep."""

from bellmaze.algorithms.core.backup import explain_backup
from bellmaze.algorithms.core.explanation import Explanation
from bellmaze.algorithms.core.parameters import Policy, Record
from bellmaze.algorithms.core.planner import (
    Planner,
    Sweep,
    Sweeping,
    expectation,
    look_ahead,
    next_state,
    store,
    sweeping,
)
from bellmaze.jit import kernel
from bellmaze.world.model import Dynamics, Floats


class Parameters(Sweeping):
    policy: Policy = "random"


@kernel
def advance(rules: Dynamics, sweep: Sweep, V: Floats, V_old: Floats, policy: Floats, p: Record) -> None:
    now = sweep.status[0]
    while sweeping(sweep):
        s = next_state(rules, sweep, V, V_old, p)
        look_ahead(rules, sweep, V, V_old, s)
        target = expectation(rules, sweep, policy, s)
        if store(rules, sweep, V, s, target):
            now.converged = now.change <= p.threshold


class PolicyEvaluation(Planner):
    name = "policy-evaluation"
    title = "Policy evaluation"
    tag = "knows the model"
    summary = "Sweeps the states to find what a fixed policy is worth."
    rank = 10
    schema = Parameters
    predicts = True

    def run_kernel(self) -> None:
        policy = self.setting.policy
        assert policy is not None
        advance(
            self.setting.model.dynamics,
            self.state,
            self.tables.V,
            self.tables.V_old,
            policy,
            self.setting.packed,
        )

    def explain(self, update: int) -> Explanation:
        return explain_backup(self, greedy=False)
