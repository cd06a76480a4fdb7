"""Copies of a run's state, from which any step is a short replay away."""

from bisect import bisect_right, insort
from operator import attrgetter
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

BUDGET = 64 * 2**20  # bytes, for one run
SHARED_BUDGET = 256 * 2**20  # for all the runs of a process together
MOST = 256
FEWEST = 6  # kept even over budget, or a huge maze could only rewind from its start


class Checkpoint(NamedTuple):
    """The state once `step` steps were done, before any edit at that step."""

    step: int
    snapshots: list[tuple[Any, Any]]

    @property
    def size(self) -> int:
        return sum(array.nbytes for snapshot in self.snapshots for arrays in snapshot for array in arrays)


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
        # Copying runs at some 2 GB a second, and should take a few hundredths of the time at most.
        return self._work >= max(self._gap, self._size / len(self._kept) / 1e8)

    def add(self, checkpoint: Checkpoint) -> None:
        insort(self._kept, checkpoint, key=attrgetter("step"))
        self._size += checkpoint.size
        self._work = 0
        if self._bare[0] < checkpoint.step < self._bare[1]:
            self._bare = checkpoint.step, self._bare[1]
        if len(self._kept) > MOST or (self._size > self._budget and len(self._kept) > FEWEST):
            self._gap = 2 * max(self._gap, self._size / len(self._kept) / 1e8)
            self._keep(self._kept[::2])

    @property
    def _budget(self) -> float:
        others = (reference() for reference in _everyone.valuerefs())
        large = sum(other is not None and other._size > BUDGET / 32 for other in others)
        return min(BUDGET, SHARED_BUDGET / max(large, 1))

    def adopt(self, checkpoint: Checkpoint) -> None:
        """Takes one from another run of this recipe. The stretch before it fills in when replayed."""
        self._bare = self._kept[-1].step, checkpoint.step
        self.add(checkpoint)

    def branch(self, here: Checkpoint) -> None:
        """Forgets all that came after `here`."""
        self._keep([checkpoint for checkpoint in self._kept if checkpoint.step <= here.step])
        self.recent, self._work = here, 0

    def _keep(self, kept: list[Checkpoint]) -> None:
        self._kept, self._size = kept, sum(checkpoint.size for checkpoint in kept)
