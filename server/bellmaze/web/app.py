"""The server. It serves the page at once, and the engine as soon as that has loaded."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from urllib.parse import urlsplit

from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

STATIC = Path(__file__).with_name("static")
HEADERS = {
    "content-security-policy": "default-src 'self'; img-src 'self' data: blob:; base-uri 'none'",
    "x-content-type-options": "nosniff",
    "cache-control": "no-cache",
}


class Guard:
    """Lets no other site's page use the engine, and sets the headers of every response."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        app = self.app
        if scope["type"] != "lifespan" and _from_elsewhere(Headers(scope=scope)):
            app = WebSocketClose() if scope["type"] == "websocket" else PlainTextResponse("wrong origin", 403)
        await app(scope, receive, send_with_headers)


def _from_elsewhere(headers: Headers) -> bool:
    ours = {headers.get("host"), headers.get("x-forwarded-host")}
    return "origin" in headers and urlsplit(headers["origin"]).netloc not in ours


def _load_engine() -> ASGIApp:
    from bellmaze.web.api import api

    return api


def create_app(on_ready: Callable[[], None] = lambda: None) -> Starlette:
    loaded: asyncio.Task[ASGIApp]
    warm: asyncio.Task[None]

    async def warm_up() -> None:
        await loaded
        from bellmaze.web.api import warm_up

        await asyncio.to_thread(warm_up)
        on_ready()

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        nonlocal loaded, warm
        loaded = asyncio.create_task(asyncio.to_thread(_load_engine))
        warm = asyncio.create_task(warm_up())
        yield

    async def engine(scope: Scope, receive: Receive, send: Send) -> None:
        await (await asyncio.shield(loaded))(scope, receive, send)

    async def health(_: Request) -> JSONResponse:
        if not warm.done():
            return JSONResponse({"status": "compiling"}, 503)
        warm.result()
        return JSONResponse({"status": "ready"})

    return Starlette(
        routes=[
            Route("/healthz", health),
            Mount("/api", engine),
            Mount("/", StaticFiles(directory=STATIC, html=True)),
        ],
        middleware=[Middleware(Guard), Middleware(GZipMiddleware, compresslevel=4)],
        lifespan=lifespan,
    )
