"""What a Markov chain earns without a discount: its gain and its bias."""

import numpy as np

from bellmaze.exact.layout import Layouts
from bellmaze.exact.linear import System, rough_visits
from bellmaze.exact.reach import distance_to, end_components, matrix
from bellmaze.exact.rules import Rules
from bellmaze.exact.ties import TIE
from bellmaze.world.lazy import lazy
from bellmaze.world.model import Flags, Floats


class LongRun:
    """Every path ends or keeps coming back to an anchor, one in each recurrent class.

    With the chain stopped at the anchors, one linear system serves every sum along its paths.
    `gain_size` and `bias_size` are the same sums with no term cancelling another: a measure of rounding.
    """

    def __init__(self, chain: Rules, layouts: Layouts | None = None) -> None:
        self._anchor = anchors_of(chain)
        self._stopped = self._anchor | ~chain.acting
        self._chain = chain
        moves = matrix(chain.choosing(-self._anchor.astype(np.int32)))
        self._system = System(moves, self._stopped.astype(np.float64), layouts)

        reward, spread = (column[:, 0] for column in chain.rewards())
        rate = self._rate(reward)
        size = self._rate(np.abs(reward) + spread)
        rate[np.abs(rate) <= TIE * size] = 0
        self.gain = self._system.solve(rate)
        self.gain_size = self._system.solve(size * (rate != 0))
        self.gain[np.abs(self.gain) <= TIE * self.gain_size] = 0
        self.bias = self.deviation(reward - self.gain)
        gross = self._until_stopped(np.abs(reward - self.gain) + spread + self.gain_size)
        self.bias_size = gross + self._system.solve(self._rate(gross))

    @property
    def longest(self) -> float:
        """The most steps expected before an ending or an anchor."""
        return float(self._lap_time.max())

    @lazy
    def _lap_time(self) -> Floats:
        return self._lap(np.ones(len(self._anchor)))

    def deviation(self, reward: Floats) -> Floats:
        """The total of a reward whose long-run average is 0. Where the total swings, its mean."""
        total = self._until_stopped(reward)
        return total - self._system.solve(self._rate(total))

    def _until_stopped(self, reward: Floats) -> Floats:
        return self._system.solve(np.where(self._stopped, 0, reward))

    def _lap(self, reward: Floats) -> Floats:
        """At an anchor, the total until the next visit."""
        return reward + self._chain.expect(self._until_stopped(reward))[:, 0]

    def _rate(self, reward: Floats) -> Floats:
        """At an anchor, the long-run average in its class. Elsewhere 0."""
        if not self._anchor.any():
            return np.zeros(len(reward))
        return np.where(self._anchor, self._lap(reward) / self._lap_time, 0)


def anchors_of(chain: Rules) -> Flags:
    """The most visited state of each recurrent class. Sums between visits to a rare one would be inexact."""
    if (distance_to(chain, ~chain.acting) >= 0).all():
        return np.zeros(chain.shape[0], np.bool_)
    label, recurrent = end_components(chain, chain.allowed)
    states = np.flatnonzero(recurrent)
    anchor = np.zeros(len(label), np.bool_)
    if len(states):
        states = states[np.argsort(-rough_visits(matrix(chain)[states][:, states]))]
        anchor[states[np.unique(label[states], return_index=True)[1]]] = True
    return anchor
