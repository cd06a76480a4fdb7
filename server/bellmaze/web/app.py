"""The server. It serves the page at once, and the engine as soon as that has loaded."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose, WebSocketDisconnect

from bellmaze.web.settings import Settings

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
        with suppress(WebSocketDisconnect):  # closing a socket whose client has already left
            await app(scope, receive, send_with_headers)


def _from_elsewhere(headers: Headers) -> bool:
    ours = {headers.get("host"), headers.get("x-forwarded-host")}
    return "origin" in headers and urlsplit(headers["origin"]).netloc not in ours


def _load_engine(settings: Settings) -> tuple[ASGIApp, dict[str, Any]]:
    """The API, and what its requests share."""
    from bellmaze.web.api import api
    from bellmaze.web.capacity import Capacity
    from bellmaze.web.library import Folder
    from bellmaze.web.rooms.hub import Hub

    # A public address means a proxy, through which anybody may seem to be on this computer.
    library = Folder(settings.library) if settings.library and not settings.public_url else None
    return api, {"rooms": Hub(settings), "capacity": Capacity(settings.memory), "library": library}


def create_app(
    on_ready: Callable[[], None] = lambda: None,
    on_failure: Callable[[], None] = lambda: None,
    host: str = "127.0.0.1",
    settings: Settings | None = None,
) -> Starlette:
    """`host` is the address that the server listens on, which decides who can reach its rooms."""
    loaded: asyncio.Task[tuple[ASGIApp, dict[str, Any]]]
    status = "compiling"

    async def warm_up() -> None:
        nonlocal status
        from bellmaze.web.api import warm_up

        await asyncio.to_thread(warm_up)
        status = "ready"
        on_ready()

    async def run() -> None:
        nonlocal status
        try:
            _, shared = await asyncio.shield(loaded)
            await asyncio.gather(warm_up(), shared["rooms"].keep())
        except Exception:
            logging.getLogger("uvicorn.error").exception("The engine has failed.")
            status = "failed"
            on_failure()

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        nonlocal loaded
        loaded = asyncio.create_task(asyncio.to_thread(_load_engine, settings or Settings()))
        running = asyncio.create_task(run())
        yield
        running.cancel()

    async def engine(scope: Scope, receive: Receive, send: Send) -> None:
        api, shared = await asyncio.shield(loaded)
        await api({**scope, "state": {**shared, "host": host}}, receive, send)

    async def docs(_: Request) -> RedirectResponse:
        return RedirectResponse("docs/")  # relative, for a proxy's path prefix

    async def join(_: Request) -> RedirectResponse:
        """An address short enough to type. It is relative, so it holds behind any proxy."""
        return RedirectResponse("./#room=")

    async def health(_: Request) -> JSONResponse:
        return JSONResponse({"status": status}, 200 if status == "ready" else 503)

    return Starlette(
        routes=[
            Route("/healthz", health),
            Route("/join", join),
            Route("/docs", docs),
            Mount("/api", engine),
            Mount("/", StaticFiles(directory=STATIC, html=True)),
        ],
        middleware=[Middleware(Guard), Middleware(GZipMiddleware, compresslevel=4)],
        lifespan=lifespan,
    )
