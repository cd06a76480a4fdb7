"""Heat maps that would hold up the frames of a large world. They are worked out beside the run."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from bellmaze.algorithms.core.space import Space
from bellmaze.algorithms.display import Layer
from bellmaze.runs.experiment import Experiment
from bellmaze.web.session import Session
from bellmaze.web.workers import preparing
from bellmaze.world.model import Floats

SMALL = 3000  # slots, up to which a layer is computed for its own frame


class _Moment(NamedTuple):
    recipe: Experiment
    layer: str
    step: int
    update: int | None


class LateLayers:
    """A frame shows the last maps that are done, under a title that says which step they are from."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._then = self._now()
        self._maps: dict[int, Floats] = {}  # by board, as they were then
        self._wanted: dict[int, Callable[[], Floats]] = {}
        self._task: asyncio.Task[tuple[_Moment, dict[int, Floats]]] | None = None

    @contextmanager
    def during_frame(self, finished: Callable[[], None]) -> Iterator[None]:
        """Takes in the maps that are done. Afterwards, it starts on those that the frame has lacked."""
        now = self._now()
        if self._task and self._task.done():
            done = self._task
            self._task = None
            self._then, self._maps = done.result()
        if self._then.recipe is not now.recipe or self._then.layer != now.layer:
            self._maps = {}
        wanted = self._wanted = {}
        yield
        if wanted:
            self._task = asyncio.create_task(
                preparing(lambda: (now, {i: work() for i, work in wanted.items()}))
            )
            self._task.add_done_callback(lambda _: finished())

    def stand_in(self, index: int, space: Space, layer: Layer) -> Layer:
        """The layer that a board's frame shows in place of the given one."""
        if layer.detach is None or space.model.n_slots <= SMALL:
            return layer
        then = self._then
        shown = self._maps.get(index)
        if shown is None or len(shown) != space.size:
            shown = np.full(space.size, np.nan)
            title = f"{layer.title}, on its way"
        elif (then.step, then.update) == (self._session.timeline.step, self._session.update):
            return layer._replace(compute=shown.copy)
        elif then.step == self._session.timeline.step:
            title = f"{layer.title} at another update"
        else:
            title = f"{layer.title} at step {then.step:,}"
        if self._task is None:
            self._wanted[index] = layer.detach()
        return layer._replace(title=title, compute=shown.copy)

    def stop(self) -> None:
        if self._task:
            self._task.cancel()

    def _now(self) -> _Moment:
        session = self._session
        return _Moment(session.timeline.recipe, session.view.heat, session.timeline.step, session.update)
