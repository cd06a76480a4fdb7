"""Random numbers whose whole state is one integer in an array: SplitMix64 (Steele, Lea and Flood, 2014)."""

import numpy as np
from numpy.typing import NDArray

from bellmaze.algorithms.core.arrays import unsigned
from bellmaze.jit import inline
from bellmaze.world.model import Floats

Streams = NDArray[np.uint64]
# The world has a stream of its own, so that two agents that act alike meet the same outcomes.
WORLD, AGENT, PLANNING = range(3)
_STRIDE = np.uint64(0x9E3779B97F4A7C15)
_MIX_1 = np.uint64(0xBF58476D1CE4E5B9)
_MIX_2 = np.uint64(0x94D049BB133111EB)


def seeded(seed: int) -> Streams:
    return np.random.SeedSequence(seed).generate_state(3, np.uint64).astype(np.uint64)


@inline
def random(streams: Streams, stream: int) -> float:
    """Uniform in [0, 1)."""
    z = streams[stream] + _STRIDE
    streams[stream] = z
    z = (z ^ (z >> np.uint64(30))) * _MIX_1
    z = (z ^ (z >> np.uint64(27))) * _MIX_2
    z = z ^ (z >> np.uint64(31))
    return float(np.int64(z >> np.uint64(11))) * 2.0**-53


@inline
def randint(streams: Streams, stream: int, n: int) -> int:
    """Uniform among 0 to n − 1."""
    return int(random(streams, stream) * n)


@inline
def draw(streams: Streams, stream: int, prob: Floats, begin: int, end: int) -> int:
    """An index from `begin` up to `end`, with the probabilities in `prob`."""
    k = unsigned(begin)
    if end - begin > 1:
        u = random(streams, stream) - prob[k]
        while u >= 0 and k < end - 1:
            k = unsigned(k + 1)
            u -= prob[k]
            if k == end - 2:
                # The last two are often equally likely slips, so a branch here would be mispredicted.
                return unsigned(k + (u >= 0))
    return k
