"""A checked world document together with its compiled model."""

import hashlib
from typing import Any

from bellmaze import memory
from bellmaze.world.document import Maze, read_document
from bellmaze.world.drawing.drawable import Drawable
from bellmaze.world.drawing.sketch import Sketch
from bellmaze.world.graph import compile_graph
from bellmaze.world.lazy import lazy
from bellmaze.world.maze import compile_maze
from bellmaze.world.model import Model
from bellmaze.world.sharing import Shared

DOCUMENT_OVERHEAD = 12  # a run's copies of a document take about this many times as much memory as its JSON
_models: Shared[Model] = Shared("Reading the world")


class World(Drawable):
    """A maze or a graph. It never changes; `replace` gives an altered copy. Equal worlds share a model."""

    def __init__(self, document: object) -> None:
        self.document = read_document(document)
        rules = self.document.model_dump_json(exclude={"name"}).encode()
        self._claim = memory.Claim(DOCUMENT_OVERHEAD * len(rules))
        self._digest = hashlib.sha256(rules).digest()
        self.model = self._model_of(0)
        self._later: tuple[int, Model] | None = None

    @property
    def name(self) -> str:
        return self.document.name or "Untitled"

    @property
    def maze(self) -> Maze | None:
        """The document, unless it is a graph."""
        return self.document if isinstance(self.document, Maze) else None

    @lazy
    def change_steps(self) -> list[int]:
        """The step at which each layout takes over, in the document's order. Layout 0 is `rows`."""
        changes = self.document.changes if isinstance(self.document, Maze) else []
        return [0, *(change.at_step for change in changes)]

    def layout_at(self, step: int) -> int:
        """The layout in force once `step` steps are done."""
        return self.change_steps.index(max(at for at in self.change_steps if at <= step))

    def layout(self, index: int) -> Model:
        if index == 0:
            return self.model
        later = self._later
        if later is None or later[0] != index:
            later = index, self._model_of(index)
            self._later = later
        return later[1]

    def replace(self, **fields: object) -> "World":
        return World(self.to_dict() | fields)

    def to_dict(self) -> dict[str, Any]:
        """The world document: what was given, with its format and discount always stated."""
        stated = self.document.model_copy(
            update={"format": self.document.format, "gamma": self.document.gamma}
        )
        return _tidy(stated.model_dump(mode="json", exclude_unset=True, exclude_none=True))  # type: ignore[no-any-return]

    def __repr__(self) -> str:
        shape = self.model.shape
        size = f"{shape[0]}×{shape[1]} maze" if shape else f"graph of {self.model.n_slots} states"
        return f"<World {self.name!r}: {size}, γ {self.model.gamma:g}>"

    def _model_of(self, layout: int) -> Model:
        return _models.get((self._digest, layout), lambda: self._compile(layout))

    def _compile(self, layout: int) -> Model:
        document = self.document
        if isinstance(document, Maze):
            model = compile_maze(document, document.rows_of(layout))
        else:
            model = compile_graph(document)
        memory.count(model.dynamics)
        return model

    def _sketch(self) -> Sketch:
        return Sketch(self.name, self.model, self.maze)


def _tidy(value: Any) -> Any:
    """Whole numbers without their `.0`, as people write them."""
    if isinstance(value, dict):
        return {key: _tidy(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_tidy(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value
