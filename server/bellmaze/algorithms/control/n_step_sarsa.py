"""n-step SARSA (Sutton and Barto, 7.2): n real rewards, and then the estimate of what is done next.

    Loop for each step t:
        Take A_t, observe R_t+1 and S_t+1
        Choose A_t+1 from S_t+1, ε-greedily from Q
        τ ← t − n + 1
        G ← R_τ+1 + γ R_τ+2 + … + γⁿ⁻¹ R_τ+n + γⁿ Q(S_τ+n, A_τ+n)
        Q(S_τ, A_τ) ← Q(S_τ, A_τ) + α [G − Q(S_τ, A_τ)]

An episode's last step makes all the updates that still wait, with shorter returns.
"""

from bellmaze.algorithms.core.agent import (
    TERMINATED,
    Agent,
    Env,
    end_step,
    record_update,
    running,
    take_action,
    transition,
)
from bellmaze.algorithms.core.arrays import NONE, Record
from bellmaze.algorithms.core.exploration import select_action
from bellmaze.algorithms.core.n_step import NStep, Steps, due_steps
from bellmaze.algorithms.core.parameters import Alpha, Exploring, InitialValue
from bellmaze.algorithms.core.tabular import ActionValueLearner
from bellmaze.jit import kernel
from bellmaze.world.model import Floats


class Parameters(Exploring):
    alpha: Alpha = 0.1
    n: Steps = 3
    initial_value: InitialValue = 0


@kernel
def n_step_sarsa(env: Env, agent: Agent, Q: Floats, p: Record) -> None:
    status = agent.status[0]
    gamma = env.dynamics.gamma
    while running(agent):
        a = status.a_next
        if a == NONE:  # an episode begins
            a = select_action(env, agent, Q[status.s], p)
        _, _, s_next, end = take_action(env, agent, a)
        a_next = NONE if end == TERMINATED else select_action(env, agent, Q[s_next], p)

        for tau in due_steps(agent, p.n, end):
            q_next = 0.0 if end == TERMINATED else Q[s_next, a_next]
            G = q_next
            for t in range(status.t - 1, tau - 1, -1):
                G = transition(agent, t).r + gamma * G
            s = transition(agent, tau).s
            a = transition(agent, tau).a
            record_update(
                agent, s, a, Q[s, a], G, p.alpha, s_next=s_next, a_next=a_next, bootstrap=q_next, t=tau
            )
            Q[s, a] += p.alpha * (G - Q[s, a])

        status.a_next = a_next
        end_step(env, agent, end)


class NStepSarsa(NStep, ActionValueLearner):
    name = "n-step-sarsa"
    title = "n-step SARSA"
    tag = "on-policy"
    summary = "Waits for n real rewards before it trusts an estimate: between SARSA and Monte Carlo."
    rank = 40
    schema = Parameters

    def run_kernel(self) -> None:
        n_step_sarsa(self.env, self.state, self.tables.Q, self.setting.packed)
