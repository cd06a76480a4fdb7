"""All that the server needs beyond the page's files. It is imported once the page is being served."""

import asyncio
import gc
import logging
from collections.abc import Callable, Iterator
from math import inf

from starlette.types import Receive, Scope, Send

from bellmaze.compiler import PROCESSES
from bellmaze.memory import Budget
from bellmaze.web import rehearsal
from bellmaze.web.api import MAX_RUNS, api
from bellmaze.web.clients import new_client, return_freed_memory
from bellmaze.web.library import Folder
from bellmaze.web.rooms.hub import Hub
from bellmaze.web.settings import Settings
from bellmaze.web.workers import PooledJob, in_turn, preparing


class Engine:
    def __init__(self, settings: Settings, host: str) -> None:
        self._rooms = Hub(settings)
        self._memory = Budget(settings.memory)
        # A public address means a proxy, through which anybody may seem to be on this computer.
        library = Folder(settings.library) if settings.library and not settings.public_url else None
        self._shared = {
            "rooms": self._rooms,
            "runs": asyncio.Semaphore(MAX_RUNS),
            "library": library,
            "host": host,
        }
        gc.freeze()  # so that collecting garbage need not look through all that was imported

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with new_client(self._memory):
            await api({**scope, "state": dict(self._shared)}, receive, send)

    async def run(self, on_ready: Callable[[], None]) -> None:
        """Until it is cancelled. Calls `on_ready` once the first visit would not have to wait."""
        await asyncio.gather(self._warm_up(on_ready), self._rooms.keep(), return_freed_memory(self._memory))

    async def _warm_up(self, on_ready: Callable[[], None]) -> None:
        await preparing(rehearsal.first_visit)
        on_ready()
        rest = iter(rehearsal.the_rest())
        await asyncio.gather(*(_rehearse(rest) for _ in range(PROCESSES + 1)))


async def _rehearse(rehearsals: Iterator[rehearsal.Rehearsal]) -> None:
    for work in rehearsals:
        job = PooledJob()
        job.asked_at = inf  # so the compiler takes whatever somebody waits for first
        try:
            await in_turn(work, job)
        except Exception:  # one faulty algorithm must not take the others down
            logging.getLogger("uvicorn.error").exception("A rehearsal failed.")
