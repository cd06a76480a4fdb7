"""What an algorithm shows beside the board: figures, curves, small maps and a surface, all as plain data."""

from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, WithJsonSchema

Bytes = Annotated[bytes, WithJsonSchema({"tsType": "Uint8Array"})]  # one byte for each entry
Float32s = Bytes  # four, little-endian


def float32s(array: NDArray[Any]) -> bytes:
    with np.errstate(over="ignore"):
        return array.astype("<f4").tobytes()


def chances(policy: NDArray[Any]) -> bytes:
    """Probabilities in 255ths."""
    return bytes(np.ceil(policy * 255 - 0.01).astype(np.uint8).tobytes())


class Focus(NamedTuple):
    """What the user has picked."""

    slot: int | None = None  # the selected cell
    index: int = 0  # type: ignore[assignment]  # of a feature or a hidden unit


class _Titled(BaseModel):
    title: str
    caption: str  # one line


class Facts(_Titled):
    kind: Literal["facts"] = "facts"
    facts: list[tuple[str, str]]  # label and text


class Series(BaseModel):
    name: str
    x: Float32s
    y: Float32s


class Plot(_Titled):
    kind: Literal["plot"] = "plot"
    x_label: str
    y_label: str
    series: list[Series]  # all with the same x, which rises
    log: bool = False  # of y
    goal: float | None = None
    goal_label: str = ""


class Map(BaseModel):
    label: str
    values: Float32s  # [S] by slot of the model; NaN where there is nothing to show
    policy: Bytes | None = None  # [S, A] in 255ths


class Maps(_Titled):
    kind: Literal["maps"] = "maps"
    maps: list[Map]
    same_scale: bool  # the maps hold the same kind of number, so they share their colours


class Axis(BaseModel):
    label: str
    low: float
    high: float


class Surface(_Titled):
    """J(w) over two weights."""

    kind: Literal["surface"] = "surface"
    x: Axis
    y: Axis
    side: int
    heights: Float32s  # [side, side] by y, then x, each from `low` to `high` inclusive
    path: Float32s  # [n, 2] x and y, oldest first; the last is where the weights are now
    minimum: tuple[float, float]


Exhibit = Facts | Plot | Maps | Surface
