"""What the policy-gradient methods share on the Python side: an actor `theta`, and a critic `w`."""

from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bellmaze.algorithms.approximation import displays
from bellmaze.algorithms.approximation.approximating import VALUE, Approximating
from bellmaze.algorithms.approximation.explaining import SCALED, as_gradient_step, reach
from bellmaze.algorithms.approximation.parameters import Featured, FeatureKind, SmallStep
from bellmaze.algorithms.core.algorithm import Layer, Setting, best_of
from bellmaze.algorithms.core.parameters import InitialValue, Knob
from bellmaze.algorithms.display.exhibits import Exhibit, Facts, Focus, Maps
from bellmaze.algorithms.display.explanation import OLD, Explanation, Sum, Term, coloured, spoken, terms
from bellmaze.algorithms.display.one_step import result
from bellmaze.algorithms.policy_gradient.objective import average_reward, distribution, is_continuing
from bellmaze.exact import evaluate_model, solve_model
from bellmaze.notation import factor, number
from bellmaze.world.model import Flags, Floats, Model
from bellmaze.world.tables import by_action

ACTOR_STEP = Knob("α", "actor's step size", "How far the policy climbs.", (1e-5, 1, 0), main=True)
ActorStep = Annotated[SmallStep, ACTOR_STEP]
CriticStep = Annotated[
    SmallStep,
    Knob("β", "critic's step size", "How far an estimate moves toward its target.", (1e-4, 1, 0), main=True),
]


class Climbing(Featured):
    features: FeatureKind = "one-hot"
    beta: CriticStep = 0.1
    gamma_t: Annotated[
        bool,
        Knob(
            "γᵗ",
            "discount late steps",
            "The true gradient of the start's value, but slow far from the start.",
        ),
    ] = False
    initial_value: InitialValue = 0


class Tables(NamedTuple):
    theta: Floats
    theta_old: Floats
    theta_stamps: NDArray[np.int64]
    w: Floats
    w_old: Floats
    w_stamps: NDArray[np.int64]
    spent: Floats  # [N] for AdaGrad; otherwise empty


class Drive(NamedTuple):
    """What ∇ log π is multiplied by."""

    rule: list[Term]
    numbers: list[Term]
    value: float


class Ascending(Approximating):
    has_behaviour = False
    has_q = False  # true of one whose critic estimates q, not v
    _optimum: tuple[Model, float] | None = None

    @classmethod
    def outputs_of(cls, setting: Setting) -> dict[str, tuple[str, ...]]:
        actions = setting.space.actions
        return {"theta": actions, "w": actions if cls.has_q else VALUE}

    @property
    def learns_q(self) -> bool:
        return self.has_q

    def allocate(self) -> Tables:
        return Tables(*self.fresh("theta"), *self.fresh(), np.zeros(0))

    def actor_step(self, s: int) -> float:
        """α as it was applied in a state."""
        return float(self.last_setting.parameters.alpha)

    def policy(self) -> Floats:
        return _softmax(self.outputs("theta"), self.setting.space.allowed)

    def q(self) -> Floats | None:
        return super().q() if self.has_q else None

    def values(self) -> Floats:
        if self.has_q:
            return np.einsum("na,na->n", self.policy(), self.outputs())  # type: ignore[no-any-return]
        return self.state_values() if self.has_values else np.zeros(self.setting.space.size)

    def to_dict(self) -> dict[str, Any]:
        space = self.setting.space
        preferences = by_action(space.names, space.actions, self.outputs("theta"), space.allowed)
        return super().to_dict() | {"preferences": preferences}

    def explain_ascent(self, index: int, critic: Explanation, drive: Drive) -> Explanation:
        """The actor's update, told by the preference of the action taken. `critic` is as for a table."""
        p, model, (begin, episode) = self.last_setting.parameters, self.last_setting.model, self.episode()
        t = int(self.state.updates[index]["t"])
        step = episode[t - begin]
        s, a, legal = step["s"], step["a"], model.allowed[step["true_state"]]
        alpha, weight = self.actor_step(s), model.gamma**t if p.gamma_t else 1
        # The gradient is taken under the policy that acted, before the first of the step's updates.
        first = self.earlier(0)["theta"]
        weights = first, self.earlier(index)["theta"] if index else first, self.tables.theta
        h = np.vstack([self.models["theta"].survey(w, np.array([s], np.int32)) for w in weights])
        (_, before, after), (used, chance, new_chance) = h[:, a], _softmax(h, np.tile(legal, (3, 1)))[:, a]
        due = alpha * weight * drive.value * (1 - used)
        product, working = reach(self, "theta", s, due, after - before)
        if self.has_values:
            critic = as_gradient_step(self, index, critic, "β")
            label = f"critic: {spoken(critic.rule)}"
            working.append(Sum(label=label, terms=critic.numbers, value=critic.after))
        explanation = critic.model_copy(update={"action": model.actions[a], "before": before, "after": after})
        opening, ending = f"θ ← θ + α {'γᵗ ' * p.gamma_t}", SCALED * self.models["theta"].deep
        explanation.rule = terms(opening, *drive.rule, " ∇ log ", coloured(OLD, "π(a|s)"), *ending)
        rate = factor(alpha) + f" × {number(weight)}" * p.gamma_t + " ×" * (len(drive.numbers) == 1)
        slope = terms(" × (1 − ", coloured(OLD, used), ")", *product)
        explanation.numbers = terms(coloured(OLD, before), f" + {rate} ", *drive.numbers, *slope)
        explanation.sums = [line for line in critic.sums if line.label == "G"] + working
        explanation.text = (
            f"Taking {explanation.action} in {explanation.state} is rated {number(drive.value)}, so its "
            f"preference becomes {result(explanation)}, and its chance goes from {number(chance)} "
            f"to {number(new_chance)}."
        )
        return explanation

    def _acted(self) -> Floats:
        """[S, A] The policy by slot."""
        return _softmax(self.outputs("theta")[self.setting.space.of_slot], self.setting.model.allowed)

    def layers(self) -> dict[str, Layer]:
        space = self.setting.space
        layers = super().layers() | {
            "distribution": Layer(
                "d(s)",
                "The share of its time that the policy spends in each state, discounted if episodes end.",
                False,
                lambda: np.bincount(space.of_slot, distribution(space.model, self._acted()), space.size),
            )
        }
        critic = Layer("Critic", "What the critic expects of each state under the policy.", True, self.values)
        return layers | ({"critic": critic} if self.has_values else {})

    def model_size(self) -> tuple[str, str]:
        critic = f", and {self.n_weights():,} in the critic" * self.has_values
        return "Weights", f"{self.n_weights('theta'):,} in the actor{critic}"

    def exhibits(self, focus: Focus) -> list[Exhibit]:
        space, exhibits = self.setting.space, super().exhibits(focus)
        if not displays.is_small(space):
            return exhibits
        exhibits.append(self._objective())
        if self.has_values:
            policy = self.policy()
            maps = [
                displays.small_map("actor", space, policy.max(axis=1), policy),
                displays.small_map("critic", space, self.values()),
            ]
            caption = "The chance of the likeliest action, beside the value that the critic expects."
            exhibits.append(Maps(title="Actor and critic", caption=caption, maps=maps, same_scale=False))
        return exhibits

    def _objective(self) -> Facts:
        model, policy = self.setting.model, self._acted()
        continuing = is_continuing(model)
        if self._optimum is None or self._optimum[0] is not model:
            best = solve_model(model)
            self._optimum = model, average_reward(model, best.policy) if continuing else best.start_value
        if continuing:
            J, caption = (
                average_reward(model, policy),
                "The reward for each step, Σ d(s) Σ π R, with the stationary d.",
            )
        else:
            J, caption = (
                evaluate_model(model, policy).start_value,
                "The exact value of the start under the policy.",
            )
        facts = [("J(θ)", number(J)), ("Under the optimal policy", number(self._optimum[1]))]
        return Facts(title="The objective", caption=caption, facts=facts)


def _softmax(h: Floats, allowed: Flags) -> Floats:
    """[N, A] Among each row's allowed actions."""
    weights = np.exp(h - best_of(h, allowed)[:, None], where=allowed, out=np.zeros(h.shape))
    return weights / weights.sum(axis=1, keepdims=True).clip(1)  # type: ignore[no-any-return]
