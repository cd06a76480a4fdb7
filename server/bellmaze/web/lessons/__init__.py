"""Lessons for the page. The server keeps nothing: each scene comes with the request to run it."""

import asyncio
import json
from functools import partial

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel

from bellmaze.lessons.card import Card
from bellmaze.lessons.document import (
    MAX_BYTES,
    MAX_SCENES,
    MAX_TEXT,
    MAX_TITLE,
    Lesson,
    Scene,
    Script,
    course,
    parse,
)
from bellmaze.lessons.placeholders import arguments_of
from bellmaze.lessons.readings import VOCABULARY
from bellmaze.lessons.staging import Staged, stage
from bellmaze.progress import CORES
from bellmaze.web.requests import read_body
from bellmaze.web.workers import preparing

router = APIRouter(prefix="/lessons")
_capacity = asyncio.Semaphore(2 * CORES)  # further scenes wait before they take up any memory


class DraftScene(Script):
    experiment: str  # as JSON: JavaScript would reorder a graph's states if their names are numbers


class Draft(BaseModel):
    """A lesson, as the page holds it."""

    title: str
    about: str
    scenes: list[DraftScene]


class Word(BaseModel):
    name: str
    arguments: list[str]
    help: str


class Course(BaseModel):
    lessons: dict[str, Draft]
    vocabulary: list[Word]
    max_scenes: int = MAX_SCENES
    max_title: int = MAX_TITLE
    max_text: int = MAX_TEXT
    max_bytes: int = MAX_BYTES


class Wire(BaseModel):
    """All that these routes send to the page."""

    course: Course
    staged: Staged
    card: Card


@router.get("")
def get_course() -> Course:
    words = [
        Word(name=name, arguments=list(arguments_of(name)), help=read.__doc__ or "")
        for name, read in VOCABULARY.items()
    ]
    return Course(lessons={name: _draft(lesson) for name, lesson in course().items()}, vocabulary=words)


@router.post("/read")
async def post_lesson(request: Request) -> Response:
    content = await read_body(request)
    return await preparing(lambda: _reply(_draft(parse(Lesson, content))))


@router.post("/stage")
async def post_scene(request: Request) -> Response:
    content = await read_body(request)
    async with _capacity:
        return await preparing(lambda: _reply(stage(parse(Scene, content))))


def _draft(lesson: Lesson) -> Draft:
    compact = partial(json.dumps, ensure_ascii=False, separators=(",", ":"))  # no larger than it came
    scenes = [
        DraftScene(**dict(scene) | {"experiment": compact(scene.experiment)}) for scene in lesson.scenes
    ]
    return Draft(title=lesson.title, about=lesson.about, scenes=scenes)


def _reply(model: BaseModel) -> Response:
    return Response(json.dumps(model.model_dump()), media_type="application/json")
