"""What the policy-gradient methods share on the Python side: an actor `theta`, and a critic `w`."""

from typing import Annotated, Any

import numpy as np

from bellmaze.algorithms.approximation.approximating import VALUE, Approximating, WeightTables
from bellmaze.algorithms.approximation.architecture import Weights
from bellmaze.algorithms.approximation.parameters import Featured, FeatureKind, SmallStep
from bellmaze.algorithms.core.algorithm import Setting
from bellmaze.algorithms.core.greedy import best_of
from bellmaze.algorithms.core.parameters import InitialValue, Knob
from bellmaze.world.model import Flags, Floats
from bellmaze.world.tables import by_action

ACTOR_STEP = Knob("α", "actor's step size", "How far the policy climbs.", (1e-5, 1, 0), main=True)
ActorStep = Annotated[SmallStep, ACTOR_STEP]
CriticStep = Annotated[
    SmallStep,
    Knob("β", "critic's step size", "How far an estimate moves toward its target.", (1e-4, 1, 0), main=True),
]


class PolicyGradientParameters(Featured):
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


class ActorTables(WeightTables):
    theta: Weights


class PolicyGradient(Approximating):
    has_behaviour = False
    has_q = False  # it is true where the critic estimates q, and not v
    tables: ActorTables

    @classmethod
    def outputs_of(cls, setting: Setting) -> dict[str, tuple[str, ...]]:
        actions = setting.space.actions
        return {"theta": actions, "w": actions if cls.has_q else VALUE}

    def allocate(self) -> ActorTables:
        return ActorTables(theta=self.initial_weights("theta"), w=self.initial_weights())

    @property
    def learns_q(self) -> bool:
        return self.has_q

    def policy(self) -> Floats:
        return softmax(self.outputs("theta"), self.space.allowed)

    def q(self) -> Floats | None:
        return super().q() if self.has_q else None

    def values(self) -> Floats:
        if self.has_q:
            return np.asarray(np.einsum("na,na->n", self.policy(), self.outputs()))
        return self.state_values() if self.has_values else np.zeros(self.space.size)

    def to_dict(self) -> dict[str, Any]:
        space = self.space
        preferences = by_action(space.names, space.actions, self.outputs("theta"), space.allowed)
        return super().to_dict() | {"preferences": preferences}


def softmax(h: Floats, allowed: Flags) -> Floats:
    """[N, A] Among each row's allowed actions."""
    weights = np.exp(h - best_of(h, allowed)[:, None], where=allowed, out=np.zeros(h.shape))
    return np.asarray(weights / weights.sum(axis=1, keepdims=True).clip(1))
