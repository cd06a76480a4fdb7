"""A few numbers that the processor holds and handles at once. numba finds such chances only in long loops.

Each function is given twice: in Python, which says what it means, and as the instructions that a kernel gets.
An array is read as if it were flat, no index is checked, and a count of lanes must be a constant.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Lanes = Floats
_INTEGER = ir.IntType(32)


def load(array: Floats, index: int, count: int) -> Lanes:
    return array.ravel()[index : index + count].copy()


def store(array: Floats, index: int, lanes: Lanes) -> None:
    array.ravel()[index : index + len(lanes)] = lanes


def filled(number: float, count: int) -> Lanes:
    return np.full(count, number)


def add_times(total: Lanes, factor: float, term: Lanes) -> Lanes:
    """Rounded as single numbers would be, so that it is the same on every processor."""
    return total + factor * term


def add_times_fused(total: Lanes, factor: float, term: Lanes) -> Lanes:
    """Rounded only once if the processor can do that, as in BLAS."""
    return total + factor * term


def largest(lanes: Lanes) -> float:
    """Their count must be a power of two."""
    return float(lanes.max())


def prefetch(array: NDArray[Any], index: int) -> None:
    """Begins to bring an entry and its neighbours into the processor's cache. Any index is harmless."""


class _Type(types.Type):  # type: ignore[misc]
    """How numba knows `Lanes`."""

    def __init__(self, count: int) -> None:
        super().__init__(f"Lanes({count})")
        self.vector = ir.VectorType(ir.DoubleType(), count)


def _counted(count: Any) -> _Type | None:
    return _Type(count.literal_value) if isinstance(count, types.IntegerLiteral) else None


def _address(context: Any, builder: Any, signature: Any, arguments: Any, kind: Any) -> Any:
    """Of what the first two arguments name: an array and an index."""
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    index = context.cast(builder, arguments[1], signature.args[1], types.intp)
    return builder.bitcast(builder.gep(array.data, [index]), kind.as_pointer())


def _rearranged(builder: Any, lanes: Any, places: list[int]) -> Any:
    return builder.shuffle_vector(lanes, lanes, ir.VectorType(_INTEGER, len(places))(places))


def _repeated(builder: Any, number: Any, vector: Any) -> Any:
    return _rearranged(builder, builder.insert_element(vector(None), number, _INTEGER(0)), [0] * len(vector))


def _load(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.load(
        _address(context, builder, signature, arguments, signature.return_type.vector), align=8
    )


def _store(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    lanes = arguments[2]
    builder.store(lanes, _address(context, builder, signature, arguments, lanes.type), align=8)
    return context.get_dummy_value()


def _filled(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return _repeated(builder, arguments[0], signature.return_type.vector)


def _add_times(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    total, factor, term = arguments
    return builder.fadd(total, builder.fmul(_repeated(builder, factor, term.type), term))


def _add_times_fused(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    total, factor, term = arguments
    shape = ir.FunctionType(term.type, [term.type] * 3)
    fused = get_or_insert_function(builder.module, shape, f"llvm.fmuladd.v{len(term.type)}f64")
    return builder.call(fused, [_repeated(builder, factor, term.type), term, total])


def _largest(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    best = arguments[0]
    count = apart = len(best.type)
    while apart := apart // 2:
        others = _rearranged(builder, best, [lane ^ apart for lane in range(count)])
        best = builder.select(builder.fcmp_ordered(">", best, others), best, others)
    return builder.extract_element(best, _INTEGER(0))


def _prefetch(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    address = _address(context, builder, signature, arguments, ir.IntType(8))
    shape = ir.FunctionType(ir.VoidType(), [address.type, *[_INTEGER] * 3])
    hint = get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
    builder.call(hint, [address, *map(_INTEGER, (0, 3, 1))])  # to be read, into the nearest cache, as data
    return context.get_dummy_value()


def _define(function: Any, result: Any, instructions: Any, *arguments: Any) -> None:
    """`result` gives the type of the result from those of the arguments."""
    type_callable(function)(lambda _: result)
    lower_builtin(function, *arguments)(instructions)


register_model(_Type)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.vector))
_define(load, lambda array, index, count: _counted(count), _load, types.Array, types.Integer, types.Integer)
_define(store, lambda array, index, lanes: types.none, _store, types.Array, types.Integer, _Type)
_define(filled, lambda number, count: _counted(count), _filled, types.float64, types.Integer)
_define(add_times, lambda total, factor, term: total, _add_times, _Type, types.float64, _Type)
_define(add_times_fused, lambda total, factor, term: total, _add_times_fused, _Type, types.float64, _Type)
_define(largest, lambda lanes: types.float64, _largest, _Type)
_define(prefetch, lambda array, index: types.none, _prefetch, types.Array, types.Integer)
