"""The server. It serves the page at once, and the engine as soon as that has loaded."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse
from starlette.routing import Mount, Route
from starlette.types import Receive, Scope, Send

from bellmaze.compiler import BackgroundCompiler
from bellmaze.web.guard import Guard
from bellmaze.web.page import page_files
from bellmaze.web.settings import Settings

if TYPE_CHECKING:
    from bellmaze.web.engine import Engine


def _load_engine(settings: Settings, host: str) -> "Engine":
    from bellmaze.web.engine import Engine

    return Engine(settings, host)


def create_app(
    on_ready: Callable[[], None] = lambda: None,
    on_failure: Callable[[], None] = lambda: None,
    host: str = "127.0.0.1",
    settings: Settings | None = None,
) -> Starlette:
    """`host` is the address that the server listens on, which decides who can reach its rooms."""
    settings = settings or Settings()
    loaded: asyncio.Task[Engine]
    status = "compiling"
    compiler = BackgroundCompiler(head_start="bellmaze.web.head_start:first_frame")

    def ready() -> None:
        nonlocal status
        status = "ready"
        compiler.use_all_processes()
        on_ready()

    async def run() -> None:
        nonlocal status
        try:
            await (await asyncio.shield(loaded)).run(ready)
        except Exception:
            logging.getLogger("uvicorn.error").exception("The engine has failed.")
            status = "failed"
            on_failure()

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        nonlocal loaded
        with compiler:
            loaded = asyncio.create_task(asyncio.to_thread(_load_engine, settings, host))
            running = asyncio.create_task(run())
            yield
            running.cancel()

    async def engine(scope: Scope, receive: Receive, send: Send) -> None:
        await (await asyncio.shield(loaded))(scope, receive, send)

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
            Mount("/", page_files()),
        ],
        middleware=[Middleware(Guard, host, settings), Middleware(GZipMiddleware, compresslevel=4)],
        lifespan=lifespan,
    )
