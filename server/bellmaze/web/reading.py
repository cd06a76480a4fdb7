"""The route by which the page opens a file or pasted text."""

import json
from typing import Annotated

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel

from bellmaze.formats import Ambiguous, readings, text_of, wall_label
from bellmaze.runs.experiment import parse_experiment
from bellmaze.web.requests import read_body
from bellmaze.web.session import world_text
from bellmaze.web.workers import promptly

router = APIRouter()


class Reading(BaseModel):
    label: str
    world: str  # the document, as JSON


class Import(BaseModel):
    """An experiment, or the readings of a world. The first is the one to show, unless there is a question."""

    experiment: str | None = None
    question: str | None = None
    readings: list[Reading] = []
    wall: int | None = None  # the digit taken for the wall of a 0/1 matrix; a second reading has the other


@router.post("/read")
async def post_file(request: Request, name: Annotated[str, Query(max_length=1000)] = "") -> Import:
    content = await read_body(request)
    return await promptly(lambda: _import(content, name))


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
