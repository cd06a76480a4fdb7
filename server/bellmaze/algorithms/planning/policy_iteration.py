"""Policy iteration (Sutton and Barto, 4.3): evaluate a policy, make it greedy, and repeat.

    Policy evaluation. Sweep until Δ ≤ θ:
        V(s) ← Σ_a π(a|s) Σ p(s′, r | s, a) [r + γ V(s′)]
    Policy improvement. For each state s:
        π(s) ← argmax_a Σ p(s′, r | s, a) [r + γ V(s′)]
    Stop if the policy is stable, and otherwise evaluate again.

Two departures from the book keep it from going on for ever. A state keeps its actions unless another is
clearly better, so ties cannot flip back and forth. And an evaluation stops after a number of sweeps,
because at γ = 1 the values of a policy that never ends may never settle.
"""

from typing import Annotated

import numpy as np
from pydantic import Field

from bellmaze.algorithms.core.algorithm import Setting
from bellmaze.algorithms.core.arrays import Record, Records, record
from bellmaze.algorithms.core.greedy import ROUNDING
from bellmaze.algorithms.core.parameters import Knob, Policy
from bellmaze.algorithms.core.planner import (
    StateValuePlanner,
    Sweep,
    Sweeping,
    SweepTables,
    action_value,
    end_backup,
    legal_actions,
    next_state,
    record_backup,
    source,
    sweeping,
)
from bellmaze.algorithms.display import Display, Explanation, explain_max_backup, explain_mean_backup, shows
from bellmaze.algorithms.display.backup import action_sum
from bellmaze.algorithms.display.explanation import terms
from bellmaze.jit import inline, kernel
from bellmaze.notation import number
from bellmaze.world.document import Count
from bellmaze.world.model import Dynamics, Floats, Ints

EVALUATING, IMPROVING = range(2)
PROGRESS = record(
    phase=np.int64,
    last_phase=np.int64,  # of the last step
    sweeps=np.int64,  # of this evaluation
    evaluated=np.int64,  # whether the last evaluation reached the threshold
    policy_stable=np.int64,
)


class Parameters(Sweeping):
    policy: Annotated[Policy, Knob("π", "first policy", "The policy to start from.")] = "random"
    evaluation_sweeps: Annotated[
        Count,
        Field(ge=1),
        Knob(
            "", "evaluation sweeps", "Improve after this many sweeps at the latest.", (1, 300, 1), main=True
        ),
    ] = 200


class PolicyTables(SweepTables):
    pi: Floats  # [S, A]
    last_pi: Floats  # [A] π(·|s) as the last step left it, which explains that step even after an edit
    progress: Records  # [1] PROGRESS


@kernel
def policy_iteration(
    dynamics: Dynamics, sweep: Sweep, V: Floats, V_old: Floats, pi: Floats, progress: Record, p: Record
) -> None:
    while sweeping(sweep):
        s = next_state(dynamics, sweep, V, V_old, p)
        progress.last_phase = progress.phase
        if progress.phase == EVALUATING:
            _evaluate(dynamics, sweep, V, source(sweep, V, V_old), pi, s, progress, p)
        else:
            _improve(dynamics, sweep, V, pi, s, progress, p)


@inline
def _evaluate(
    dynamics: Dynamics, sweep: Sweep, V: Floats, V_k: Floats, pi: Floats, s: int, progress: Record, p: Record
) -> None:
    v = 0.0
    for a in legal_actions(dynamics, s):
        v += pi[s, a] * action_value(dynamics, V_k, s, a)
    record_backup(sweep, s, V[s], v)
    V[s] = v

    if end_backup(dynamics, sweep):
        progress.sweeps += 1
        progress.evaluated = sweep.status[0].change <= p.threshold
        if progress.evaluated or progress.sweeps >= p.evaluation_sweeps:
            progress.phase = IMPROVING
            progress.policy_stable = True


@inline
def _improve(
    dynamics: Dynamics, sweep: Sweep, V: Floats, pi: Floats, s: int, progress: Record, p: Record
) -> None:
    v = 0.0
    best = -np.inf
    for a in legal_actions(dynamics, s):
        q = action_value(dynamics, V, s, a)
        v += pi[s, a] * q
        best = max(best, q)
    if best - v > p.threshold + ROUNDING * abs(best):
        _make_greedy(dynamics, V, pi, s, best)
        progress.policy_stable = False
    record_backup(sweep, s, V[s], V[s])

    status = sweep.status[0]
    evaluation_change = status.last_change
    if end_backup(dynamics, sweep):
        status.converged = progress.policy_stable and progress.evaluated
        status.last_change = evaluation_change  # this sweep changed no value, so it says nothing of accuracy
        progress.phase = EVALUATING
        progress.sweeps = 0


@inline
def _make_greedy(dynamics: Dynamics, V: Floats, pi: Floats, s: int, best: float) -> None:
    """The best actions share equally."""
    ties = 0.0
    for a in legal_actions(dynamics, s):
        pi[s, a] = action_value(dynamics, V, s, a) >= best - ROUNDING * abs(best)
        ties += pi[s, a]
    for a in legal_actions(dynamics, s):
        pi[s, a] /= ties


class PolicyIteration(StateValuePlanner):
    name = "policy-iteration"
    title = "Policy iteration"
    tag = "knows the model"
    summary = "Evaluates its policy, makes it greedy, and repeats until nothing changes."
    rank = 20
    schema = Parameters
    learned = ("V", "pi")
    tables: PolicyTables

    def allocate(self) -> PolicyTables:
        return PolicyTables(
            V=np.zeros(self.space.size),
            V_old=np.zeros(self.space.size),
            pi=self.pi.copy(),
            last_pi=np.zeros(len(self.space.actions)),
            progress=np.zeros(1, PROGRESS),
        )

    def run_kernel(self) -> None:
        tables = self.tables
        dynamics = self.setting.model.dynamics
        policy_iteration(
            dynamics, self.state, tables.V, tables.V_old, tables.pi, tables.progress[0], self.setting.packed
        )
        tables.last_pi[:] = tables.pi[self.status["last"]]

    def adapt(self, setting: Setting) -> None:
        """A state goes back to the first policy if its actions no longer fit. All do if that was changed."""
        restart = setting.parameters.policy != self.setting.parameters.policy
        super().adapt(setting)
        self.tables.progress["phase"] = EVALUATING
        self.tables.progress["sweeps"] = 0
        pi = self.tables.pi
        pi[~self.space.allowed] = 0
        stale = restart | (np.abs(pi.sum(axis=1) - 1) > 1e-9)
        pi[stale] = self.pi[stale]

    def regroup_actions(self, old: Setting, new: Setting, columns: Ints) -> None:
        progress = self.tables.progress
        super().regroup_actions(old, new, columns)
        self.tables.progress = progress

    def behaviour(self) -> Floats:
        return self.tables.pi


@shows(PolicyIteration)
class PolicyIterationDisplay(Display):
    algorithm: PolicyIteration

    def explain(self, update: int) -> Explanation:
        tables = self.algorithm.tables
        if tables.progress[0]["last_phase"] == EVALUATING:
            explanation = explain_mean_backup(self.algorithm, tables.last_pi)
            explanation.heading = "Evaluating the policy"
            return explanation
        explanation = explain_max_backup(self.algorithm)
        chosen = [self.last_setting.model.actions[a] for a in np.flatnonzero(tables.last_pi)]
        best = max(line.value for line in explanation.sums)
        explanation.heading = "Improving the policy"
        explanation.action = chosen[0]
        explanation.rule = terms("π(s) ← argmaxₐ ", *action_sum("V"))
        explanation.numbers = []
        explanation.text = (
            f"In {explanation.state} the best action is worth {number(best)}, "
            f"so the policy there is now {' or '.join(chosen)}."
        )
        return explanation
