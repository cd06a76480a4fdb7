"""How much one server takes on: so many runs, in so much memory."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from bellmaze.errors import InputError
from bellmaze.runs.timeline import Timeline
from bellmaze.world.world import World

MAX_RUNS = 500
MODEST = 4_000_000  # bytes of a run that is always let in, so that a few huge ones cannot shut out a class
OVERHEAD = 2  # exact values and frames take about as much again as a world's rules and a run's tables


class Capacity:
    def __init__(self, megabytes: int) -> None:
        self.megabytes = megabytes
        self.seats: set[Seat] = set()

    @property
    def full(self) -> bool:
        return len(self.seats) >= MAX_RUNS

    @contextmanager
    def seat(self) -> Iterator["Seat"]:
        self.seats.add(seat := Seat(self))
        try:
            yield seat
        finally:
            self.seats.remove(seat)


class Seat:
    """One page's part of the memory."""

    def __init__(self, capacity: Capacity) -> None:
        self._capacity = capacity
        self._size = 0

    def take(self, timeline: Timeline, world: World | None = None) -> None:
        """Makes room for a run, in its own world or one that it is about to move to."""
        present = timeline.stage.world
        world = world or present
        rules = sum(part.nbytes for part in world.model.dynamics if isinstance(part, np.ndarray))
        tables = (
            timeline.checkpoints.before(timeline.step).size * world.model.n_slots // present.model.n_slots
        )
        size, limit = OVERHEAD * (rules + tables), self._capacity.megabytes
        others = sum(seat._size for seat in self._capacity.seats.copy()) - self._size
        if size > max(MODEST, 1.1 * self._size) and others + size > limit * 10**6:
            raise InputError(
                f"the server has no room for this world, which needs about {size / 1e6:,.0f} MB: "
                f"its runs may take {limit:,} MB together. Try a smaller one, or again later"
            )
        self._size = size

    @contextmanager
    def moving(self, timeline: Timeline, world: World) -> Iterator[None]:
        """Makes room for an edit, and gives it back if the edit is refused."""
        before = self._size
        self.take(timeline, world)
        try:
            yield
        except InputError:
            self._size = before
            raise
