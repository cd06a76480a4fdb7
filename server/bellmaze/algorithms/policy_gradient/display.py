"""Showing an actor and its critic."""

from collections.abc import Callable

import numpy as np

from bellmaze.algorithms.approximation import pictures
from bellmaze.algorithms.approximation.display import (
    WeightsDisplay,
    as_gradient_step,
    gradient_scaling,
    step_factor,
)
from bellmaze.algorithms.core.arrays import Record
from bellmaze.algorithms.display import Explanation, Layer
from bellmaze.algorithms.display.exhibits import Exhibit, Maps
from bellmaze.algorithms.display.explanation import OLD, Formula, Sum, coloured, spoken, terms
from bellmaze.algorithms.policy_gradient.learner import PolicyGradient, softmax
from bellmaze.algorithms.policy_gradient.objective import distribution
from bellmaze.notation import factor, number
from bellmaze.world.model import Floats


class PolicyGradientDisplay(WeightsDisplay):
    algorithm: PolicyGradient

    def actor_step_size(self, s: int) -> float:
        """α as it was applied in a state."""
        return float(self.last_setting.parameters.alpha)

    def explain_actor(self, index: int, critic: Explanation, signal: Formula, value: float) -> Explanation:
        """The actor's update, told by the preference of the action taken.

        `critic` explains the critic's update as if to a table. `signal` is what multiplies ∇ log π, such as a
        return or a TD error, and `value` is its number.
        """
        p = self.last_setting.parameters
        model = self.last_setting.model
        actor = self.architectures["theta"]
        t = int(self.updates[index]["t"])
        begin, episode = self.algorithm.episode()
        step = episode[t - begin]
        alpha = self.actor_step_size(step["s"])
        discount = model.gamma**t if p.gamma_t else 1

        # The gradient is taken under the policy that acted, before the first of the step's updates.
        theta_acting = self.weights_after(0)["theta"]
        theta_before = self.weights_after(index)["theta"] if index else theta_acting
        _, pi_acting = self._preference(theta_acting, step)
        before, pi_before = self._preference(theta_before, step)
        after, pi_after = self._preference(self.algorithm.tables.theta.current, step)
        tabular_change = alpha * discount * value * (1 - pi_acting)
        product, working = step_factor(actor, step["s"], tabular_change, after - before)
        if self.algorithm.has_values:
            critic = as_gradient_step(self, index, critic, "β")
            working.append(
                Sum(label=f"critic: {spoken(critic.rule)}", terms=critic.numbers, value=critic.after)
            )

        explanation = critic.model_copy(
            update={"action": model.actions[step["a"]], "before": before, "after": after}
        )
        if not self.algorithm.has_values:
            preference = {"value": before, "action": explanation.action, "note": "h"}
            explanation.marks[0] = explanation.marks[0].model_copy(update=preference)
        opening = "θ ← θ + α γᵗ " if p.gamma_t else "θ ← θ + α "
        explanation.rule = terms(
            opening, *signal.rule, " ∇ log ", coloured(OLD, "π(a|s)"), *gradient_scaling(actor)
        )
        rate = terms(f" + {factor(alpha)}", *([" × ", discount] if p.gamma_t else []))
        times = " × " if len(signal.numbers) == 1 else " "  # a longer signal has brackets
        gradient = terms(" × (1 − ", coloured(OLD, pi_acting), ")", *product)
        explanation.numbers = terms(coloured(OLD, before), *rate, times, *signal.numbers, *gradient)
        explanation.sums = [line for line in critic.sums if line.label == "G"] + working
        explanation.text = (
            f"Taking {explanation.action} in {explanation.state} is rated {number(value)}, so its preference "
            f"becomes {explanation.equation}, and its chance goes from {number(pi_before)} "
            f"to {number(pi_after)}."
        )
        return explanation

    def _preference(self, theta: Floats, step: Record) -> tuple[float, float]:
        """h(s, a) and π(a|s) of a step, under the given weights."""
        h = self.architectures["theta"].evaluate(theta, np.array([step["s"]], np.int32))
        pi = softmax(h, self.last_setting.model.allowed[[step["true_state"]]])
        return h[0, step["a"]], pi[0, step["a"]]

    def _policy_by_slot(self) -> Floats:
        learner = self.algorithm
        return softmax(learner.outputs("theta")[learner.space.of_slot], learner.setting.model.allowed)

    def layers(self) -> dict[str, Layer]:
        learner = self.algorithm
        space = learner.space

        def detach() -> Callable[[], Floats]:
            model = space.model
            policy = self._policy_by_slot()
            of_slot = space.of_slot.copy()
            size = space.size
            return lambda: np.asarray(np.bincount(of_slot, distribution(model, policy), size), np.float64)

        about = "The share of its time that the policy spends in each state, discounted if episodes end."
        if space.observations is not None:
            about += " Each state acts by the arrows on the board."
        layers = super().layers() | {"distribution": Layer("d(s)", about, False, lambda: detach()(), detach)}
        if learner.has_values:
            about = "What the critic expects of each state under the policy."
            layers["critic"] = Layer("Critic", about, True, learner.values)
        return layers

    def size_fact(self) -> tuple[str, str]:
        approximator = self.algorithm.approximator
        text = f"{approximator.n_weights('theta'):,} in the actor"
        if self.algorithm.has_values:
            text += f", and {approximator.n_weights():,} in the critic"
        return "Weights", text

    def details(self) -> list[Exhibit]:
        learner = self.algorithm
        if not (learner.has_values and pictures.is_small(learner.space)):
            return []
        policy = learner.policy()
        maps = [
            pictures.small_map("actor", learner.space, policy.max(axis=1), policy),
            pictures.small_map("critic", learner.space, learner.values()),
        ]
        caption = "The chance of the likeliest action, beside the value that the critic expects."
        return [Maps(title="Actor and critic", caption=caption, maps=maps, same_scale=False)]
