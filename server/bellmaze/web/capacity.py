"""How much one server takes on: so many runs, in so much memory."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from bellmaze.errors import InputError
from bellmaze.runs.timeline import Timeline
from bellmaze.world.world import World

MAX_RUNS = 500
SMALL_RUN = 4_000_000  # bytes. Such a run is always let in, so that a few huge ones cannot shut out a class
SMALL_GROWTH = 1.1  # a run may always grow by this factor, so that it can be edited on a full server
OVERHEAD = 2  # exact values and frames take about as much again as a world's rules and a run's tables


class Capacity:
    def __init__(self, megabytes: int) -> None:
        self.megabytes = megabytes
        self._reservations: set[Reservation] = set()

    @property
    def full(self) -> bool:
        return len(self._reservations) >= MAX_RUNS

    @property
    def reserved(self) -> int:
        """Bytes, of all pages together."""
        return sum(reservation.size for reservation in self._reservations.copy())

    @contextmanager
    def reservation(self) -> Iterator["Reservation"]:
        reservation = Reservation(self)
        self._reservations.add(reservation)
        try:
            yield reservation
        finally:
            self._reservations.remove(reservation)


class Reservation:
    """One page's part of the memory."""

    def __init__(self, capacity: Capacity) -> None:
        self.size = 0  # bytes
        self._capacity = capacity

    def resize(self, timeline: Timeline, world: World | None = None) -> None:
        """Makes room for a run, in its own world or in one that an edit is about to bring."""
        size = _estimated_size(timeline, world or timeline.stage.world)
        limit = self._capacity.megabytes
        always_allowed = max(SMALL_RUN, SMALL_GROWTH * self.size)
        others = self._capacity.reserved - self.size
        if size > always_allowed and others + size > limit * 10**6:
            raise InputError(
                f"the server has no room for this world, which needs about {size / 1e6:,.0f} MB: "
                f"its runs may take {limit:,} MB together. Try a smaller one, or again later"
            )
        self.size = size

    @contextmanager
    def resized_for_edit(self, timeline: Timeline, world: World) -> Iterator[None]:
        """Makes room for an edit, and gives it back if the edit is refused."""
        before = self.size
        self.resize(timeline, world)
        try:
            yield
        except InputError:
            self.size = before
            raise


def _estimated_size(timeline: Timeline, world: World) -> int:
    """The bytes that the run would take in `world`. Its tables grow in proportion to the states."""
    rules = sum(part.nbytes for part in world.model.dynamics if isinstance(part, np.ndarray))
    present_tables = timeline.nearest_checkpoint(timeline.step).size
    tables = present_tables * world.model.n_slots // timeline.stage.world.model.n_slots
    return OVERHEAD * (rules + tables)
