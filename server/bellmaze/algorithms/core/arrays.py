"""The arrays in which an algorithm keeps all that changes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar, cast, dataclass_transform

import numpy as np
from numpy.typing import NDArray

from bellmaze import memory
from bellmaze.jit import inline

T = TypeVar("T")
Counts = NDArray[np.int64]
Records = NDArray[Any]  # a structured array
Record = Any  # one element of it. A kernel reads its fields as attributes, and Python by key
NONE = -1  # in place of a state, an action or a step


def record(**fields: type) -> np.dtype[Any]:
    """The type of a structured array."""
    return np.dtype(list(fields.items()), align=True)


@dataclass_transform(kw_only_default=True)
class Tables:
    """An algorithm's own arrays. A subclass is a dataclass of arrays, or of named tuples of arrays."""

    def __init_subclass__(cls) -> None:
        dataclass(kw_only=True, eq=False)(cls)


def map_arrays(function: Callable[..., Any], group: T, *others: T) -> T:
    """Applies `function` to each array in nested tuples and `Tables`, with its counterparts in `others`."""
    if isinstance(group, Tables):
        fields = {
            name: map_arrays(function, part, *(getattr(other, name) for other in others))
            for name, part in vars(group).items()
        }
        return type(group)(**fields)
    if isinstance(group, tuple):
        parts = (map_arrays(function, *parts) for parts in zip(group, *cast(Any, others), strict=True))
        return cast(T, getattr(group, "_make", tuple)(parts))
    return cast(T, function(group, *others))


def arrays_in(group: object) -> Iterator[Any]:
    """Each array in nested tuples and `Tables`."""
    if not isinstance(group, Tables | tuple):
        yield group
        return
    for part in group if isinstance(group, tuple) else vars(group).values():
        yield from arrays_in(part)


def count_memory(group: object) -> None:
    """Counts each array twice, since an edit, a rewind and a growing array each need a second copy."""
    memory.count(arrays_in(group), copies=2)


def grown(array: NDArray[Any], length: int) -> NDArray[Any]:
    """A longer copy, filled up with zeros."""
    larger = np.zeros(length, array.dtype)
    count_memory(larger)
    larger[: len(array)].view(np.uint8)[:] = array.view(np.uint8)  # far faster than by fields
    return larger


def overlaid(old: NDArray[Any], fresh: NDArray[Any]) -> NDArray[Any]:
    """`old`, filled up from `fresh` if that is larger."""
    if fresh.size <= old.size:
        return old
    fresh[tuple(map(slice, old.shape))] = old
    return fresh


@inline
def unsigned(index: int) -> int:
    """Tells the compiler that an index is not negative, so it need not check for counting from the end."""
    return index & 0xFFFFFFFF
