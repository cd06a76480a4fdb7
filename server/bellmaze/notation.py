"""How numbers are written in sentences and equations."""


def number(x: float) -> str:
    """At most two decimals from 1 up, three significant digits below, and a real minus sign."""
    size = abs(x)
    if size == 0 or 1 <= size < 1e7:
        text = f"{size:.2f}".rstrip("0").rstrip(".")
    else:
        text = f"{size:.3g}".replace("e-0", "e-").replace("e+0", "e").replace("e+", "e")
    return ("−" if x < 0 else "") + text.replace("-", "−").replace("inf", "∞")


def factor(x: float) -> str:
    """A parameter or a chance, whose later digits matter: γ = 0.9999 is not 1."""
    return f"{x:.6g}" if x == round(x, 6) else number(x)
