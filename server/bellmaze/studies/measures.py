"""What a study can measure."""

from typing import Literal, NamedTuple

from bellmaze.runs.view.study import Unit

LEARNING: tuple[Unit, ...] = ("episode", "step")


class Measure(NamedTuple):
    title: str
    # "episodes" are averaged between the points of a curve. The others are read at those points.
    source: Literal["episodes", "counters", "evaluator"]
    units: tuple[Unit, ...] = LEARNING

    @property
    def points(self) -> int:
        """The usual number on a curve. Stopping a run costs time, and evaluating it costs more."""
        return {"episodes": 1000, "counters": 100, "evaluator": 50}[self.source]


MEASURES = {
    "return": Measure("Total reward per episode", "episodes"),
    "length": Measure("Steps per episode", "episodes"),
    "first-action": Measure("Share of episodes that begin with", "episodes"),
    "reward": Measure("Cumulative reward", "counters"),
    "episodes": Measure("Episodes finished", "counters", ("step",)),
    "error": Measure("RMS error", "evaluator", (*LEARNING, "sweep")),
    "value": Measure("Value of the learned policy", "evaluator", (*LEARNING, "sweep")),
    "optimal": Measure("Share of seeds with an optimal policy", "evaluator", (*LEARNING, "sweep")),
}
