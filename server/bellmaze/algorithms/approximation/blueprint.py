"""The features and the models that follow from one setting."""

from collections.abc import Mapping, Sequence

import numpy as np

from bellmaze.algorithms.approximation.architecture import MAX_WEIGHTS, Architecture, count_weights
from bellmaze.algorithms.approximation.features import make_features
from bellmaze.algorithms.core.algorithm import Setting
from bellmaze.algorithms.core.memory import HistorySpace
from bellmaze.algorithms.core.space import Space, renumbering
from bellmaze.world.model import Ints

RUNAWAY = 1e6  # times the largest return that the world allows


class Blueprint:
    def __init__(self, setting: Setting, outputs: Mapping[str, Sequence[str]]) -> None:
        """`outputs` names each model and its outputs."""
        p, space, rules = setting.parameters, setting.space, setting.model.dynamics
        hidden = p.hidden if p.approximator == "network" else []
        self.asked: str = p.features
        if self.asked == "auto":
            fits = all(count_weights(space.size, [*hidden, len(o)]) <= MAX_WEIGHTS for o in outputs.values())
            # Histories are met one by one, and the features must not change on the way.
            self.asked = "one-hot" if fits or isinstance(space, HistorySpace) else "coordinates"
        self.setting, self.features = setting, make_features(space, self.asked, p)
        horizon = rules.step_limit if rules.gamma == 1 else min(1 / (1 - rules.gamma), 1e9)
        largest = max(1.0, np.abs(rules.reward).max(initial=0)) * horizon
        self.bound = float(RUNAWAY * (largest + abs(getattr(p, "initial_value", 0))))
        self.models = {
            name: Architecture(self.features, hidden, o, self.bound) for name, o in outputs.items()
        }
        self._histories = _histories_of(space)

    def __reduce__(self) -> tuple[type[None], tuple[()]]:
        """It holds closures, so a pickled board comes back with none, and makes it again."""
        return type(None), ()

    def suits(self, setting: Setting) -> bool:
        return setting is self.setting and _histories_of(setting.space) is self._histories

    def places_in(self, new: "Blueprint") -> Ints:
        """[F] The number in `new` of each feature of the same name, or −1."""
        if self.features.kind == new.features.kind == "one-hot":
            return self.setting.space.places_in(new.setting.space)
        return renumbering(*(list(map(x.name, range(x.size))) for x in (self.features, new.features)))


def _histories_of(space: Space) -> Ints | None:
    return space.owner.state.histories if isinstance(space, HistorySpace) else None
