"""The closed vocabulary of placeholders. Each function is one word; its docstring is its help."""

from bellmaze.lessons.readings import run, world
from bellmaze.lessons.readings.vocabulary import (
    VOCABULARY,
    Action,
    Actions,
    Cells,
    Percent,
    PolicyValue,
    Reading,
    State,
)

__all__ = [
    "VOCABULARY",
    "Action",
    "Actions",
    "Cells",
    "Percent",
    "PolicyValue",
    "Reading",
    "State",
    "run",
    "world",
]
