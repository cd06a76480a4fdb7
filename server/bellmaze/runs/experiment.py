"""The experiment document. A saved file, a link and the autosave are all this one recipe."""

import base64
import binascii
import json
import math
import zlib
from itertools import zip_longest
from typing import Annotated, Any, Self
from urllib.parse import unquote

from pydantic import Field, model_validator
from pydantic_core import to_json

from bellmaze.errors import Document, InputError
from bellmaze.runs.view import MAX_BOARDS, View
from bellmaze.runs.view import Method as Method
from bellmaze.world.document import Count, Many, reads_format

FORMAT = 1
MAX_EDITS = 100_000
MAX_STEP = 10**12  # opening replays this far, which takes the quickest method some hours
MAX_BYTES = 16_000_000  # of JSON, also once a link is unpacked
MAX_RECIPE = 15_000_000  # to which edits may bring it; the rest is for the view

Json = dict[str, Any]


class Patch(Document):
    """What turns one world document into another."""

    fields: Json = {}  # new values of whole fields; null removes one
    cells: Many[tuple[Count, Count, str]] = []  # row, column, and the characters written from there on


class Edit(Document):
    """What the user did once `at_step` steps were done."""

    at_step: Count
    world: Patch | None = None
    parameters: Many[Json] = []  # the changed ones, for each board
    move: str | None = None  # the action of the next step


class Experiment(Document):
    format: Annotated[int, reads_format(FORMAT)] = FORMAT
    world: Json
    algorithm: str = "q-learning"
    parameters: Json = {}
    seed: Count = 0
    rivals: Annotated[list[Method], Field(max_length=MAX_BOARDS - 1)] = []
    same_episodes: bool = False  # the rivals take the first board's actions
    edits: Annotated[Many[Edit], Field(max_length=MAX_EDITS)] = []
    step: Annotated[Count, Field(le=MAX_STEP)] = 0
    update: Count | None = None  # within the step; null is its last
    reached: Count = 0  # the furthest step so far
    checksum: str | None = None  # of the values at `step`, to tell if a replay differs
    view: View = View()

    @property
    def methods(self) -> list[Method]:
        return [Method(algorithm=self.algorithm, parameters=self.parameters), *self.rivals]

    def with_methods(self, methods: list[Method]) -> Self:
        return self.model_copy(update={**dict(methods[0]), "rivals": methods[1:]})

    def agrees_until(self, other: "Experiment") -> float:
        """The first step at which the two recipes may give different runs."""
        if any(
            getattr(self, name) != getattr(other, name)
            for name in ("world", "methods", "seed", "same_episodes")
        ):
            return 0
        parting = next(((a, b) for a, b in zip_longest(self.edits, other.edits) if a != b), ())
        return min((edit.at_step for edit in parting if edit), default=math.inf)

    @model_validator(mode="after")
    def _edits_fit(self) -> Self:
        for index, edit in enumerate(self.edits):
            if index and edit.at_step <= self.edits[index - 1].at_step:
                raise InputError(f"edits[{index}]: edits must be in the order of their steps, one to a step")
            if len(edit.parameters) > 1 + len(self.rivals):
                raise InputError(f"edits[{index}].parameters: there are only {1 + len(self.rivals)} boards")
        return self


def parse_experiment(text: str | bytes) -> Experiment:
    if len(text) > MAX_BYTES:
        raise InputError(f"the experiment is larger than the limit of {MAX_BYTES // 10**6} MB")
    try:
        document = json.loads(text)
        to_json(document)  # what is opened must be fit to send back: no half characters, no endless nesting
    except (ValueError, RecursionError) as error:
        raise InputError(f"the experiment is not valid JSON: {error}") from None
    return Experiment.read(document)


def parse_link(link: str) -> Experiment:
    """A link ends in `#e=` and the document as JSON, deflated (zlib) and in URL-safe base64."""
    packed = unquote(link.partition("#e=")[2]).strip()
    inflater = zlib.decompressobj()
    try:
        text = inflater.decompress(base64.urlsafe_b64decode(packed + "=="), MAX_BYTES + 1)
    except (binascii.Error, zlib.error, ValueError):
        text = b""
    if not inflater.eof and len(text) <= MAX_BYTES:
        raise InputError("this link is damaged or cut short. Ask for it again, or for the saved file")
    return parse_experiment(text)
