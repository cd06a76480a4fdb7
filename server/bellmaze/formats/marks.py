"""Which colours mark the start and the goal, in a picture or a painted sheet."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bellmaze.errors import InputError
from bellmaze.formats.options import HUES, Hue, Mark, Options

_HUE_ENDS = (18, 42, 68, 170, 258, 335)  # degrees at which each of HUES gives way to the next
_USUAL: dict[str, tuple[Hue, ...]] = {"start": ("green", "blue"), "goal": ("red", "yellow", "orange")}


class Marks(NamedTuple):
    start: Mark
    goal: Mark
    unexplained: list[Hue]  # colours that are read as floor, but may mean more


def hue_of(colours: NDArray[Any]) -> NDArray[np.intp]:
    """The index in HUES of each [..., 3] colour."""
    red, green, blue = np.moveaxis(np.asarray(colours, float), -1, 0)
    degrees = np.degrees(np.arctan2(3**0.5 * (green - blue), 2 * red - green - blue)) % 360
    return np.asarray(np.searchsorted(_HUE_ENDS, degrees) % len(HUES))


def choose_marks(spots: Mapping[Hue, int], options: Options, typed: str = "") -> Marks:
    """`spots` counts the separate patches of each colour. `typed` holds S or G where a letter marks it."""
    chosen: dict[str, Mark] = {}
    for role, given in (("start", options.start), ("goal", options.goal)):
        if given not in (None, "none", *spots):
            raise InputError(f"{role}: no cell is marked in {given}")
        free = [
            hue for hue in _USUAL[role] if spots.get(hue) == 1 and hue not in (options.start, options.goal)
        ]
        chosen[role] = given or (free[0] if free and role[0].upper() not in typed else "none")
    settled = options.start is not None and options.goal is not None
    return Marks(
        chosen["start"],
        chosen["goal"],
        [] if settled else [hue for hue in spots if hue not in chosen.values()],
    )


def unexplained(hues: list[Hue]) -> str:
    return f"some cells are {' or '.join(hues)}, and it is unclear what that means"


MARK_ADVICE = (
    "Name the colours of both marks, or 'none', as in start='green', goal='red' in Python and "
    "--start green --goal red on the command line. Any other colour is then floor"
)
