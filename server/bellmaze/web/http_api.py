"""Solve, train and convert over HTTP. No request can name a file on the server. See docs/api.md."""

import asyncio
import json
from collections.abc import Callable
from functools import partial
from time import perf_counter
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, ConfigDict, Field, model_validator
from pydantic_core import to_json

from bellmaze.errors import Document, InputError, unknown
from bellmaze.exact import evaluate
from bellmaze.formats import load, read, registry
from bellmaze.progress import CORES
from bellmaze.runs.experiment import Json
from bellmaze.runs.exports import room_to_write
from bellmaze.runs.run import Run
from bellmaze.runs.stages import read_parameters
from bellmaze.web.reading import Hints
from bellmaze.web.requests import read_body
from bellmaze.web.workers import in_turn, preparing, work_for
from bellmaze.world.document import Count
from bellmaze.world.model import Model
from bellmaze.world.presets import presets
from bellmaze.world.world import World

MAX_STEPS, MAX_ROUNDS, MAX_SECONDS = 100_000_000, 1_000_000, 30
TURN = 0.02  # seconds of training before others have the core
router = APIRouter(tags=["engine"])
_room = asyncio.Semaphore(2 * CORES)  # further requests wait before they take up any memory


class _Task(Document):
    world: Annotated[Any, Field(description="A world document, a preset's name or a Gymnasium id.")]

    def load(self) -> World:
        if registry.is_id(self.world):
            return World(registry.read_built_in(self.world))
        if isinstance(self.world, str) and self.world not in presets():
            raise InputError(f"world: {unknown('preset', self.world, presets())}")
        if not isinstance(self.world, str | dict):
            raise InputError(f"world: should be a world document or a preset's name, not {self.world!r:.60}")
        return load(self.world)


class Solve(_Task):
    model_config = ConfigDict(
        json_schema_extra={"example": {"world": {"rows": ["S.#", "..G"], "gamma": 0.9}}}
    )

    policy: Annotated[Any, Field(description="optimal, random, or {state: {action: probability}}.")] = (
        "optimal"
    )


class Train(_Task):
    model_config = ConfigDict(
        json_schema_extra={
            "example": {"world": "cliff", "algorithm": "sarsa", "parameters": {"alpha": 0.5}, "episodes": 100}
        }
    )

    algorithm: Annotated[str, Field(description="`bellmaze algorithms` lists them.")] = "q-learning"
    parameters: Json = {}
    seed: Count = 0
    steps: Annotated[Count, Field(le=MAX_STEPS)] | None = None
    episodes: Annotated[Count, Field(le=MAX_ROUNDS, description="For a learner.")] | None = None
    sweeps: Annotated[Count, Field(le=MAX_ROUNDS, description="For a planner.")] | None = None

    @model_validator(mode="after")
    def _bounded(self) -> "Train":
        if self.steps is None and self.episodes is None and self.sweeps is None:
            raise InputError("say how long to train: steps, episodes or sweeps")
        return self

    def begin(self) -> Run:
        parameters = read_parameters(self.algorithm, self.parameters)
        return Run(self.load(), self.algorithm, self.seed, **dict(parameters))


Value = Annotated[float | str | None, Field(description='An unbounded value is "inf" or "-inf".')]


class Tables(BaseModel):
    values: dict[str, Value]
    q: dict[str, dict[str, Value]] = {}
    policy: dict[str, dict[str, float]]


class Solved(Tables):
    start_value: Value
    notes: list[Json]


class Trained(Tables):
    steps: int
    episodes: int
    sweeps: int
    converged: bool
    returns: list[float]
    lengths: list[int]


class Refused(BaseModel):
    error: Annotated[str, Field(description="The cause and the place.")]


def _described(media_type: str, schema: Json, reply: object) -> Json:
    """The routes read their own bodies, to bound their size and to word errors as the library does."""
    return {
        "openapi_extra": {"requestBody": {"required": True, "content": {media_type: {"schema": schema}}}},
        "response_model": reply,
        "responses": {"4XX": {"model": Refused, "description": "Bad input, or past a limit"}},
    }


@router.post("/solve", **_described("application/json", Solve.model_json_schema(), Solved))
async def solve(request: Request) -> Response:
    """The exact values and best actions of a world, or the values of a policy."""
    task = await _task(Solve, request)
    async with _room:
        solution = await preparing(lambda: evaluate(task.load(), task.policy))
        return await _reply(solution.to_dict, solution.model)


@router.post("/train", **_described("application/json", Train.model_json_schema(), Trained))
async def train(request: Request) -> Response:
    """One run, until the first of `steps`, `episodes` and `sweeps` is reached. It may take 30 seconds."""
    task = await _task(Train, request)
    async with _room:
        run = await preparing(task.begin)
        work = run.advancing(task.steps, episodes=task.episodes, sweeps=task.sweeps)
        await preparing(partial(work_for, work, 0))  # the first slice may compile, which is not counted
        deadline = perf_counter() + MAX_SECONDS
        while not await in_turn(partial(work_for, work, TURN)):
            if perf_counter() > deadline:
                raise InputError(
                    f"training reached the limit of {MAX_SECONDS} seconds at step {run.steps:,}. "
                    "Ask for less, or use `bellmaze train`"
                )
        return await _reply(run.to_dict, run.world.model)


@router.post("/convert", **_described("text/plain", {"type": "string", "example": "SFF\nFHF\nFFG"}, Json))
async def convert(request: Request, hints: Annotated[Hints, Query()]) -> Response:
    """The contents of any supported maze file, as a world document."""
    content = await read_body(request)
    async with _room:
        world = await preparing(lambda: read(content, hints.name, **hints.keywords()))
        return await _reply(world.to_dict, world.model)


@router.get("/docs", include_in_schema=False)
def docs() -> RedirectResponse:
    return RedirectResponse("../docs/")


TaskT = TypeVar("TaskT", bound=_Task)


async def _task(schema: type[TaskT], request: Request) -> TaskT:
    content = await read_body(request)
    try:
        data = await preparing(partial(json.loads, content))
    except (ValueError, RecursionError) as error:
        raise InputError(f"the request is not valid JSON: {error}") from None
    return schema.read(data)


async def _reply(to_dict: Callable[[], Json], model: Model) -> Response:
    def write() -> bytes:
        with room_to_write(model):
            return to_json(to_dict())

    return Response(await preparing(write), media_type="application/json")
