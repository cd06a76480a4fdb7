"""Features x(s) of the agent states (Sutton and Barto, 9.5).

They are scaled so that the longest x(s) has length 1. Then a linear update moves an estimate at most α of
the way to its target, whatever the features. A graph's states count as one row of cells, in their order.
"""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bellmaze.algorithms.approximation.inputs import Inputs, active_features
from bellmaze.algorithms.core.memory import HistorySpace
from bellmaze.algorithms.core.space import Space
from bellmaze.errors import InputError
from bellmaze.world.maze import OFFSETS
from bellmaze.world.model import Floats

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MAX_ENTRIES = 8_000_000  # agent states × features that are active at once
RADIAL_REACH = 2  # centres to each side of the nearest; beyond, a bump is below 0.2% of its height
AROUND = {move: offset for move, offset in OFFSETS.items() if any(offset)}


class Features(NamedTuple):
    kind: str
    inputs: Inputs
    level: Floats  # [F] the weights that make every state worth 1
    name: Callable[[int], str]  # an edit keeps the weights of the features whose names remain

    @property
    def size(self) -> int:
        return len(self.level)

    @property
    def n_states(self) -> int:
        return len(self.inputs.histories) or len(self.inputs.index)

    def names(self) -> list[str]:
        return [self.name(f) for f in range(self.size)]

    def matrix(self, states: Sequence[int] | NDArray[Any] | None = None) -> "csr_array[np.float64]":
        """[N, F] A row x(s) for each agent state, or for those given."""
        from scipy.sparse import csr_array

        index, value = active_features(
            self.inputs, np.array(np.arange(self.n_states) if states is None else states, np.int32)
        )
        first = np.arange(0, index.size + 1, index.shape[1], dtype=np.int32)
        matrix = csr_array((value.ravel(), index.ravel(), first), (len(index), self.size))
        matrix.sum_duplicates()
        return matrix


class Parts(NamedTuple):
    """Features before scaling. `number` and `value` broadcast to [N, K]."""

    number: NDArray[Any]
    value: NDArray[Any] | float
    level: NDArray[Any]
    name: Callable[[int], str]


def make_features(space: Space, asked: str, p: Any) -> Features:
    """`p` holds the parameters. An agent that cannot see where it is has only `sight` to go by."""
    if isinstance(space, HistorySpace) and asked != "one-hot":
        return _stacked(make_features(space.base, asked, p), space)
    kind = asked if asked == "one-hot" or space.observations is None else "sight"
    parts = _BUILDERS[kind](space, p)
    index, value = np.broadcast_arrays(parts.number, parts.value)
    # An edit changes what is in sight. A length that depended on that would change every estimate.
    length = np.sqrt(index.shape[1] if kind == "sight" else np.square(value).sum(axis=1).max())
    index = np.array(index, np.int32, order="C")
    value = np.ascontiguousarray(value / length)
    inputs = Inputs(index, value, np.zeros((0, 1), np.int32), len(parts.level), len(space.actions))
    return Features(kind, inputs, parts.level * length, parts.name)


def _stacked(x: Features, space: HistorySpace) -> Features:
    """The features of the present, then those of each remembered step with its action."""
    histories = space.owner.state.histories
    block = x.size + len(space.actions)
    memory = histories.shape[1] - 1

    def name(f: int) -> str:
        lag, own = divmod(f + len(space.actions), block)
        what = space.actions[own] if own < len(space.actions) else x.name(own - len(space.actions))
        return f"{what}, {lag} back" if lag else what

    level = np.append(x.level * np.sqrt(2 * memory + 1), np.zeros(memory * block))
    return Features(x.kind, x.inputs._replace(histories=histories), level, name)


def _one_hot(space: Space, p: Any) -> Parts:
    return Parts(np.arange(space.size)[:, None], 1.0, np.ones(space.size), space.name)


def _coordinates(space: Space, p: Any) -> Parts:
    axes = {name: 2 * x - 1 for name, x in zip(("row", "column"), _fractions(space), strict=True) if x.any()}
    return _with_constant(space, list(axes), list(axes.values()))


def _two_weights(space: Space, p: Any) -> Parts:
    rows, columns, _, _ = _grid(space)
    along = rows + columns
    return _with_constant(space, ["distance"], [2 * along / max(along.max(), 1) - 1])


def _fourier(space: Space, p: Any) -> Parts:
    y, x = _fractions(space)
    _, _, height, width = _grid(space)
    waves = list(np.ndindex(min(p.order + 1, height), min(p.order + 1, width)))[1:]
    _check_entries(space, len(waves) + 1)
    return _with_constant(
        space, [f"wave {i},{j}" for i, j in waves], [np.cos(np.pi * (i * y + j * x)) for i, j in waves]
    )


def _aggregation(space: Space, p: Any) -> Parts:
    return _tiled(space, p.width, 1)


def _tiles(space: Space, p: Any) -> Parts:
    return _tiled(space, p.width, p.tilings)


def _tiled(space: Space, side: int, tilings: int) -> Parts:
    """Grids of square tiles. As the book advises, they are shifted by (1, 3) and not along the diagonal."""
    _check_entries(space, tilings)
    rows, columns, height, width = _grid(space)
    stride = 3 if tilings % 3 else 1
    index = []
    shapes = []
    begins = [0]
    for tiling in range(tilings):
        down, right = (k * tiling % tilings * side // tilings for k in (1, stride))
        high = (height - 1 + down) // side + 1
        wide = (width - 1 + right) // side + 1
        index.append(begins[-1] + (rows + down) // side * wide + (columns + right) // side)
        shapes.append(wide)
        begins.append(begins[-1] + high * wide)

    def name(f: int) -> str:
        tiling = bisect_right(begins, f) - 1
        row, column = divmod(f - begins[tiling], shapes[tiling])
        return f"tile {row},{column} of tiling {tiling + 1}" if tilings > 1 else f"group {row},{column}"

    return Parts(np.stack(index, axis=1), 1.0, np.full(begins[-1], 1 / tilings), name)


def _radial(space: Space, p: Any) -> Parts:
    """Gaussian bumps `width` cells apart, with σ = width / √2, divided by their sum."""
    rows, columns, height, width = _grid(space)
    down, by_row = _bumps(height, p.width)
    right, by_column = _bumps(width, p.width)
    _check_entries(space, down.shape[1] * right.shape[1])
    wide = int(right.max()) + 1
    return Parts(
        (down[rows, :, None] * wide + right[columns, None, :]).reshape(space.size, -1),
        (by_row[rows, :, None] * by_column[columns, None, :]).reshape(space.size, -1),
        np.ones((down.max() + 1) * wide),
        lambda f: f"bump at {f // wide * p.width},{f % wide * p.width}",
    )


def _bumps(length: int, spacing: int) -> tuple[NDArray[np.intp], Floats]:
    """For each place along an axis, the centres near it and their heights there."""
    place = np.arange(length)[:, None] / spacing
    count = int(np.ceil(place.max())) + 1
    near = min(count, 2 * RADIAL_REACH + 1)
    centres = np.clip(np.rint(place).astype(np.intp) - RADIAL_REACH, 0, count - near) + np.arange(near)
    heights = np.exp(-np.square(place - centres))
    return centres, heights / heights.sum(axis=1, keepdims=True)


def _sight(space: Space, p: Any) -> Parts:
    """One feature for each thing in view: a blocked side, a tile at a place, or a graph's observation."""
    if space.observations is None:
        return _surroundings(space) if space.model.shape else _one_hot(space, p)
    if space.model.shape:
        fullest = _things(max(space.observations, key=len))
        _check_entries(space, len(fullest) + 1, "one-hot features, or a smaller radius of sight")
    seen = [_things(name) if space.model.shape else [name] for name in space.observations]
    most = max(map(len, seen))
    numbers = {"constant": 0}
    index = np.zeros((space.size, most + 1), np.int32)
    for o, things in enumerate(seen):
        index[o, 1 : len(things) + 1] = [numbers.setdefault(thing, len(numbers)) for thing in things]
    value = index > 0
    value[:, 0] = True
    return Parts(index, value, np.eye(1, len(numbers))[0], list(numbers).__getitem__)


def _things(observation: str) -> list[str]:
    if observation.startswith("walls "):
        return [f"wall {side}" for side in observation.removeprefix("walls ").split("+")]
    side = round((len(observation) + 1.25) ** 0.5 - 0.5)  # of a window, whose rows are joined by "/"
    if side < 3 or observation[side :: side + 1] != "/" * (side - 1):
        return []
    return [observation[at] + place for at, place in _window(side)]


@cache
def _window(side: int) -> list[tuple[int, str]]:
    """Where each cell of a window stands in an observation's name, and in words."""
    return [
        (i * (side + 1) + j, f" at {i - side // 2:+},{j - side // 2:+}") for i, j in np.ndindex(side, side)
    ]


def _surroundings(space: Space) -> Parts:
    """An agent that knows its position is given the eight cells around it."""
    rows, columns, height, width = _grid(space)
    blocked = np.pad(~space.model.is_state[:-1].reshape(height, width), 1, constant_values=True)
    seen = [blocked[rows + 1 + down, columns + 1 + right] for down, right in AROUND.values()]
    return _with_constant(space, [f"wall {side}" for side in AROUND], seen)


def _baird(space: Space, p: Any) -> Parts:
    """Those of Baird's counterexample (11.2): 2wᵢ + w₈ in each state but the last, which has w₇ + 2w₈."""
    n = space.size
    value = np.tile([2.0, 1.0], (n, 1))
    value[-1] = 1, 2
    index = np.stack([np.arange(n), np.full(n, n)], axis=1)
    return Parts(index, value, np.full(n + 1, 1 / 3), lambda f: "shared" if f == n else space.name(f))


def _with_constant(space: Space, names: list[str], columns: Sequence[NDArray[Any]]) -> Parts:
    value = np.stack([np.ones(space.size), *columns], axis=1)
    size = value.shape[1]
    return Parts(np.arange(size), value, np.eye(1, size)[0], ["constant", *names].__getitem__)


def _grid(space: Space) -> tuple[NDArray[np.intp], NDArray[np.intp], int, int]:
    """Each state's row and column, and how many there are of each."""
    height, width = space.model.shape or (1, space.size)
    rows, columns = np.divmod(np.minimum(np.arange(space.size), height * width - 1), width)
    return rows, columns, height, width


def _fractions(space: Space) -> tuple[Floats, Floats]:
    rows, columns, height, width = _grid(space)
    return rows / max(height - 1, 1), columns / max(width - 1, 1)


def _check_entries(
    space: Space, active: int, cure: str = "fewer tilings, a lower order or other features"
) -> None:
    if space.size * active > MAX_ENTRIES:
        raise InputError(
            f"features: {space.size:,} states with {active} active features each are more than the limit of "
            f"{MAX_ENTRIES:,} in all. Choose {cure}"
        )


_BUILDERS: dict[str, Callable[[Space, Any], Parts]] = {
    "one-hot": _one_hot,
    "coordinates": _coordinates,
    "two-weights": _two_weights,
    "aggregation": _aggregation,
    "tiles": _tiles,
    "radial": _radial,
    "fourier": _fourier,
    "sight": _sight,
    "baird": _baird,
}
