"""The result of evaluating a policy, whether it was solved or sampled."""

import math
from abc import ABC, abstractmethod
from typing import Any

from pydantic import BaseModel

from bellmaze.exact import Solution
from bellmaze.exact.reach import reachable
from bellmaze.exact.rules import Rules
from bellmaze.notation import number
from bellmaze.world.lazy import lazy
from bellmaze.world.model import Floats, Model
from bellmaze.world.tables import by_state, plain_number

COUNTED_STEPS = 50  # `Evaluation.moves` counts the actions of an episode's first steps only


class Sampling(BaseModel):
    """How a value was estimated, where the exact one was too large to compute."""

    margin: float  # half the width of the 95% confidence interval; infinite if nothing bounds the error
    episodes: int
    horizon: int  # the steps after which a sampled episode was cut


class Evaluation(ABC):
    """What a policy earns and does from the start. The step limit is ignored, as in all exact values."""

    model: Model
    state_policy: Floats | None = None  # [S, A] if its chances depend on nothing but the true state

    @property
    @abstractmethod
    def start_value(self) -> float:
        """The expected return of an episode."""

    @property
    @abstractmethod
    def sampling(self) -> Sampling | None:
        """None if `start_value` is exact."""

    @property
    @abstractmethod
    def values(self) -> Floats:
        """[S] The expected return of an episode that begins in each state; NaN where none does."""

    @property
    @abstractmethod
    def moves(self) -> Floats:
        """[S, A] How often each action is taken in each true state, as shares that add up to 1 in a row."""

    @property
    @abstractmethod
    def unfinished(self) -> float:
        """The chance that an episode never ends. If sampled, the share that lasted to the horizon."""

    @abstractmethod
    def attains(self, optimum: Solution) -> bool:
        """Whether it takes only best actions from the start on, and so earns the optimal value."""

    @lazy
    def continuing(self) -> bool:
        """Whether no episode can end in this world, whatever the agent does."""
        model = self.model
        return bool(model.acting[reachable(Rules.of(model), model.start > 0)].all())

    @property
    def stuck(self) -> float:
        """The chance of never ending. Nobody is stuck in a world that has no end."""
        return 0.0 if self.continuing else self.unfinished

    @property
    def text(self) -> str:
        """The value as it stands in a sentence."""
        value = number(self.start_value)
        sampling = self.sampling
        if sampling is None:
            return value
        if math.isinf(sampling.margin):
            return f"{value} (sampled, with episodes cut after {sampling.horizon:,} steps)"
        return f"{value} ± {number(float(f'{sampling.margin:.2g}'))} (sampled)"

    def sampling_keys(self) -> dict[str, Any]:
        """What a dictionary of results gains when its value is sampled."""
        if self.sampling is None:
            return {}
        return {"margin": plain_number(self.sampling.margin), "sampled_episodes": self.sampling.episodes}

    def to_dict(self) -> dict[str, Any]:
        return {
            "start_value": plain_number(self.start_value),
            "stuck": self.stuck,
            "continuing": self.continuing,
            "values": by_state(self.model.names, self.values, self.model.start > 0),
        } | self.sampling_keys()

    def __repr__(self) -> str:
        return f"<Evaluation: the start is worth {self.text}>"


def row_shares(counts: Floats) -> Floats:
    """Each row divided by its sum. A row of zeros stays as it is."""
    return counts / counts.sum(axis=1, keepdims=True).clip(1e-300)  # type: ignore[no-any-return]
