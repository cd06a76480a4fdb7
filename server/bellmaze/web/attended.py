"""Ending the work of an HTTP request when its client leaves."""

import asyncio

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bellmaze.web.workers import until_one_ends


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
