"""Working out a line of numbers from its text, as a student would."""

import ast
import math
import operator
import re
from collections.abc import Callable

from bellmaze.notation import decimals, number

NOISE = 1e-12  # a result below this share of its largest term is only the rounding error of floats
_SIGNS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹−×[]", "0123456789-*()")
_OPERATORS: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
}


def gives(text: str, result: float, largest: float) -> bool:
    """Whether a line comes to `result`, as that is shown. `largest` is the size of its largest term."""
    worked = worked_out(text)
    if worked is None:
        return False
    if settled(result, largest) == 0:
        return abs(worked) < 0.5 * 10.0 ** -max(decimals(largest), 2)
    return number(worked) == number(result)


def settled(result: float, largest: float) -> float:
    """0 for a result that is 0 by hand, such as that of 0.1 + 0.2 − 0.3."""
    return 0.0 if abs(result) < NOISE * largest < math.inf else result


def worked_out(text: str) -> float | None:
    """None for a line that is more than arithmetic, such as one that leaves terms out."""
    text = re.sub(r"√(\d+)", r"\1**0.5", text.replace(" [", " * ["))
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹]+", r"**\g<0>", text).translate(_SIGNS)
    try:
        return _value(ast.parse(text, mode="eval").body)
    except (SyntaxError, ValueError, ArithmeticError):
        return None


def _value(node: ast.expr) -> float:
    match node:
        case ast.Constant(int(x) | float(x)):
            return float(x)
        case ast.UnaryOp(ast.USub(), operand):
            return -_value(operand)
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)](_value(left), _value(right))
        case ast.Call(ast.Name("max"), arguments):
            return max(map(_value, arguments))
    raise ValueError("not arithmetic")
