"""Gives each connection its own count of memory and computing time, and hands freed memory back."""

import asyncio
import ctypes
import gc
import platform
from collections.abc import Iterator
from contextlib import contextmanager

from bellmaze.memory import MB, Account, Budget, discarded
from bellmaze.web.workers import Usage, usage

WORTH_RETURNING = 16 * MB
M_ARENA_MAX = -8  # from glibc's malloc.h


@contextmanager
def new_client(budget: Budget) -> Iterator[None]:
    """For the task that serves one socket or request."""
    usage.set(Usage())
    with Account(budget):
        try:
            yield
        finally:
            discarded()


async def return_freed_memory(budget: Budget) -> None:
    """Frees what clients have discarded. glibc would then keep it, in as many as eight heaps a core."""
    libc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
    if libc:
        libc.mallopt(M_ARENA_MAX, 1)
    returned = 0
    while True:
        littered = budget.littered
        budget.littered = False
        await asyncio.sleep(0.25)  # in which the jobs that were called off unwind
        if littered:
            gc.collect()
        if libc and budget.freed > returned + WORTH_RETURNING:
            returned = budget.freed
            await asyncio.to_thread(libc.malloc_trim, 0)
