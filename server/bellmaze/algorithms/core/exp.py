"""The exponential function, with the same result on every machine.

The system's own `exp` differs in its last bit between machines. A softmax run would then differ too.
"""

import math

import numpy as np

from bellmaze.algorithms.core.arrays import unsigned
from bellmaze.jit import inline

# ln 2 in two parts. A whole multiple of the first is exact.
_LN2_HIGH = 0.6931471803691238
_LN2_LOW = 1.9082149292705877e-10
_SERIES = tuple((1 / math.factorial(k), 1 / math.factorial(k + 1)) for k in range(12, -1, -2))
_HALVINGS = np.ldexp(1.0, -np.arange(1024))


@inline
def exp(x: float) -> float:
    """eˣ for x ≤ 0, as 2⁻ᵏ times the Taylor series of what is left."""
    if not x > -700:
        return 0.0
    k = unsigned(int(0.5 - x * (1 / _LN2_HIGH)))
    rest = x + k * _LN2_HIGH + k * _LN2_LOW
    # The even and the odd terms are summed apart, which the processor does side by side.
    even = 0.0
    odd = 0.0
    for i in range(len(_SERIES)):
        even = even * (rest * rest) + _SERIES[i][0]
        odd = odd * (rest * rest) + _SERIES[i][1]
    return float((even + odd * rest) * _HALVINGS[k])
