"""What the study page and the server tell each other."""

from typing import Literal

from pydantic import BaseModel

from bellmaze.errors import Document
from bellmaze.runs.experiment import Json
from bellmaze.runs.view.study import Design, Unit
from bellmaze.studies.report import Report


class StudyRequest(Document):
    """The first message on a socket. Any further one, or closing the socket, cancels the study."""

    world: Json
    design: Design


class Accepted(BaseModel):
    type: Literal["accepted"] = "accepted"
    python: str  # a program that makes the same study
    actions: list[str]  # that an episode can begin with


class Progress(BaseModel):
    type: Literal["progress"] = "progress"
    share: float
    compiling: bool
    report: Report
    csv: str | None  # only the last message has it


class Refused(BaseModel):
    type: Literal["refused"] = "refused"
    text: str


class FigureCard(BaseModel):
    name: str  # of its preset too
    question: str
    source: str
    lesson: str
    design: Design
    goal: tuple[str, float] | None


class MeasureCard(BaseModel):
    name: str
    title: str
    units: list[Unit]


class Catalog(BaseModel):
    figures: list[FigureCard]
    measures: list[MeasureCard]
