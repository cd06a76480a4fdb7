"""Counts memory where it is allocated, so that a server stays within its limit.

Each client of a server works under an `Account`. Without one, as in a Python program, nothing is counted.
A `Claim` lasts as long as the object that holds it, so there is nothing to give back by hand.
"""

import weakref
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf
from threading import Condition
from typing import Any, Self

from bellmaze.errors import InputError
from bellmaze.progress import present_job, wait_until

MB = 10**6
SMALL = 4 * MB  # a client that needs no more than this may use the reserve
RESERVE = 100 * MB  # beyond the limit, so that a few greedy clients cannot shut out a class
WORKING_SHARE = 1 / 8  # of the limit, so that a rush of solves does not get other people refused
NEGLIGIBLE = 2**14  # bytes. Smaller arrays are not counted one by one
WAITING = "Waiting for the server to have memory to spare"


class Budget:
    """One server's memory, in bytes."""

    def __init__(self, megabytes: int) -> None:
        self.limit = megabytes * MB
        self.used = 0
        self.working = 0  # of what is used; see `working`
        self.freed = 0  # since the start
        self.littered = False  # see `discarded`
        self.overdrawn = False  # one job is using working memory beyond the limit
        self.changed = Condition()  # its lock is reentrant, which matters when garbage is collected under it


class Account:
    """What one page, study or request holds."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.used = 0
        self.credit = 0  # see `replacing`

    def __enter__(self) -> Self:
        self._token = _account.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        _account.reset(self._token)

    def has_room_for(self, more: int) -> bool:
        reserve = RESERVE if self.used + more <= SMALL else 0
        return self.budget.used + more <= self.budget.limit + max(reserve, self.credit)

    def add(self, more: int) -> None:
        with self.budget.changed:
            self.used += more
            self.budget.used += more
            self.budget.freed -= min(more, 0)
            self.budget.changed.notify_all()


_account: ContextVar[Account | None] = ContextVar("account", default=None)


class Claim:
    """Some bytes that are counted until this object is freed."""

    size = 0

    def __init__(self, size: int = 0) -> None:
        self._account = _account.get()
        self.resize(size)

    def resize(self, size: int) -> None:
        """Raises `InputError` if it grows and there is no room."""
        if self._account:
            with self._account.budget.changed:
                if size > self.size and not self._may_grow(self._account, size - self.size):
                    discarded()
                    raise _no_room(self._account, size - self.size)
                self._account.add(size - self.size)
            self.size = size

    def _may_grow(self, account: Account, more: int) -> bool:
        job = present_job()
        return account.has_room_for(more) or bool(job and job.recovering)

    def __del__(self) -> None:
        self.resize(0)

    def __reduce__(self) -> tuple[type[Self], tuple[()]]:
        """A copy holds nothing."""
        return type(self), ()


class SpareClaim(Claim):
    """For memory that only saves time, such as checkpoints. Its holder keeps it within bounds."""

    def __init__(self) -> None:
        account = _account.get()
        self._account = account and Account(account.budget)  # so that it does not make its client look greedy

    def fits(self, size: int) -> bool:
        return self._account is None or self._account.has_room_for(size - self.size)

    def _may_grow(self, account: Account, more: int) -> bool:
        return True


def limit() -> float:
    """In bytes."""
    account = _account.get()
    return account.budget.limit if account else inf


def is_short() -> bool:
    """Whether so much is in use that whatever can be made again should be let go."""
    account = _account.get()
    return account is not None and account.budget.used > account.budget.limit / 2


def discarded() -> None:
    """Says that this client has let go of something. Parts that refer to each other may still hold memory."""
    account = _account.get()
    if account and account.used > SMALL:
        account.budget.littered = True


@contextmanager
def replacing() -> Iterator[None]:
    """For making what will replace all that this client holds. Both may exist for that moment."""
    account = _account.get() or Account(Budget(0))
    account.credit = account.used
    try:
        yield
    finally:
        account.credit = 0


_counted: dict[int, Claim] = {}  # by the id of an array


def count(arrays: Iterable[Any], copies: int = 1) -> None:
    """Counts each array until it is freed, unless it is counted already. Raises `InputError` without room."""
    if _account.get() is None:
        return
    for array in arrays:
        if getattr(array, "nbytes", 0) >= NEGLIGIBLE and id(array) not in _counted:
            _counted[id(array)] = Claim(copies * array.nbytes)
            weakref.finalize(array, _counted.pop, id(array), None).atexit = False


_working: ContextVar[bool] = ContextVar("working", default=False)


@contextmanager
def working(size: int) -> Iterator[None]:
    """For memory that is needed only within the block, as by a solve. It waits for room, and is not refused.

    One job at a time may go beyond the limit, so that whatever could be opened can be solved. The block must
    not wait for another job, which may in turn be waiting for its memory.
    """
    account = _account.get()
    if account is None or size <= SMALL or _working.get():
        yield
        return
    budget = account.budget
    claim = SpareClaim()

    def fits() -> bool:
        return budget.working + size <= WORKING_SHARE * budget.limit and claim.fits(size)

    def start(seconds: float) -> bool:
        with budget.changed:
            if not budget.changed.wait_for(lambda: fits() or not budget.overdrawn, seconds):
                return False
            if fits():
                claim.resize(size)
                budget.working += size
            else:
                budget.overdrawn = True
            return True

    wait_until(start, WAITING)
    token = _working.set(True)
    try:
        yield
    finally:
        _working.reset(token)
        with budget.changed:
            if claim.size:
                budget.working -= size
            else:
                budget.overdrawn = False
                budget.freed += size
            claim.resize(0)


def _no_room(account: Account, more: int) -> InputError:
    budget = account.budget
    others = round((budget.used - account.used) / MB)
    return InputError(
        f"the server has no room for this. It would take over {(account.used + more) / MB:,.0f} MB, "
        + (f"{others:,} MB are in other use, " if others else "")
        + f"and all may take {budget.limit / MB:,.0f} MB together. Try something smaller, or again later"
    )
