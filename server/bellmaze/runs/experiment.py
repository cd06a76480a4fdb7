"""The experiment document. A saved file, a link and the autosave are all this one recipe."""

import base64
import binascii
import json
import math
import zlib
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Self
from urllib.parse import unquote

from pydantic import Field, ModelWrapValidatorHandler, model_validator
from pydantic_core import to_json

from bellmaze.errors import Document, InputError
from bellmaze.runs.edits import Edit, EditLog, Patch
from bellmaze.runs.view import MAX_BOARDS, View
from bellmaze.runs.view import Method as Method
from bellmaze.world.document import Count, Many, reads_format

FORMAT = 1
MAX_EDITS = 100_000
MAX_STEP = 10**12  # opening replays this far, which takes the quickest method some hours
MAX_BYTES = 16_000_000  # of JSON, also once a link is unpacked
MAX_FILE = 1_000_000_000  # in Python, where a run can hold a larger world or policy than the page takes
MAX_RECIPE = 15_000_000  # to which edits may bring it; the rest is for the view

Json = dict[str, Any]


class Experiment(Document):
    format: Annotated[int, reads_format(FORMAT)] = FORMAT
    world: Json
    algorithm: str = "q-learning"
    parameters: Json = {}
    seed: Count = 0
    rivals: Annotated[list[Method], Field(max_length=MAX_BOARDS - 1)] = []
    same_episodes: bool = False  # the rivals take the first board's actions
    edits: EditLog = Field(default_factory=EditLog)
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

    def with_name(self, name: object) -> Self:
        """A world's name belongs to the whole experiment, so it is kept in the world at step 0."""
        if name == self.world.get("name"):
            return self
        return self.model_copy(update={"world": named(self.world, name)})

    def with_edits(self, kept: int, edits: Sequence[Edit]) -> Self:
        """The experiment with its first `kept` edits and then `edits`, which are checked.

        A name that an edit gives the world moves to the world at step 0, and empty edits are dropped.
        """
        if kept > len(self.edits):
            raise InputError(f"kept: there are only {len(self.edits):,} edits")
        if kept + len(edits) > MAX_EDITS:
            raise InputError(f"a run holds at most {MAX_EDITS:,} edits and moves. Reset it to go on")
        n_boards = 1 + len(self.rivals)
        last_step = self.edits[kept - 1].at_step if kept else -1
        name = self.world.get("name")
        added = []
        for index, edit in enumerate(edits, kept):
            if edit.at_step <= last_step:
                raise InputError(f"edits[{index}]: edits must be in the order of their steps, one to a step")
            if len(edit.parameters) > n_boards:
                raise InputError(f"edits[{index}].parameters: there are only {n_boards} boards")
            last_step = edit.at_step
            if edit.world and "name" in edit.world.fields:
                name = edit.world.fields["name"]
                edit = _without_name(edit, edit.world)
            if not edit.is_empty:
                added.append(edit)
        return self.with_name(name).model_copy(update={"edits": self.edits.spliced(kept, added)})

    def starts_like(self, other: "Experiment") -> bool:
        """Whether the two give the same run until their edits differ."""
        if (self.methods, self.seed, self.same_episodes) != (other.methods, other.seed, other.same_episodes):
            return False
        return self.world is other.world or same_rules(self.world, other.world)

    def agrees_until(self, other: "Experiment") -> float:
        """The first step at which the two recipes may give different runs."""
        if not self.starts_like(other):
            return 0
        common = self.edits.count_common(other.edits)
        parting = [edits[common].at_step for edits in (self.edits, other.edits) if common < len(edits)]
        return min(parting, default=math.inf)

    @model_validator(mode="wrap")
    @classmethod
    def _read_edits(cls, data: Any, handler: ModelWrapValidatorHandler[Self]) -> Self:
        """Reads the edits last, because `with_edits` checks them against the rest."""
        if not isinstance(data, Mapping) or "edits" not in data:
            return handler(data)
        start = handler({**data, "edits": []})
        return start.with_edits(0, _Edits.read({"edits": data["edits"]}).edits)


class _Edits(Document):
    edits: Annotated[Many[Edit], Field(max_length=MAX_EDITS)]


def named(world: Json, name: object) -> Json:
    """A world document under another name, or under none."""
    unnamed = {field: value for field, value in world.items() if field != "name"}
    return unnamed if name is None else {"name": name} | unnamed


def same_field(name: str, world: Json, other: Json) -> bool:
    """Whether two world documents agree in a field. A graph's states are numbered, so their order counts."""
    if world.get(name) != other.get(name):
        return False
    return name != "states" or to_json(world.get(name)) == to_json(other.get(name))


def same_rules(world: Json, other: Json) -> bool:
    """Whether two world documents differ in their names at most."""
    return all(same_field(field, world, other) for field in (world.keys() | other.keys()) - {"name"})


def _without_name(edit: Edit, patch: Patch) -> Edit:
    fields = named(patch.fields, None)
    rest = patch.model_copy(update={"fields": fields}) if fields or patch.cells else None
    return edit.model_copy(update={"world": rest})


def check_size(size: int, limit: int, what: str = "the experiment") -> None:
    if size > limit:
        raise InputError(f"{what} is larger than the limit of {limit // 10**6:,} MB")


def parse_experiment(text: str | bytes, limit: int = MAX_BYTES) -> Experiment:
    return Experiment.read(_parse_json(text, "the experiment", limit))


def parse_edits(texts: Sequence[str]) -> list[Edit]:
    """Edits from their JSON, each as a document holds it."""
    documents = [_parse_json(text, f"edits[{index}]") for index, text in enumerate(texts)]
    return _Edits.read({"edits": documents}).edits


def _parse_json(text: str | bytes, what: str, limit: int = MAX_BYTES) -> object:
    check_size(len(text), limit, what)
    try:
        document = json.loads(text)
        to_json(document)  # refuses what could not be sent back: half characters and endless nesting
    except (ValueError, RecursionError) as error:
        raise InputError(f"{what} is not valid JSON: {error}") from None
    return document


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
