"""Copies of a run's state, from which any step is a short replay away."""

from bisect import bisect_right, insort
from dataclasses import dataclass
from operator import attrgetter
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from bellmaze import memory
from bellmaze.algorithms.core.algorithm import Snapshot
from bellmaze.algorithms.core.arrays import arrays_in, map_arrays
from bellmaze.runs.experiment import Json, Method

BUDGET = 64 * 2**20  # bytes, for one run
SHARED_BUDGET = 256 * 2**20  # bytes, for all the runs of a process together
SHARE = 0.2  # of a server's memory, if that is less
RECENT_BUDGET = 16 * 2**20  # bytes, for the recent checkpoints of one run, beyond the newest
MOST = 256
FEWEST = 6  # kept even over budget, or a huge maze could only rewind from its start
PIECE = 2**16  # bytes
MIN_INTERVAL = 0.004  # seconds of work between two checkpoints
COPYING_RATE = 7e7  # bytes for each second of work, which keeps copying to a few hundredths of the time


@dataclass
class _FrozenArray:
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


def _bytes_of(array: NDArray[Any]) -> NDArray[np.uint8]:
    return array.reshape(-1).view(np.uint8)


def _freeze(array: NDArray[Any]) -> _FrozenArray:
    content = _bytes_of(np.ascontiguousarray(array))
    pieces: list[bytes] = []
    for at in range(0, len(content), PIECE):
        piece = content[at : at + PIECE].tobytes()
        pieces.append(pieces[-1] if pieces and piece == pieces[-1] else piece)  # as in a blank table
    return _FrozenArray(array.dtype, array.shape, pieces)


class Checkpoint:
    """The state once `step` steps were done, before any edit at that step.

    It includes the world document and the methods in force, so restoring it reads no earlier edit.
    """

    def __init__(self, step: int, snapshots: list[Snapshot], world: Json, methods: list[Method]) -> None:
        self.step = step
        self.world = world
        self.methods = methods
        self._frozen = map_arrays(_freeze, tuple(snapshots))
        self.arrays: list[_FrozenArray] = list(arrays_in(self._frozen))
        self.size = sum(len(piece) for array in self.arrays for piece in array.pieces)

    @property
    def snapshots(self) -> list[Snapshot]:
        """New arrays each time, for boards to keep."""
        return list(map_arrays(_FrozenArray.thawed, self._frozen))

    def share(self, other: "Checkpoint") -> int:
        """Stores once the pieces that `other` also has. Returns how many bytes those are.

        Most of a long run's history, and of a large maze's tables, is the same in neighbouring checkpoints.
        """
        common = 0
        for mine, theirs in zip(self.arrays, other.arrays, strict=False):
            for index, (piece, known) in enumerate(zip(mine.pieces, theirs.pieces, strict=False)):
                if piece == known:
                    mine.pieces[index] = known
                    common += len(known)
        return common


_all_runs: WeakValueDictionary[int, "Checkpoints"] = WeakValueDictionary()


class Checkpoints:
    """Spread evenly over the computing time of a run, so that slow methods rewind as fast as quick ones."""

    def __init__(self, first: Checkpoint) -> None:
        self._claim = memory.SpareClaim()
        self._keep_only([first])
        self._interval = MIN_INTERVAL
        self._work = 0.0  # seconds since the last one
        self._skipped = range(0)  # steps before an adopted checkpoint, which have none yet
        _all_runs[id(self)] = self

    @property
    def last(self) -> Checkpoint:
        return self._kept[-1]

    def before(self, step: int) -> Checkpoint:
        """The latest at or before `step`."""
        return self._kept[bisect_right(self._kept, step, key=attrgetter("step")) - 1]

    def count_work(self, step: int, seconds: float) -> None:
        """Counts the work that led to `step`, unless that part of the run has its checkpoints already."""
        if self._lacks(step):
            self._work += seconds
        else:
            self._work = 0

    def due(self, step: int) -> bool:
        return self._work >= self._spacing and self._lacks(step)

    def add(self, checkpoint: Checkpoint) -> None:
        """Past the budget, every second checkpoint is dropped and new ones come half as often."""
        self._size += checkpoint.size - checkpoint.share(self.before(checkpoint.step))
        insort(self._kept, checkpoint, key=attrgetter("step"))
        self._work = 0
        if checkpoint.step in self._skipped:
            self._skipped = range(checkpoint.step + 1, self._skipped.stop)
        over_budget = self._size > self._budget and len(self._kept) > FEWEST
        if over_budget or len(self._kept) > MOST or not self._claim.fits(self._size):
            self._interval = 2 * self._spacing
            self._keep_only(self._kept[::2])
        self._claim.resize(self._size)

    def adopt(self, checkpoint: Checkpoint) -> None:
        """Takes one beyond `last` from another run of this recipe. A replay fills the gap before it."""
        first_skipped = self._skipped.start if self._skipped else self.last.step + 1
        self._skipped = range(first_skipped, checkpoint.step)
        self.add(checkpoint)

    def forget_after(self, step: float) -> None:
        if self.last.step > step:
            self._keep_only([checkpoint for checkpoint in self._kept if checkpoint.step <= step])

    def _lacks(self, step: int) -> bool:
        return step > self.last.step or step in self._skipped

    @property
    def _spacing(self) -> float:
        """Seconds of work between two checkpoints."""
        return max(self._interval, self.last.size / COPYING_RATE)

    @property
    def _budget(self) -> float:
        runs = (reference() for reference in _all_runs.valuerefs())
        n_large = sum(run is not None and run._size > BUDGET / 32 for run in runs)
        return min(BUDGET, min(SHARED_BUDGET, SHARE * memory.limit()) / max(n_large, 1))

    def _keep_only(self, kept: list[Checkpoint]) -> None:
        self._size = _size_together(kept)
        self._kept = kept
        self._claim.resize(self._size)


class RecentCheckpoints:
    """A few checkpoints behind the present step: one at the last edit, and ever fewer further back.

    The spacing of `Checkpoints` grows with the run. These make sure that an undo or a step back replays only
    a few edits, however many came before.
    """

    def __init__(self) -> None:
        self._kept: list[tuple[int, Checkpoint]] = []  # oldest first, each with the number of edits before it
        self._claim = memory.SpareClaim()  # for all but the newest, which its boards count

    @staticmethod
    def next_stop(edits_left: int) -> int:
        """A replay leaves a checkpoint with …, 16, 4, 1 and 0 edits to go. Gives the next such count."""
        if edits_left <= 1:
            return 0
        count = 1
        while 4 * count < edits_left:
            count *= 4
        return count

    def before(self, step: int) -> Checkpoint | None:
        """The latest at or before `step`."""
        return next((checkpoint for _, checkpoint in reversed(self._kept) if checkpoint.step <= step), None)

    def add(self, checkpoint: Checkpoint, n_edits: int) -> None:
        """Of those that are 1, 2 to 3, 4 to 7, … edits older than the new one, only the oldest stays."""
        by_age: dict[int, tuple[int, Checkpoint]] = {}
        for count, older in self._kept:
            if count < n_edits:
                by_age.setdefault((n_edits - count).bit_length(), (count, older))
        kept = list(by_age.values())
        if kept:
            checkpoint.share(kept[-1][1])
        kept.append((n_edits, checkpoint))
        self._kept = kept
        while (size := self._older_size()) > RECENT_BUDGET or (size and not self._claim.fits(size)):
            del self._kept[0]
        self._claim.resize(size)

    def forget_after(self, step: float) -> None:
        self._kept = [(count, checkpoint) for count, checkpoint in self._kept if checkpoint.step <= step]

    def _older_size(self) -> int:
        """The bytes that all but the newest add, or a little more."""
        *older, newest = (checkpoint for _, checkpoint in self._kept)
        most = sum(checkpoint.size for checkpoint in older)
        if most <= RECENT_BUDGET / 16:
            return most  # so the shared pieces need not be counted
        return _size_together([*older, newest]) - _size_together([newest])


def _size_together(checkpoints: list[Checkpoint]) -> int:
    """Bytes, with each shared piece counted once."""
    pieces = (piece for checkpoint in checkpoints for array in checkpoint.arrays for piece in array.pieces)
    return sum({id(piece): len(piece) for piece in pieces}.values())
