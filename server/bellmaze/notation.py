"""How numbers are written in sentences and equations."""

import math
from decimal import ROUND_HALF_UP, Decimal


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
    """A parameter or a chance, whose later digits matter: γ = 0.9999 is not 1."""
    return f"{x:.6g}" if x == round(x, 6) else number(x)
