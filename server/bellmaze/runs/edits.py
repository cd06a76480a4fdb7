"""The edits of an experiment, in a list that is cheap to extend, cut and compare however long it is."""

import operator
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, Field, GetCoreSchemaHandler
from pydantic_core import CoreSchema, core_schema

from bellmaze.errors import Document, InputError
from bellmaze.world.document import Count, Many, Name

BLOCK = 256  # edits


def _distinct(names: dict[str, str]) -> dict[str, str]:
    if len(set(names.values())) < len(names):
        raise InputError("renames: two cannot get the same name")
    return names


Names = Annotated[dict[Name, Name], AfterValidator(_distinct)]  # the new name of each old one


class Renames(Document):
    """New names in a graph, all given at once. Names that the graph lacks are passed over."""

    states: Names = Field(default_factory=dict)
    actions: dict[Name, Names] = Field(default_factory=dict)  # by the old name of their state
    observations: Names = Field(default_factory=dict)


class Patch(Document):
    """What turns one world document into another."""

    # Factories make these defaults several times quicker than copying does, which counts in a long document.
    fields: dict[str, Any] = Field(default_factory=dict)  # new values of whole fields; null removes one
    cells: Many[tuple[Count, Count, str]] = Field(default_factory=list)  # row, column, characters from there
    # What was renamed on the way to `fields`, in order. Without them, a new name is a new state or action.
    renames: Many[Renames] = Field(default_factory=list, exclude_if=operator.not_)


class Edit(Document):
    """What the user did once `at_step` steps were done."""

    at_step: Count
    world: Patch | None = None
    parameters: Many[dict[str, Any]] = Field(default_factory=list)  # the changed ones, for each board
    move: str | None = None  # the action of the next step

    @property
    def is_empty(self) -> bool:
        return not (self.world or any(self.parameters) or self.move)

    @property
    def renames(self) -> list[Renames]:
        return self.world.renames if self.world else []

    @property
    def kind(self) -> Literal["world", "parameters", "move"]:
        if self.world:
            return "world"
        return "parameters" if self.parameters else "move"


class _Block(NamedTuple):
    """Up to `BLOCK` consecutive edits, with one item for each in every field."""

    edits: tuple[Edit, ...] = ()
    steps: tuple[int, ...] = ()
    texts: tuple[str, ...] = ()  # JSON without the defaults
    sizes: tuple[int, ...] = ()  # bytes of all edits up to this one, as a saved document holds them

    def first(self, count: int) -> "_Block":
        return _Block(self.edits[:count], self.steps[:count], self.texts[:count], self.sizes[:count])


class EditLog:
    """An immutable list of edits, in the order of their steps.

    It is stored in blocks, and a log that is made from another shares all their common blocks. So a change at
    the end touches one block, and comparing two versions passes over the shared blocks without reading them.
    """

    def __init__(self, edits: Iterable[Edit] = ()) -> None:
        self._blocks: list[_Block] = []
        self._append(list(edits))

    def __len__(self) -> int:
        if not self._blocks:
            return 0
        return BLOCK * (len(self._blocks) - 1) + len(self._blocks[-1].edits)

    def __getitem__(self, index: int) -> Edit:
        block, place = divmod(range(len(self))[index], BLOCK)
        return self._blocks[block].edits[place]

    def __iter__(self) -> Iterator[Edit]:
        for block in self._blocks:
            yield from block.edits

    def __eq__(self, other: object) -> bool:
        return isinstance(other, EditLog) and len(self) == len(other) == self.count_common(other)

    def __repr__(self) -> str:
        return f"<EditLog of {len(self):,}>"

    @property
    def size(self) -> int:
        """The bytes that the edits take in a saved document."""
        return self._blocks[-1].sizes[-1] if self._blocks else 0

    @property
    def memory(self) -> int:
        """About how many bytes they take here."""
        return 12 * self.size

    def text(self, index: int) -> str:
        """An edit as JSON, without its defaults."""
        block, place = divmod(index, BLOCK)
        return self._blocks[block].texts[place]

    def count_before(self, step: int) -> int:
        """How many edits were made at earlier steps."""
        block = bisect_left(self._blocks, step, key=lambda block: block.steps[-1])
        if block == len(self._blocks):
            return len(self)
        return BLOCK * block + bisect_left(self._blocks[block].steps, step)

    def count_common(self, other: "EditLog") -> int:
        """How many edits the two logs have in common before they first differ."""
        for index, (mine, theirs) in enumerate(zip(self._blocks, other._blocks, strict=False)):
            if mine is not theirs and mine.texts != theirs.texts:
                for place, (text, their_text) in enumerate(zip(mine.texts, theirs.texts, strict=False)):
                    if text != their_text:
                        return BLOCK * index + place
        return min(len(self), len(other))

    def spliced(self, kept: int, edits: Iterable[Edit]) -> "EditLog":
        """A log of the first `kept` edits of this one, followed by `edits`."""
        whole, rest = divmod(kept, BLOCK)
        log = EditLog()
        log._blocks = self._blocks[:whole]
        if rest:
            log._blocks.append(self._blocks[whole].first(rest))
        log._append(list(edits))
        return log

    def _append(self, edits: list[Edit]) -> None:
        done = 0
        while done < len(edits):
            size = self.size
            last = self._blocks.pop() if len(self) % BLOCK else _Block()
            new = edits[done : done + BLOCK - len(last.edits)]
            ends = accumulate(len(edit.model_dump_json().encode()) + len(",") for edit in new)
            block = _Block(
                edits=(*last.edits, *new),
                steps=(*last.steps, *(edit.at_step for edit in new)),
                texts=(*last.texts, *(edit.model_dump_json(exclude_defaults=True) for edit in new)),
                sizes=(*last.sizes, *(size + end for end in ends)),
            )
            self._blocks.append(block)
            done += len(new)

    @classmethod
    def __get_pydantic_core_schema__(cls, _: object, handler: GetCoreSchemaHandler) -> CoreSchema:
        """In a document it is a plain list."""
        plain = handler.generate_schema(list[Edit])
        as_list = core_schema.plain_serializer_function_ser_schema(list, return_schema=plain)
        return core_schema.no_info_after_validator_function(cls, plain, serialization=as_list)
