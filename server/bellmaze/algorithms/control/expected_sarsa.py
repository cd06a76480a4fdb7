"""Expected SARSA (Sutton and Barto, 6.6): bootstrap from the mean of the next actions, not from just one.

Loop for each step:
    Choose A from S by π, which is ε-greedy
    Take A, observe R and S′
    Q(S, A) ← Q(S, A) + α [R + γ Σ_a π(a|S′) Q(S′, a) − Q(S, A)]
    S ← S′
"""

from bellmaze.algorithms.core.agent import (
    TERMINATED,
    Agent,
    Env,
    end_step,
    record_update,
    running,
    take_action,
)
from bellmaze.algorithms.core.arrays import Record
from bellmaze.algorithms.core.exploration import expected_q, select_action
from bellmaze.algorithms.core.parameters import Alpha, Exploring, InitialValue
from bellmaze.algorithms.core.tabular import ActionValueLearner
from bellmaze.algorithms.display import Explanation, LearnerDisplay, explain_one_step, shows
from bellmaze.jit import kernel
from bellmaze.world.model import Floats


class Parameters(Exploring):
    alpha: Alpha = 0.5
    initial_value: InitialValue = 0


@kernel
def expected_sarsa(env: Env, agent: Agent, Q: Floats, p: Record) -> None:
    status = agent.status[0]
    gamma = env.dynamics.gamma
    while running(agent):
        s = status.s
        a = select_action(env, agent, Q[s], p)
        a, r, s_next, end = take_action(env, agent, a)

        q_next = 0.0 if end == TERMINATED else expected_q(env, agent, status.true_state, Q[s_next], p)
        target = r + gamma * q_next
        delta = target - Q[s, a]
        record_update(agent, s, a, Q[s, a], target, p.alpha, r=r, s_next=s_next, bootstrap=q_next)
        Q[s, a] += p.alpha * delta

        end_step(env, agent, end)


class ExpectedSarsa(ActionValueLearner):
    name = "expected-sarsa"
    title = "Expected SARSA"
    tag = "on-policy"
    summary = "Learns what SARSA learns with less noise, by averaging over what it might do next."
    rank = 30
    schema = Parameters
    follows_anyone = True

    def run_kernel(self) -> None:
        expected_sarsa(self.env, self.state, self.tables.Q, self.setting.packed)


@shows(ExpectedSarsa)
class ExpectedSarsaDisplay(LearnerDisplay):
    def explain(self, update: int) -> Explanation:
        return explain_one_step(self, update, "Σ π(a′|s′) Q(s′,a′)", gather="mean")
