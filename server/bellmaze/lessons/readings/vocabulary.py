"""What a placeholder can take and give, and the list of them all."""

from collections.abc import Callable
from typing import Any, NamedTuple, NewType

import numpy as np
from numpy.typing import NDArray

from bellmaze.errors import InputError
from bellmaze.lessons.moment import Moment
from bellmaze.runs.evaluation import Evaluation

State = NewType("State", int)  # a slot
Action = NewType("Action", int)


class Percent(float):
    """A chance, out of 100."""

    @classmethod
    def of(cls, chance: float) -> "Percent":
        return cls(100 * chance)


class PolicyValue(float):
    """What a policy earns from the start. Its text says so if it is sampled."""

    evaluation: Evaluation

    @classmethod
    def of_board(cls, m: Moment) -> "PolicyValue":
        evaluation = m.evaluator.evaluate(m.board)
        worth = cls(evaluation.start_value)
        worth.evaluation = evaluation
        return worth


class Actions(NamedTuple):
    """All that tie, and those that were on offer."""

    names: list[str]
    offered: list[str]


class Cells(NamedTuple):
    slots: list[int]


Reading = int | float | Actions | Cells
VOCABULARY: dict[str, Callable[..., Reading]] = {}


def word(read: Callable[..., Reading]) -> Callable[..., Reading]:
    VOCABULARY[read.__name__.replace("_", "-")] = read
    return read


def offered(m: Moment, s: int) -> list[str]:
    return [m.model.actions[a] for a in np.flatnonzero(m.model.allowed[s])]


def likeliest_of(m: Moment, s: int, policy: NDArray[Any]) -> Actions:
    if not m.model.acting[s]:
        raise InputError(f"episodes end in {m.model.name(s)}, so it has no action")
    return Actions([m.model.actions[a] for a in argmax_cells(policy[s]).slots], offered(m, s))


def argmax_cells(numbers: NDArray[Any]) -> Cells:
    """The places of the largest, and of those that only rounding parts from it."""
    return Cells(np.flatnonzero(np.isclose(numbers, numbers.max(), rtol=1e-9, atol=0)).tolist())
