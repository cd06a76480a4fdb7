"""Semi-gradient TD(0) (Sutton and Barto, 9.3): the target holds an estimate, whose gradient is ignored.

    Loop for each step:
        Choose A from S by b
        Take A, observe R and S′
        ρ ← π(A|S) / b(A|S)
        w ← w + α ρ [R + γ v̂(S′, w) − v̂(S, w)] ∇v̂(S, w)
        S ← S′

By default the behaviour policy b is π, and ρ is 1. A random b makes it off-policy (11.1), which can diverge.
"""

from typing import Annotated, Literal

from bellmaze.algorithms.approximation.display import as_gradient_step
from bellmaze.algorithms.approximation.network import Net, ascend_output, state_value
from bellmaze.algorithms.approximation.predicting import Predicting, Prediction, PredictionDisplay
from bellmaze.algorithms.approximation.training_log import TrainingLog, log_loss
from bellmaze.algorithms.core.agent import (
    TERMINATED,
    Agent,
    Env,
    end_step,
    record_update,
    running,
    take_action,
)
from bellmaze.algorithms.core.arrays import NONE, Record
from bellmaze.algorithms.core.exploration import sample_policy
from bellmaze.algorithms.core.parameters import Knob
from bellmaze.algorithms.display import Explanation, explain_one_step, shows
from bellmaze.algorithms.display.explanation import Sum, terms
from bellmaze.jit import kernel
from bellmaze.notation import factor
from bellmaze.world.model import Floats
from bellmaze.world.tables import uniform

ON_POLICY, AT_RANDOM = range(2)


class Parameters(Prediction):
    behaviour: Annotated[
        Literal["policy", "random"],
        Knob("b", "behaviour", "Act by the policy, or at random with each update weighted by ρ = π / b."),
    ] = "policy"


@kernel
def semi_gradient_td(
    env: Env, agent: Agent, v: Net, log: TrainingLog, pi: Floats, b: Floats, p: Record
) -> None:
    status = agent.status[0]
    gamma = env.dynamics.gamma
    while running(agent):
        s = status.s
        true_state = status.true_state
        a = sample_policy(env, agent, b)
        a, r, s_next, end = take_action(env, agent, a)

        rho = 1.0 if p.behaviour == ON_POLICY else pi[true_state, a] / b[true_state, a]
        v_next = 0.0 if end == TERMINATED else state_value(v, s_next)
        target = r + gamma * v_next
        before = state_value(v, s)
        delta = target - before
        ascend_output(v, 0, p.alpha * rho * delta)
        record_update(agent, s, NONE, before, target, p.alpha * rho, r=r, s_next=s_next, bootstrap=v_next)
        log_loss(log, status.steps, v.rows, delta**2)

        end_step(env, agent, end)


class SemiGradientTD(Predicting):
    name = "semi-gradient-td"
    title = "Semi-gradient TD"
    tag = "every step"
    summary = "After each step, moves the weights so that one state's estimate nears the next one's."
    rank = 20
    schema = Parameters

    @property
    def acts_at_random(self) -> bool:
        return bool(self.setting.parameters.behaviour == "random")

    def run_kernel(self) -> None:
        b = uniform(self.setting.model.allowed) if self.acts_at_random else self.pi
        semi_gradient_td(self.env, self.state, self.net(), self.tables.log, self.pi, b, self.setting.packed)


@shows(SemiGradientTD)
class SemiGradientTDDisplay(PredictionDisplay):
    def explain(self, update: int) -> Explanation:
        tabular = explain_one_step(self, update, "v̂(s′)")
        setting = self.last_setting
        if setting.parameters.behaviour == "policy":
            return as_gradient_step(self, update, tabular)

        explanation = as_gradient_step(self, update, tabular, "α ρ")
        if explanation.choice and explanation.choice.how == "policy":
            explanation.choice.how = "behaviour"
        assert setting.policy is not None
        step = self.last_step
        alpha = setting.parameters.alpha
        pi = setting.policy[step["true_state"], step["a"]]
        b = 1 / setting.model.allowed[step["true_state"]].sum()
        line = terms(f"{factor(alpha)} × {factor(pi)} / {factor(b)}")
        explanation.sums.append(Sum(label="α ρ = α π / b", terms=line, value=alpha * pi / b))
        if pi == 0:
            explanation.text = (
                f"The target policy π never takes {setting.model.actions[step['a']]} in {explanation.state}, "
                "so ρ = 0 and this step changes nothing."
            )
        return explanation

    def why_diverged(self) -> str:
        if not self.algorithm.acts_at_random:
            return super().why_diverged()
        return (
            "Shared weights, targets made of estimates and off-policy steps together can diverge at any step "
            "size. Rewind, and act by the policy or choose one-hot features."
        )
