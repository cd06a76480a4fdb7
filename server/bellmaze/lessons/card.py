"""A scene as an audience sees it: its words, with every number filled in."""

from typing import Annotated, Literal

from pydantic import Field

from bellmaze.errors import Document
from bellmaze.world.document import Count, Many
from bellmaze.world.limits import MAX_NAME

MAX_WORDS = 20_000  # characters of a text, once it is filled

Kind = Literal["number", "action", "cell"]
Name = Annotated[str, Field(max_length=MAX_NAME)]
Words = Annotated[str, Field(max_length=MAX_WORDS)]


class Question(Document):
    kind: Kind
    text: Words
    actions: Many[Name] = []  # to choose from
    percent: bool = False  # the number is a chance, in percent


class Truth(Document):
    """Every right answer. Only the fields of the question's kind are set."""

    answer: Words  # in words: "8", "down or right"
    text: Words = ""  # why
    number: float | None = None
    tolerance: float = 0
    actions: Many[Name] = []
    slots: Many[Count] = []


class Card(Document):
    key: Name  # differs between scenes, and stays the same through the reveal
    lesson: Name
    number: Count  # from 1
    count: Count
    title: Name
    text: Words
    question: Question | None = None
    truth: Truth | None = None  # only once it is revealed
