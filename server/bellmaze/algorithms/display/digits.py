"""How many digits an update is written with, so that a student who works it out gets what is shown."""

import math

from bellmaze.algorithms.core.arrays import Record
from bellmaze.notation import decimals, number, rounded

NEGLIGIBLE = 1e-4  # an error below this share of the largest term counts as none
MOST_EXTRA = 6


def stated_error(update: Record) -> tuple[float, int]:
    """Target minus estimate, rounded like the largest term but to a digit at least, and its decimal place."""
    error = float(update["target"] - update["before"])
    largest = max(abs(update[term]) for term in ("before", "target", "bootstrap"))
    places = decimals(largest)
    if not math.isfinite(error):
        return error, places
    if abs(error) <= NEGLIGIBLE * largest:
        return 0.0, places
    places = min(max(places, decimals(error) - 2), decimals(error))
    return rounded(error, places), places


def extra_digits(update: Record, *addends: tuple[float, float]) -> int:
    """The fewest digits to add to the terms, so that as written they give the stated error and the result.

    Each addend of the target is a factor and a term.
    """
    before, target, alpha = (float(update[field]) for field in ("before", "target", "alpha"))
    error, places = stated_error(update)
    result = number(before + alpha * (target - before))
    for extra in range(MOST_EXTRA):
        written_before = _as_written(before, extra)
        written_target = target + sum(factor * (_as_written(x, extra) - x) for factor, x in addends)
        bracket = written_target - written_before
        if rounded(bracket, places) == error and number(written_before + alpha * bracket) == result:
            return extra
    return MOST_EXTRA


def _as_written(x: float, extra: int) -> float:
    return rounded(float(x), decimals(x) + extra)
