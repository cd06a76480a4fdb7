"""HTTP requests: a body of bounded size, and work that ends when the client leaves."""

import asyncio

from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bellmaze.errors import InputError
from bellmaze.formats import MAX_BYTES
from bellmaze.web.workers import until_one_ends


async def read_body(request: Request, limit: int = MAX_BYTES) -> bytes:
    content = bytearray()
    async for chunk in request.stream():
        content += chunk
        if len(content) > limit:
            raise InputError(f"this is larger than the limit of {limit // 10**6} MB")
    return bytes(content)


class Attended:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "POST":
            return await self.app(scope, receive, send)
        body_read = asyncio.Event()

        async def reading() -> Message:
            message = await receive()
            if not message.get("more_body"):
                body_read.set()
            return message

        async def answering() -> None:
            await self.app(scope, reading, send)

        async def leaving() -> None:
            await body_read.wait()
            await receive()  # all that can still come is the disconnection

        return await until_one_ends(answering(), leaving())
