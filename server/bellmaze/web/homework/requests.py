"""A request for work: a body of bounded size, a turn among the others, and an end when its client leaves."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from fastapi import Request, Response

from bellmaze.errors import InputError
from bellmaze.formats import MAX_BYTES
from bellmaze.progress import Job, Stopped
from bellmaze.web.workers import CORES, promptly


async def read_body(request: Request) -> bytes:
    content = bytearray()
    async for chunk in request.stream():
        content += chunk
        if len(content) > MAX_BYTES:
            raise InputError(f"this is larger than the limit of {MAX_BYTES // 10**6} MB")
    return bytes(content)


class Queue:
    """Works on a few requests at once, so that long ones leave threads and memory for single steps."""

    def __init__(self) -> None:
        self._places = asyncio.Semaphore(2 * CORES)

    @asynccontextmanager
    async def turn(self, request: Request) -> AsyncIterator[Job]:
        """For a request whose body has been read. The job is stopped once the client has left."""
        job, leaving = Job(), asyncio.ensure_future(request.receive())
        leaving.add_done_callback(lambda _: setattr(job, "stopped", True))
        try:
            async with self._places:
                if job.stopped:
                    raise Stopped
                yield job
        except Stopped:
            raise InputError("the client has left") from None
        finally:
            leaving.cancel()

    async def answer(self, request: Request, work: Callable[[bytes], object]) -> Response:
        """What `work` makes of the request's body."""
        content = await read_body(request)
        async with self.turn(request) as job:
            return await reply(job, lambda: work(content))


async def reply(job: Job, work: Callable[[], object]) -> Response:
    text = await promptly(lambda: json.dumps(job.run(work), allow_nan=False))
    return Response(text, media_type="application/json")
