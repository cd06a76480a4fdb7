"""Checks on what callers pass."""

from numbers import Integral

from bellmaze.errors import InputError, unknown
from bellmaze.world.model import Model


def whole(name: str, value: object, most: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not 0 <= int(value) <= most:
        raise InputError(f"{name}: should be a whole number from 0 to {most:,}, not {value!r:.60}")
    return int(value)


def slot_of(model: Model, state: object) -> int:
    if not isinstance(state, str) or state not in model.index:
        raise unknown("state", state, model.index)
    return model.index[state]
