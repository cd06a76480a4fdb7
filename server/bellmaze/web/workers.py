"""Three pools for the engine's work, so that no kind of work can starve another.

Every job has a thread, and a pool only limits how many of its jobs compute at once. So a job that waits, as
for the compiler, takes up no place, and a long one gives up its place for a moment whenever it reports.
Kernels release the GIL, so the event loop stays free while they run.
"""

import asyncio
import contextlib
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from threading import Event, Lock
from time import perf_counter
from typing import Any, TypeVar

from starlette.websockets import WebSocketDisconnect

from bellmaze.progress import CORES, Job

T = TypeVar("T")
HALF_LIFE = 1.0  # seconds after which a client's use of the cores counts half
_threads = ThreadPoolExecutor(2000, "bellmaze-job")  # they are started only when all others are taken


class Usage:
    """How much one client has computed lately."""

    def __init__(self) -> None:
        self._seconds = 0.0
        self._counted_at = perf_counter()

    def at(self, now: float) -> float:
        return float(self._seconds * 0.5 ** ((now - self._counted_at) / HALF_LIFE))

    def add(self, seconds: float) -> None:
        now = perf_counter()
        self._seconds = self.at(now) + seconds
        self._counted_at = now


usage: ContextVar[Usage] = ContextVar("usage")  # of the client that is being served


class Pool:
    """A free place goes to the client that has computed least."""

    def __init__(self, places: int, turn: float, overflow: "Pool | None" = None) -> None:
        """A job that has computed for `turn` seconds queues again, here or in `overflow`."""
        self.turn = turn
        self.overflow = overflow or self
        self._free = places
        self._queue: dict[PooledJob, Event] = {}
        self._lock = Lock()

    async def __call__(self, work: Callable[[], T], job: "PooledJob | None" = None) -> T:
        """A thread cannot be cancelled, so its work is told to stop once nobody waits for it."""
        job = job or PooledJob()
        try:
            return await asyncio.get_running_loop().run_in_executor(
                _threads, copy_context().run, job.run_in, self, work
            )
        finally:
            job.stopped = True

    def enter(self, job: "PooledJob") -> None:
        with self._lock:
            if self._free:
                self._free -= 1
                return
            admitted = self._queue[job] = Event()
        admitted.wait()

    def leave(self) -> None:
        with self._lock:
            if not self._queue:
                self._free += 1
                return
            now = perf_counter()
            # A job that was called off goes first, since it only has to unwind.
            job = min(self._queue, key=lambda job: (not job.stopped, job.usage.at(now)))
            self._queue.pop(job).set()


class PooledJob(Job):
    def __init__(self) -> None:
        super().__init__()
        self.usage = usage.get(Usage())

    def run_in(self, pool: Pool, work: Callable[[], T]) -> T:
        self._pool = pool
        self._begin_turn()
        try:
            self.raise_if_stopped()
            return self.run(work)
        finally:
            self._end_turn()

    def offer_turn(self) -> None:
        if perf_counter() > self._began + self._pool.turn:
            with self.idle():
                self._pool = self._pool.overflow

    @contextlib.contextmanager
    def idle(self) -> Iterator[None]:
        self._end_turn()
        try:
            yield
        finally:
            self._begin_turn()

    def _begin_turn(self) -> None:
        self._pool.enter(self)
        self._began = perf_counter()

    def _end_turn(self) -> None:
        self.usage.add(perf_counter() - self._began)
        self._pool.leave()


# Opening, reading, solving and exporting.
preparing = Pool(CORES, turn=0.03)
# Work that would take a whole core, in slices: runs at full speed, replays and studies.
in_turn = Pool(CORES, turn=0.06)
# Short work that someone waits for, such as a step and its frame.
promptly = Pool(CORES + 6, turn=0.1, overflow=preparing)


def work_for(work: Iterator[object], seconds: float) -> bool:
    """Does at least one slice of `work`, and more until the time is up. Returns whether it is complete."""
    deadline = perf_counter() + seconds
    return all(perf_counter() < deadline for _ in work)


async def until_one_ends(*jobs: Coroutine[Any, Any, None]) -> None:
    """Runs the jobs of one client together. When one ends, or the other side leaves, all end."""
    tasks = [asyncio.create_task(job) for job in jobs]
    try:
        finished, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in finished:
            with contextlib.suppress(WebSocketDisconnect):
                task.result()
    finally:
        abandon(*tasks)


def abandon(*tasks: asyncio.Future[Any]) -> None:
    for task in tasks:
        task.cancel()
        task.add_done_callback(_ignore_outcome)


def _ignore_outcome(task: asyncio.Future[Any]) -> None:
    """Reads a task's exception, which asyncio would otherwise log as never retrieved."""
    if not task.cancelled():
        task.exception()
