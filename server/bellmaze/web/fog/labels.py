"""Letters for observations, which show the cells that look alike."""

from string import ascii_lowercase

import numpy as np

from bellmaze.algorithms.display.exhibits import float32s
from bellmaze.web.fog.replies import Percept
from bellmaze.world.model import Model
from bellmaze.world.sight import NOTHING

MARKS = [*ascii_lowercase, *(a + b for a in ascii_lowercase for b in ascii_lowercase)]


class ObservationLabels:
    """Observations are numbered in order of their first cell. Those that only noise gives come last."""

    def __init__(self, model: Model) -> None:
        self.model = model
        (_, self.names, typical) = model.sight
        seen = np.append(typical[model.acting], np.arange(len(self.names) or model.n_slots))
        self.numbers = np.argsort(np.argsort(np.unique(seen, return_index=True)[1]))
        self.by_slot = float32s(np.where(model.acting, self.numbers[typical], np.nan))
        self.marks = MARKS[: len(self.names)] if model.shape else []

    def percept(self, action: str | None, reward: float, o: int | None) -> Percept:
        name = None if o is None else self.names[o] if self.names else self.model.name(o)
        marked = o is not None and self.numbers[o] < len(self.marks)
        return Percept(
            action=action,
            reward=None if action is None else reward,
            observation="nothing" if name == NOTHING else name,
            mark=self.marks[self.numbers[o]] if marked else "",
        )
