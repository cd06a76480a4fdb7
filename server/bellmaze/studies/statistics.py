"""Means and confidence intervals over seeds, in memory that does not grow with them."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from bellmaze.jit import compiled
from bellmaze.studies.plan import Plan
from bellmaze.world.model import Floats

CONFIDENCE = 0.95
# The two columns that follow those of the curve's points.
OVERALL = -2
FINAL = -1


class SeedResult(NamedTuple):
    curve: Floats | None  # None if the run diverged
    cuts: int
    margin: float | None  # the widest of the values that were sampled, if any were


class CurveStatistics:
    """The running mean and variance of one curve's seeds. Figures that are not finite are left out."""

    def __init__(self, plan: Plan) -> None:
        self.seeds = 0
        self.diverged = 0
        self.cuts = 0
        self.margin: float | None = None
        self._smooth = plan.smooth
        self._widths = np.diff(plan.x, prepend=0).astype(np.float64)
        self._final = final_points(plan)
        self._moments = np.zeros((3, len(plan.x) + 2))

    def add(self, result: SeedResult) -> None:
        self.seeds += 1
        self.cuts += result.cuts
        if result.margin is not None:
            self.margin = max(result.margin, self.margin or 0)
        if result.curve is None:
            self.diverged += 1
        else:
            _add_seed(self._moments, result.curve, self._widths, self._smooth, self._final)

    def estimates(self) -> tuple[Floats, Floats, Floats]:
        """For each column: how many seeds count, their mean, and the half-width of Student's interval."""
        counts, means, squares = self._moments.copy()
        levels, level_of = np.unique(np.where(counts > 1, counts, np.nan), return_inverse=True)
        factors = stdtrit(levels - 1, (1 + CONFIDENCE) / 2) / np.sqrt(levels * (levels - 1))
        return counts, np.where(counts, means, np.nan), factors[level_of] * np.sqrt(squares)


def final_points(plan: Plan) -> int:
    """How many points make the final figure. Single episodes are noisy, so it takes their last tenth."""
    return max(1, len(plan.x) // 10) if plan.measure.source == "episodes" else 1


@compiled
def _add_seed(moments: Floats, curve: Floats, widths: Floats, smooth: int, final: int) -> None:
    n = len(curve)
    for i in range(n):
        if np.isfinite(curve[i]):
            _add(
                moments,
                i,
                _mean(curve, widths, max(0, i + 1 - smooth), i + 1) if smooth > 1 and i else curve[i],
            )
    _add(moments, n, _mean(curve, widths, 0, n))
    _add(moments, n + 1, _mean(curve, widths, n - final, n))


@compiled
def _mean(curve: Floats, widths: Floats, begin: int, end: int) -> float:
    total = weight = 0.0
    for i in range(begin, end):
        if np.isfinite(curve[i]):
            total += curve[i] * widths[i]
            weight += widths[i]
    return total / weight


@compiled
def _add(moments: Floats, column: int, figure: float) -> None:
    """Welford's update of the count, the mean and the sum of squared deviations."""
    if np.isfinite(figure):
        delta = figure - moments[1, column]
        moments[0, column] += 1
        moments[1, column] += delta / moments[0, column]
        moments[2, column] += delta * (figure - moments[1, column])
