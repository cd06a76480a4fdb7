"""How long work that is one call, such as a solve, says how far it is, takes turns, and is called off."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Condition, Lock
from time import perf_counter
from typing import Self, TypeVar

T = TypeVar("T")
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
POLL = 0.05  # seconds between looks at whether a job that waits has been called off


class Stopped(BaseException):
    """Unwinds work that nobody waits for. Like KeyboardInterrupt, it is no fault of the work."""


class Job:
    """Shared between the thread that works and the one that watches."""

    def __init__(self) -> None:
        self.doing = ""
        self.share: float | None = None
        self.stopped = False
        self.recovering = False  # see `recovering`
        self.asked_at = perf_counter()

    def __enter__(self) -> Self:
        """What this thread reports from now on is about this job."""
        self._token = _job.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        _job.reset(self._token)

    def run(self, work: Callable[[], T]) -> T:
        with self:
            return work()

    def raise_if_stopped(self) -> None:
        if self.stopped and not self.recovering:
            raise Stopped

    def offer_turn(self) -> None:
        """On a server, this lets other jobs have the core once this one has had its turn."""

    @contextmanager
    def idle(self) -> Iterator[None]:
        """Within the block the job only waits. On a server, other jobs may have its core."""
        yield


_job: ContextVar[Job | None] = ContextVar("job", default=None)


def present_job() -> Job | None:
    return _job.get()


def report(doing: str, share: float | None = None) -> None:
    """Long work calls this many times a second, at places where it may be abandoned."""
    if job := _job.get():
        job.raise_if_stopped()
        job.doing = doing
        job.share = share
        job.offer_turn()


def take_turns() -> None:
    """Like `report`, for work that has nothing to say."""
    if job := _job.get():
        report(job.doing, job.share)


def wait_until(ready: Callable[[float], bool], doing: str) -> None:
    """Waits for other work. `ready` takes the seconds that it may block, as `Event.wait` does."""
    if ready(0):
        return
    job = _job.get() or Job()
    before = job.doing, job.share
    job.doing, job.share = doing, None
    with job.idle():
        while not ready(POLL):
            job.raise_if_stopped()
    job.doing, job.share = before


@contextmanager
def holding(lock: "Lock | Condition", doing: str) -> Iterator[None]:
    """`with lock`, for a lock that may be held for long."""
    wait_until(lambda seconds: lock.acquire(timeout=seconds), doing)
    try:
        yield
    finally:
        lock.release()


@contextmanager
def recovering() -> Iterator[None]:
    """For putting things back after a failure. That is neither called off nor refused memory."""
    job = _job.get() or Job()
    before = job.recovering
    job.recovering = True
    try:
        yield
    finally:
        job.recovering = before
