"""Python data that holds the rules of a world as a table, told apart from a grid or a world document."""

from collections.abc import Mapping
from itertools import islice
from types import SimpleNamespace
from typing import Any

import numpy as np

from bellmaze.formats.environment import read_environment

_TABLE_DEPTH = 4  # P[state][action][outcome][part]


def read_table(source: Any) -> dict[str, Any] | None:
    """The world of a `P` table, of a pair (P, R), or of an object that has them. None for anything else."""
    if isinstance(source, Mapping) and "P" in source and _depth(source["P"]) > 2:
        source = SimpleNamespace(**{key: source[key] for key in ("P", "R") if key in source})
        return _read_object(source) | {"name": None}
    if hasattr(source, "unwrapped") or (hasattr(source, "P") and not hasattr(source, "__array__")):
        return _read_object(source)
    if isinstance(source, list | tuple) and len(source) == 2 and _is_matrices(source[0]):
        return _read_arrays(*source)
    is_document = isinstance(source, Mapping) and {"rows", "states", "world"} & source.keys()
    if not is_document and not isinstance(source, np.ndarray) and _depth(source) == _TABLE_DEPTH:
        return read_environment(SimpleNamespace(P=source)) | {"name": None}
    return None


def _read_object(source: Any) -> dict[str, Any]:
    inner = getattr(source, "unwrapped", source)
    if not (hasattr(inner, "R") and _is_matrices(getattr(inner, "P", None))):
        return read_environment(source)
    if hasattr(inner, "discount") and isinstance(inner.R, tuple):
        # A solver of pymdptoolbox has turned R into a vector for each action.
        return _read_arrays(inner.P, np.transpose(inner.R)) | {"gamma": inner.discount or 1}
    return _read_arrays(inner.P, inner.R)


def _read_arrays(P: Any, R: Any) -> dict[str, Any]:
    from bellmaze.formats import toolbox  # scipy is slow to import

    return toolbox.read(P, R)


def _is_matrices(P: Any) -> bool:
    """Whether `P` lists matrices. A state of a `P` table is as deep, but an outcome ends in a boolean."""
    if isinstance(P, Mapping) or _depth(P) != 3 or isinstance(P[0], Mapping):
        return False
    if hasattr(P[0], "ndim"):
        return True
    row = P[0][0] if P[0] else []
    if not isinstance(row, list | tuple | np.ndarray):
        return False
    return len(row) != 4 or (len(P[0]) == 4 and not isinstance(row[-1], bool | np.bool_))


def _depth(data: Any, most: int = _TABLE_DEPTH + 1) -> int:
    """How deeply the first few entries of `data` are nested."""
    if hasattr(data, "ndim") and getattr(data, "dtype", None) != object:  # noqa: E721
        return int(data.ndim)
    if not most or not isinstance(data, Mapping | list | tuple | np.ndarray) or getattr(data, "ndim", 1) == 0:
        return 0
    entries = data.values() if isinstance(data, Mapping) else data
    return 1 + max((_depth(entry, most - 1) for entry in islice(entries, 5)), default=0)
