"""Threads for the engine. Kernels release the GIL, so the event loop stays free while they run."""

import asyncio
import contextlib
import os
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor
from time import perf_counter
from typing import Any, TypeVar

from starlette.websockets import WebSocketDisconnect

from bellmaze.progress import Job

T = TypeVar("T")
CORES = os.cpu_count() or 1
# Long runs queue for the cores among themselves, so that a single step never waits behind them.
_prompt = ThreadPoolExecutor(4 * CORES + 8, "bellmaze-prompt")
_bulk = ThreadPoolExecutor(CORES, "bellmaze-bulk")


async def promptly(work: Callable[[], T], job: Job | None = None) -> T:
    """For short work that someone waits for, such as a step."""
    return await _on(_prompt, work, job or Job())


async def in_turn(work: Callable[[], T], job: Job | None = None) -> T:
    """For work that would take a whole core, such as a slice of a run at full speed."""
    return await _on(_bulk, work, job or Job())


async def _on(pool: ThreadPoolExecutor, work: Callable[[], T], job: Job) -> T:
    """A thread cannot be cancelled, so its work is told to stop once nobody waits for it."""
    try:
        return await asyncio.get_running_loop().run_in_executor(pool, job.run, work)
    finally:
        job.stopped = True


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
        for task in tasks:
            task.cancel()
            task.add_done_callback(_ignore_outcome)


def _ignore_outcome(task: asyncio.Task[None]) -> None:
    """Reads a task's exception, which asyncio would otherwise log as never retrieved."""
    if not task.cancelled():
        task.exception()
