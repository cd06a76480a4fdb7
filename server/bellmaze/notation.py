"""How numbers are written in sentences and equations."""

import math
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction


def decimals(x: float) -> int:
    """The decimal place at which `number` rounds: the second from 1 up, else the third significant digit."""
    return 2 if 1 <= abs(x) < 1e7 else 2 - Decimal(float(x)).adjusted()


def rounded(x: float, places: int) -> float:
    """A half goes away from zero, as it does on the page and by hand."""
    if not math.isfinite(x):
        return x
    return float(Decimal(float(x)).quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP))


def number(x: float, extra: int = 0) -> str:
    """At most two decimals from 1 up and three significant digits below, or `extra` digits more."""
    size = rounded(abs(x), decimals(x) + extra)
    if size == 0 or 1 <= size < 1e7:
        text = f"{size:.{2 + extra}f}".rstrip("0").rstrip(".")
    else:
        text = f"{size:.{3 + extra}g}".replace("e-0", "e-").replace("e+0", "e").replace("e+", "e")
    return ("−" if x < 0 else "") + text.replace("-", "−").replace("inf", "∞")


def factor(x: float) -> str:
    """A parameter or a trace, whose later digits matter: γ = 0.9999 is not 1."""
    return number(x, 3)


def chance(p: float) -> str:
    """A chance that weighs a term. A third is 1/3, since three times 0.333 of a value is not that value."""
    fraction = Fraction(p).limit_denominator(20)
    recurring = p != round(p, 6) and math.isclose(fraction, p, rel_tol=1e-9)
    return str(fraction) if recurring else factor(p)
