"""The route by which the page opens a file or pasted text."""

import json
from base64 import b64encode
from io import BytesIO
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, Field

from bellmaze.formats import FORMATS, Ambiguous, named, readings, wall_label
from bellmaze.formats.kinds import kind_of
from bellmaze.formats.options import Options, wall_option
from bellmaze.formats.plain import text_of
from bellmaze.runs.experiment import parse_experiment
from bellmaze.web.requests import read_body
from bellmaze.web.session import world_text
from bellmaze.web.workers import preparing

PREVIEW_SIDE = 1200  # pixels
router = APIRouter()


class Hints(BaseModel):
    """A file's name, and what the sender knows of it that it may not show."""

    name: Annotated[str, Field(max_length=1000, description="The file's name, for the world's title.")] = ""
    wall: Annotated[str | None, Field(description="0 or 1 in a matrix, dark or light in a picture.")] = None
    cell: Annotated[float | None, Field(description="In a picture: the size of a cell in pixels.")] = None
    start: Annotated[str | None, Field(description="The colour that marks the start, or none.")] = None
    goal: Annotated[str | None, Field(description="The colour that marks the goal, or none.")] = None
    frame: Annotated[str | None, Field(description="In an animation: first or last.")] = None
    sheet: Annotated[str | None, Field(description="In a workbook: the name of the sheet.")] = None
    format: Annotated[str | None, Field(description=f"Of a text: one of {', '.join(FORMATS)}.")] = None

    def keywords(self) -> Any:
        return self.model_dump(exclude={"name"}) | {"wall": wall_option(self.wall)}


class Reading(BaseModel):
    label: str
    world: str  # the document, as JSON


class Tracing(BaseModel):
    """How a picture was read, for the user to check and correct."""

    image: str  # a data URL of the picture as it was seen: upright, opaque and of one frame
    width: int
    height: int
    row_bounds: list[float]  # the borders between the cells, in the picture's pixels
    column_bounds: list[float]
    cell: float
    wall: str
    start: str
    goal: str
    hues: list[str]  # the colours that could be marks
    frame: str | None
    doubt: str | None


class Import(BaseModel):
    """An experiment, or the readings of a world. The first is the one to show, unless there is a question."""

    experiment: str | None = None
    question: str | None = None
    readings: list[Reading] = []
    wall: int | None = None  # the digit taken for the wall of a 0/1 matrix; a second reading has the other
    tracing: Tracing | None = None


@router.post("/read")
async def post_file(request: Request, hints: Annotated[Hints, Query()]) -> Import:
    content = await read_body(request)
    return await preparing(lambda: _import_file(content, hints))


def _import_file(content: bytes, hints: Hints) -> Import:
    match kind_of(content, hints.name):
        case "text":
            return _import_text(text_of(content), hints.name)
        case "picture":
            return _import_picture(content, hints)
    return _import(content, hints.name)


def _import(content: bytes | str, name: str) -> Import:
    try:
        found = readings(content, name)
    except Ambiguous as doubt:
        choices = [Reading(label=label, world=world_text(world)) for label, world in doubt.readings]
        return Import(question=doubt.question, readings=choices)
    shown = [
        Reading(label=world.name if wall is None else wall_label(wall), world=world_text(world))
        for world, wall in found
    ]
    return Import(readings=shown, wall=found[0].wall)


def _import_text(text: str, name: str) -> Import:
    found = _import(text, name)
    return Import(experiment=parse_experiment(text).model_dump_json()) if _holds_experiment(text) else found


def _holds_experiment(text: str) -> bool:
    try:
        return "world" in json.loads(text)
    except (ValueError, TypeError):
        return False


def _import_picture(content: bytes, hints: Hints) -> Import:
    from PIL import Image  # slow to import

    from bellmaze.formats.pictures import noted_maze, trace

    if noted_maze(content):
        return _import(content, hints.name)
    traced = trace(content, Options.read(hints.keywords()))
    world = named({"rows": traced.rows}, hints.name)
    image = Image.fromarray(traced.pixels)
    width, height = image.size
    image.thumbnail((PREVIEW_SIDE, PREVIEW_SIDE))
    preview = BytesIO()
    image.save(preview, "PNG", compress_level=1)
    tracing = Tracing(
        image=f"data:image/png;base64,{b64encode(preview.getvalue()).decode()}",
        width=width,
        height=height,
        row_bounds=traced.row_bounds,
        column_bounds=traced.column_bounds,
        cell=round(traced.cell, 2),
        wall=traced.wall,
        start=traced.marks.start,
        goal=traced.marks.goal,
        hues=list(traced.hues),
        frame=traced.frame,
        doubt=traced.doubt and traced.doubt.cause,
    )
    return Import(readings=[Reading(label=world.name, world=world_text(world))], tracing=tracing)
