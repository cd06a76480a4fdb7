"""What each solver hands back."""

from typing import NamedTuple

import numpy as np

from bellmaze.exact.rules import unbounded
from bellmaze.exact.ties import TIE
from bellmaze.world.model import Flags, Floats, Ints

SMALLEST = 1e-300


class Answer(NamedTuple):
    gain: Floats  # [S] the reward for each step in the long run, or just its sign if none is above 0
    bias: Floats  # [S] the value where the gain is 0
    q: Floats  # [S, A]
    greedy: Floats  # [S, A] equal chances for the best actions
    underflow: Flags | None = None  # [S] where the best actions were chosen among numbers below SMALLEST
    rough: bool = False  # episodes may be so long that one step is lost in the rounding of a value

    @property
    def values(self) -> Floats:
        return unbounded(self.bias, self.gain) if self.gain.any() else self.bias

    def mean(self, states: Ints, chances: Floats) -> float:
        """The value of a lottery among states."""
        gains = chances * self.gain[states]
        if abs(gains.sum()) > TIE * np.abs(gains).sum():
            return float(np.copysign(np.inf, gains.sum()))
        return float(chances @ self.bias[states])
