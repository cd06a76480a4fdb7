"""Policy iteration (Sutton and Barto, 4.3): evaluate a policy, make it greedy, and repeat.

Two departures from the book keep it from going on for ever. A state keeps its actions unless another is
clearly better, so ties cannot flip back and forth. And an evaluation gives way to improvement after a
number of sweeps, because at γ = 1 the values of a policy that never ends may never settle.
"""

from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from bellmaze.algorithms.core.algorithm import ROUNDING, Setting
from bellmaze.algorithms.core.parameters import Knob, Policy, Record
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
from bellmaze.algorithms.display.backup import INNER, explain_backup
from bellmaze.algorithms.display.explanation import Explanation, terms
from bellmaze.jit import inline, kernel
from bellmaze.notation import number
from bellmaze.world.document import Count
from bellmaze.world.model import Dynamics, Floats

EVALUATING, IMPROVING, IMPROVING_EARLY = range(3)


class Parameters(Sweeping):
    policy: Annotated[Policy, Knob("π", "first policy", "The policy to start from.")] = "random"
    evaluation_sweeps: Annotated[
        Count,
        Field(ge=1),
        Knob(
            "", "evaluation sweeps", "Improve after this many sweeps at the latest.", (1, 300, 1), main=True
        ),
    ] = 200


class Tables(NamedTuple):
    V: Floats
    V_old: Floats
    policy: Floats


@kernel
def advance(rules: Dynamics, sweep: Sweep, tables: Tables, p: Record) -> None:
    now, (V, V_old, policy) = sweep.status[0], tables
    while sweeping(sweep):
        s = next_state(rules, sweep, V, V_old, p)
        best = look_ahead(rules, sweep, V, V_old, s)
        target = expectation(rules, sweep, policy, s)
        now.last_phase = now.phase
        if now.phase == EVALUATING:
            if store(rules, sweep, V, s, target):
                now.phase_sweeps += 1
                if now.change <= p.threshold or now.phase_sweeps >= p.evaluation_sweeps:
                    now.phase, now.unstable = IMPROVING if now.change <= p.threshold else IMPROVING_EARLY, 0
        else:
            if best - target > p.threshold + ROUNDING * abs(best):
                _make_greedy(rules, sweep.q, best, policy, s)
                expectation(rules, sweep, policy, s)  # leaves the new policy behind for the explanation
                now.unstable += 1
            settled = now.last_change
            if store(rules, sweep, V, s, V[s]):
                now.converged = now.phase == IMPROVING and not now.unstable
                now.phase, now.phase_sweeps, now.last_change = EVALUATING, 0, settled


@inline
def _make_greedy(rules: Dynamics, q: Floats, best: float, policy: Floats, s: int) -> None:
    ties = 0.0
    for i in range(rules.n_legal[s]):
        a = rules.legal[s, i]
        policy[s, a] = q[a] >= best - ROUNDING * abs(best)
        ties += policy[s, a]
    for a in range(len(q)):
        policy[s, a] /= ties


class PolicyIteration(Planner):
    name = "policy-iteration"
    title = "Policy iteration"
    tag = "knows the model"
    summary = "Evaluates its policy, makes it greedy, and repeats until nothing changes."
    rank = 20
    schema = Parameters
    learned = ("V", "policy")

    def allocate(self) -> Tables:
        size = self.setting.space.size
        return Tables(np.zeros(size), np.zeros(size), self.pi.copy())

    def run_kernel(self) -> None:
        advance(self.setting.model.dynamics, self.state, self.tables, self.setting.packed)

    def adapt(self, setting: Setting) -> None:
        """A state whose actions no longer fit, or every state if `policy` was changed, starts over."""
        restart = setting.parameters.policy != self.setting.parameters.policy
        super().adapt(setting)
        policy = self.tables.policy
        policy[~setting.space.allowed] = 0
        stale = restart | (np.abs(policy.sum(axis=1) - 1) > 1e-9)
        policy[stale] = self.pi[stale]

    def behaviour(self) -> Floats:
        return np.asarray(self.tables.policy)

    def explain(self, update: int) -> Explanation:
        if self.status["last_phase"] == EVALUATING:
            return explain_backup(self, greedy=False).model_copy(update={"heading": "Evaluating the policy"})
        backup = explain_backup(self, greedy=True)
        model, weights = self.last_setting.model, self.state.weights
        chosen = [model.actions[a] for a in np.flatnonzero(model.allowed[self.status["last"]] * weights)]
        best = number(max(line.value for line in backup.sums))
        changes = {
            "heading": "Improving the policy",
            "action": chosen[0],
            "rule": terms("π(s) ← argmaxₐ ", *INNER),
            "numbers": [],
            "text": f"In {backup.state} the best action is worth {best}, "
            f"so the policy there is now {' or '.join(chosen)}.",
        }
        return backup.model_copy(update=changes)
