"""Random numbers whose whole state is one integer in an array: SplitMix64 (Steele, Lea and Flood, 2014)."""

import math

import numpy as np
from numpy.typing import NDArray

from bellmaze.jit import inline
from bellmaze.world.model import Floats

Streams = NDArray[np.uint64]
# The world's luck is apart from the agent's, so that two agents that act alike meet the same outcomes.
WORLD, AGENT, PLANNING = range(3)
_STRIDE, _MIX_1, _MIX_2 = map(np.uint64, (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB))
_LN2_HIGH, _LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10  # a whole multiple of the first is exact
_SERIES = tuple((1 / math.factorial(k), 1 / math.factorial(k + 1)) for k in range(12, -1, -2))
_HALVINGS = np.ldexp(1.0, -np.arange(1024))


def seeded(seed: int) -> Streams:
    return np.random.SeedSequence(seed).generate_state(3, np.uint64).astype(np.uint64)


@inline
def natural(index: int) -> int:
    """An index that is known not to be negative, which spares the check for counting from the end.

    It also gives every integer one type. numba compiles a function again for each type, and each constant.
    """
    return index & 0xFFFFFFFF


@inline
def random(streams: Streams, stream: int) -> float:
    """Uniform in [0, 1)."""
    z = streams[stream] + _STRIDE
    streams[stream] = z
    z = (z ^ (z >> np.uint64(30))) * _MIX_1
    z = (z ^ (z >> np.uint64(27))) * _MIX_2
    return float(np.int64((z ^ (z >> np.uint64(31))) >> np.uint64(11))) * 2.0**-53


@inline
def below(streams: Streams, stream: int, n: int) -> int:
    """Uniform among 0 to n − 1."""
    return int(random(streams, stream) * n)


@inline
def exp(x: float) -> float:
    """eˣ for x ≤ 0. The system's own differs in its last bit between machines, and so would a run."""
    if not x > -700:
        return 0.0
    k = natural(int(0.5 - x * (1 / _LN2_HIGH)))
    rest, even, odd = x + k * _LN2_HIGH + k * _LN2_LOW, 0.0, 0.0
    for i in range(len(_SERIES)):  # the Taylor series in two halves, which the processor sums side by side
        even, odd = even * (rest * rest) + _SERIES[i][0], odd * (rest * rest) + _SERIES[i][1]
    return float((even + odd * rest) * _HALVINGS[k])


@inline
def draw(streams: Streams, stream: int, prob: Floats, begin: int, end: int) -> int:
    """An index from `begin` up to `end`, with the chances in `prob`."""
    k = natural(begin)
    if end - begin > 1:
        u = random(streams, stream) - prob[k]
        while u >= 0 and k < end - 1:
            k = natural(k + 1)
            u -= prob[k]
            if k == end - 2:  # mostly a slip to one side or the other, which no processor can predict
                return natural(k + (u >= 0))
    return k
