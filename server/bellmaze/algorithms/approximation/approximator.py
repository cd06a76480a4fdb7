"""The features and the architectures that follow from one setting."""

from collections.abc import Mapping, Sequence

import numpy as np

from bellmaze import memory
from bellmaze.algorithms.approximation.architecture import MAX_WEIGHTS, Architecture, count_weights
from bellmaze.algorithms.approximation.features import make_features
from bellmaze.algorithms.core.algorithm import Setting
from bellmaze.algorithms.core.memory import HistorySpace
from bellmaze.algorithms.core.space import Space, renumbering
from bellmaze.errors import InputError
from bellmaze.progress import recovering
from bellmaze.world.model import Ints

RUNAWAY = 1e6  # an estimate has diverged at so many times the largest return that the world allows


class Approximator:
    """All about a learner's functions but their weights. An actor-critic has two functions."""

    def __init__(self, setting: Setting, outputs: Mapping[str, Sequence[str]]) -> None:
        """`outputs` gives each function's name, and the names of its outputs."""
        p = setting.parameters
        hidden = p.hidden if p.approximator == "network" else []
        self.setting = setting
        self.asked: str = _automatic(setting.space, hidden, outputs) if p.features == "auto" else p.features
        self.features = make_features(setting.space, self.asked, p)
        with recovering():  # any frame may make them again, and must not be refused
            memory.count(self.features.inputs)
        self.bound = _bound(setting)
        self.architectures = {
            name: Architecture(self.features, hidden, names, self.bound) for name, names in outputs.items()
        }
        self._histories = _histories_of(setting.space)

    def __reduce__(self) -> tuple[type[None], tuple[()]]:
        """It holds closures, so it is pickled as None. Its learner then makes it again."""
        return type(None), ()

    def suits(self, setting: Setting) -> bool:
        return setting is self.setting and _histories_of(setting.space) is self._histories

    def feature_sources(self, new: "Approximator") -> Ints:
        """For each feature of `new`, the one here whose weights it takes over, or −1."""
        space = self.setting.space
        new_space = new.setting.space
        if self.features.kind == new.features.kind == "one-hot":
            places = space.places_in(new_space)
        else:
            places = renumbering(self.features.names(), new.features.names())
        sources = np.full(new.features.size, -1, np.int32)
        sources[places[places >= 0]] = np.flatnonzero(places >= 0)
        if isinstance(space, HistorySpace) and "one-hot" not in (self.features.kind, new.features.kind):
            actions = space.action_sources(new_space)
            renamed = (actions >= 0) & ~np.isin(new_space.actions, space.actions)
            sources[new._action_features()[:, renamed]] = self._action_features()[:, actions[renamed]]
        return sources

    def _action_features(self) -> Ints:
        """[memory, A] The features of the remembered actions. Each remembered step's begin with these."""
        n_actions = len(self.setting.space.actions)
        memory = self.setting.parameters.memory
        block = (self.features.size + n_actions) // (memory + 1)
        begins = block * np.arange(1, memory + 1) - n_actions
        return np.asarray(begins[:, None] + np.arange(n_actions), np.int32)

    @property
    def n_features(self) -> int:
        """One-hot features of walls and goals are never used, so they do not count."""
        return int(self.setting.space.acting.sum()) if self.features.kind == "one-hot" else self.features.size

    def n_weights(self, name: str = "w") -> int:
        """Those of the features that count."""
        if name not in self.architectures:
            raise InputError("this approximator keeps no weights")
        architecture = self.architectures[name]
        unused = self.features.size - self.n_features
        return architecture.size - unused * int(architecture.widths[0])


def _automatic(space: Space, hidden: Sequence[int], outputs: Mapping[str, Sequence[str]]) -> str:
    """The kind of features that "auto" stands for."""
    if isinstance(space, HistorySpace):  # it grows as histories are met, and the kind must not change then
        return "one-hot"
    sizes = [count_weights(space.size, [*hidden, len(names)]) for names in outputs.values()]
    return "one-hot" if max(sizes, default=0) <= MAX_WEIGHTS else "coordinates"


def _bound(setting: Setting) -> float:
    """The size at which an estimate has diverged."""
    dynamics = setting.model.dynamics
    horizon = dynamics.step_limit if dynamics.gamma == 1 else min(1 / (1 - dynamics.gamma), 1e9)
    largest_return = max(1.0, np.abs(dynamics.reward).max(initial=0)) * horizon
    return float(RUNAWAY * (largest_return + abs(setting.parameters.initial_value)))


def _histories_of(space: Space) -> Ints | None:
    return space.owner.state.histories if isinstance(space, HistorySpace) else None
