"""How long work that is one call, such as a solve, says how far it is and hears that it is called off."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Self, TypeVar

T = TypeVar("T")


class Stopped(BaseException):
    """Unwinds work that nobody waits for. Like KeyboardInterrupt, it is no fault of the work."""


class Job:
    """Shared between the thread that works and the one that watches."""

    def __init__(self) -> None:
        self.doing = ""
        self.share: float | None = None
        self.stopped = False

    def __enter__(self) -> Self:
        """What this thread reports from now on is about this job."""
        self._token = _job.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        _job.reset(self._token)

    def run(self, work: Callable[[], T]) -> T:
        with self:
            return work()


_job: ContextVar[Job | None] = ContextVar("job", default=None)


def report(doing: str, share: float | None = None) -> None:
    """Long work calls this several times a second, at places where it may be abandoned."""
    if job := _job.get():
        if job.stopped:
            raise Stopped
        job.doing, job.share = doing, share
