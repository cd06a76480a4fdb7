"""Iterative policy evaluation (Sutton and Barto, 4.1): the values of a fixed policy, sweep by sweep."""

from bellmaze.algorithms.core.parameters import Policy, Record
from bellmaze.algorithms.core.planner import (
    Planner,
    Sweep,
    Sweeping,
    Values,
    expectation,
    look_ahead,
    next_state,
    store,
    sweeping,
)
from bellmaze.algorithms.display.backup import explain_backup
from bellmaze.algorithms.display.explanation import Explanation
from bellmaze.jit import kernel
from bellmaze.world.model import Dynamics, Floats


class Parameters(Sweeping):
    policy: Policy = "random"


@kernel
def advance(rules: Dynamics, sweep: Sweep, tables: Values, policy: Floats, p: Record) -> None:
    now, (V, V_old) = sweep.status[0], tables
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
        advance(self.setting.model.dynamics, self.state, self.tables, self.pi, self.setting.packed)

    def explain(self, update: int) -> Explanation:
        return explain_backup(self, greedy=False)
