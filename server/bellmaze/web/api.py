"""The routes that need the engine. They are imported after the page is already being served."""

import asyncio
from functools import cache
from importlib.metadata import version

import numpy as np
from fastapi import FastAPI, Request, WebSocket
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

from bellmaze.errors import InputError
from bellmaze.exact import solve
from bellmaze.formats import load
from bellmaze.web import homework, http_api, lessons, library, reading, rooms, studies
from bellmaze.web.catalog import Catalog, catalog
from bellmaze.web.channel import TRY_LATER, Channel
from bellmaze.web.playground import Playground
from bellmaze.web.requests import Attended
from bellmaze.web.session import world_text
from bellmaze.web.workers import preparing
from bellmaze.world.generators import generate
from bellmaze.world.presets import presets

MAX_RUNS = 500

api = FastAPI(
    title="bellmaze",
    version=version("bellmaze"),
    docs_url=None,
    redoc_url=None,
    servers=[{"url": "."}],
    root_path_in_servers=False,
)
api.add_middleware(Attended)
for feature in (lessons, library, reading, rooms, studies):
    api.include_router(feature.router, include_in_schema=False)
api.include_router(http_api.router)
api.include_router(homework.router)


@api.exception_handler(InputError)
def refuse(_: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"error": str(error)}, 400)


@api.exception_handler(RequestValidationError)
def refuse_request(request: Request, error: RequestValidationError) -> JSONResponse:
    fault = error.errors()[0]
    return refuse(request, InputError(f"{fault['loc'][-1]}: {fault['msg']}"))


@api.get("/catalog", include_in_schema=False)
def get_catalog() -> Catalog:
    return catalog()


@api.get("/previews", include_in_schema=False)
async def get_previews() -> dict[str, list[float | None]]:
    """The optimal values of each preset, by slot, for its thumbnail."""
    return await preparing(_previews)


@cache
def _previews() -> dict[str, list[float | None]]:
    solutions = {name: solve(load(name)) for name in presets()}
    return {
        name: [
            v if ok else None for v, ok in zip(s.values, s.model.acting & np.isfinite(s.values), strict=True)
        ]
        for name, s in solutions.items()
    }


@api.get("/generate", include_in_schema=False)
async def get_generated(
    kind: str, height: int, width: int, seed: int = 0, density: float = 0.2
) -> reading.Reading:
    world = await preparing(lambda: world_text(generate(kind, height, width, seed, density)))
    return reading.Reading(label=kind, world=world)


@api.websocket("/socket")
async def run_socket(socket: WebSocket, page: str = "") -> None:
    await socket.accept()
    # A page of another release could not read the frames. While it is turned away, it keeps its changes.
    if socket.headers.get("user-agent", "").startswith("Mozilla/") and page != api.version:
        return await socket.close(TRY_LATER, "bellmaze has been upgraded. Reload to go on")
    runs: asyncio.Semaphore = socket.state.runs
    if runs.locked():
        return await socket.close(
            TRY_LATER, f"The server is full: it holds {MAX_RUNS} runs at most. The page keeps trying"
        )
    async with runs:
        return await Playground(Channel(socket)).serve()
