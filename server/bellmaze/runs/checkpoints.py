"""Copies of a run's state, from which any step is a short replay away."""

from bisect import bisect_right, insort
from operator import attrgetter
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from bellmaze.runs.experiment import Json, Method

BUDGET = 64 * 2**20  # bytes, for one run
SHARED_BUDGET = 256 * 2**20  # for all the runs of a process together
MOST = 256
PIECE = 2**16  # bytes
FEWEST = 6  # kept even over budget, or a huge maze could only rewind from its start


class _Frozen(NamedTuple):
    """An array in pieces, so that checkpoints can share the pieces in which they agree."""

    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    pieces: list[bytes]

    def thawed(self) -> NDArray[Any]:
        array = np.empty(self.shape, self.dtype)
        content = _bytes_of(array).data
        for index, piece in enumerate(self.pieces):
            content[index * PIECE : index * PIECE + len(piece)] = piece
        return array


class Checkpoint:
    """The state once `step` steps were done, before any edit at that step."""

    def __init__(
        self, step: int, snapshots: list[tuple[Any, Any]], world: Json, methods: list[Method]
    ) -> None:
        self.step = step
        self.world = world  # the document in force, so that no earlier edit has to be read again
        self.methods = methods
        self._frozen = [[arrays._make(map(_freeze, arrays)) for arrays in snapshot] for snapshot in snapshots]
        self.arrays: list[_Frozen] = [array for board in self._frozen for arrays in board for array in arrays]
        self.size = sum(array.nbytes for snapshot in snapshots for arrays in snapshot for array in arrays)

    @property
    def snapshots(self) -> list[tuple[Any, Any]]:
        """New arrays each time, for boards to keep."""
        return [
            (state._make(map(_Frozen.thawed, state)), tables._make(map(_Frozen.thawed, tables)))
            for state, tables in self._frozen
        ]

    def share(self, other: "Checkpoint") -> int:
        """Most of a long run's history, and of a large maze's tables, has not changed since `other`.

        Returns how many bytes the two have in common.
        """
        common = 0
        for mine, theirs in zip(self.arrays, other.arrays, strict=False):
            for index, (piece, known) in enumerate(zip(mine.pieces, theirs.pieces, strict=False)):
                if piece == known:
                    mine.pieces[index] = known
                    common += len(known)
        return common


def _bytes_of(array: NDArray[Any]) -> NDArray[np.uint8]:
    return array.reshape(-1).view(np.uint8)


def _freeze(array: NDArray[Any]) -> _Frozen:
    content = _bytes_of(np.ascontiguousarray(array))
    pieces = [content[at : at + PIECE].tobytes() for at in range(0, len(content), PIECE)]
    return _Frozen(array.dtype, array.shape, pieces)


_everyone: WeakValueDictionary[int, "Checkpoints"] = WeakValueDictionary()


class Checkpoints:
    """Evenly spaced in computing time, so that slow methods rewind as promptly as quick ones."""

    def __init__(self, first: Checkpoint) -> None:
        self._kept = [first]
        self._size = first.size
        self._gap = 0.004  # seconds of work between two
        self._work = 0.0
        self._bare = 0, 0  # the steps that an adopted checkpoint has leapt over
        _everyone[id(self)] = self
        self.recent = first  # near the latest rewind or edit, for the next one there

    def before(self, step: int) -> Checkpoint:
        """The latest at or before `step`."""
        kept = self._kept[bisect_right(self._kept, step, key=attrgetter("step")) - 1]
        return self.recent if kept.step < self.recent.step <= step else kept

    def due(self, step: int, seconds: float) -> bool:
        """Books the work that led to `step`. Only a stretch that has no checkpoints yet needs one."""
        bare = step > self._kept[-1].step or self._bare[0] < step < self._bare[1]
        self._work = self._work + seconds if bare else 0
        return self._work >= self._spacing

    def add(self, checkpoint: Checkpoint) -> None:
        self._size += checkpoint.size - checkpoint.share(self.before(checkpoint.step))
        insort(self._kept, checkpoint, key=attrgetter("step"))
        self._work = 0
        if self._bare[0] < checkpoint.step < self._bare[1]:
            self._bare = checkpoint.step, self._bare[1]
        if len(self._kept) > MOST or (self._size > self._budget and len(self._kept) > FEWEST):
            self._gap = 2 * self._spacing
            self._keep(self._kept[::2])

    @property
    def _spacing(self) -> float:
        """Seconds of work between two. Copying should take a few hundredths of the time at most."""
        return max(self._gap, self._kept[-1].size / 7e7)

    @property
    def _budget(self) -> float:
        others = (reference() for reference in _everyone.valuerefs())
        large = sum(other is not None and other._size > BUDGET / 32 for other in others)
        return min(BUDGET, SHARED_BUDGET / max(large, 1))

    def adopt(self, checkpoint: Checkpoint) -> None:
        """Takes one from another run of this recipe. The stretch before it fills in when replayed."""
        self._bare = self._kept[-1].step, checkpoint.step
        self.add(checkpoint)

    def forget_after(self, step: float) -> None:
        if self._kept[-1].step > step:
            self._keep([checkpoint for checkpoint in self._kept if checkpoint.step <= step])
        if self.recent.step > step:
            self.recent = self._kept[0]

    def _keep(self, kept: list[Checkpoint]) -> None:
        self._kept, self._size = kept, _size_of(kept)


def _size_of(checkpoints: list[Checkpoint]) -> int:
    pieces = (piece for checkpoint in checkpoints for array in checkpoint.arrays for piece in array.pieces)
    return sum({id(piece): len(piece) for piece in pieces}.values())
