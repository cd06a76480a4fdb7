"""The routes that need the engine. They are imported after the page is already being served."""

import json
from functools import cache
from importlib.metadata import version
from typing import Annotated

import numpy as np
from fastapi import FastAPI, Query, Request, WebSocket
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel

from bellmaze.errors import InputError
from bellmaze.exact import solve
from bellmaze.formats import Ambiguous, load, readings, text_of, wall_label
from bellmaze.runs.experiment import parse_experiment
from bellmaze.web import homework, http_api, lessons, library, replies, rooms, studies
from bellmaze.web.capacity import MAX_RUNS, Capacity
from bellmaze.web.catalog import Catalog, catalog
from bellmaze.web.channel import TRY_LATER, Channel
from bellmaze.web.frames import Framer
from bellmaze.web.playground import Playground
from bellmaze.web.requests import Attended, read_body
from bellmaze.web.session import Session, world_text
from bellmaze.web.workers import promptly
from bellmaze.world.generators import generate
from bellmaze.world.presets import presets

api = FastAPI(
    title="bellmaze",
    version=version("bellmaze"),
    docs_url=None,
    redoc_url=None,
    servers=[{"url": "."}],
    root_path_in_servers=False,
)
api.add_middleware(Attended)
for feature in (lessons, library, rooms, studies):
    api.include_router(feature.router, include_in_schema=False)
api.include_router(http_api.router)
api.include_router(homework.router)


class Reading(BaseModel):
    label: str
    world: str  # the document, as JSON


class Import(BaseModel):
    """An experiment, or the readings of a world. The first is the one to show, unless there is a question."""

    experiment: str | None = None
    question: str | None = None
    readings: list[Reading] = []
    wall: int | None = None  # the digit taken for the wall of a 0/1 matrix; a second reading has the other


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
@cache
def get_previews() -> dict[str, list[float | None]]:
    """The optimal values of each preset, by slot, for its thumbnail."""
    solutions = {name: solve(load(name)) for name in presets()}
    return {
        name: [
            v if ok else None for v, ok in zip(s.values, s.model.acting & np.isfinite(s.values), strict=True)
        ]
        for name, s in solutions.items()
    }


@api.get("/generate", include_in_schema=False)
def get_generated(kind: str, height: int, width: int, seed: int = 0, density: float = 0.2) -> Reading:
    return Reading(label=kind, world=world_text(generate(kind, height, width, seed, density)))


@api.post("/read", include_in_schema=False)
async def post_file(request: Request, name: Annotated[str, Query(max_length=1000)] = "") -> Import:
    content = await read_body(request)
    return await promptly(lambda: _import(content, name))


@api.websocket("/socket")
async def run_socket(socket: WebSocket, page: str = "") -> None:
    await socket.accept()
    # A page of another release could not read the frames. While it is turned away, it keeps its changes.
    if socket.headers.get("user-agent", "").startswith("Mozilla/") and page != api.version:
        return await socket.close(TRY_LATER, "bellmaze has been upgraded. Reload to go on")
    capacity: Capacity = socket.state.capacity
    if capacity.full:
        return await socket.close(
            TRY_LATER, f"The server is full: it holds {MAX_RUNS} runs at most. The page keeps trying"
        )
    with capacity.reservation() as reservation:
        return await Playground(Channel(socket), reservation).serve()


def _import(content: bytes, name: str) -> Import:
    text = text_of(content)
    try:
        found = readings(text, name)
    except Ambiguous as doubt:
        choices = [Reading(label=label, world=world_text(world)) for label, world in doubt.readings]
        return Import(question=doubt.question, readings=choices)
    if _holds_experiment(text):
        return Import(experiment=parse_experiment(text).model_dump_json())
    shown = [
        Reading(label=world.name if wall is None else wall_label(wall), world=world_text(world))
        for world, wall in found
    ]
    return Import(readings=shown, wall=found[0].wall)


def _holds_experiment(text: str) -> bool:
    try:
        return "world" in json.loads(text)
    except (ValueError, TypeError):
        return False


def warm_up() -> None:
    """Compiles, or loads from the cache, all that the first visit needs."""
    session = Session(json.dumps({"world": presets()["lecture-maze"].world}))
    next(session.timeline.advancing(1))
    replies.encode(Framer(session).frame(0))
