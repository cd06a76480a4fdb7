"""A study's design, checked against its world and the limits, with every default filled in."""

import numpy as np

from bellmaze.algorithms import find
from bellmaze.errors import InputError, unknown
from bellmaze.runs.view.study import Design, Unit
from bellmaze.studies.measures import MEASURES
from bellmaze.studies.variants import MAX_CURVES, variants_of
from bellmaze.world.world import World

MAX_SEEDS = 100_000
MAX_POINTS = 1000
MAX_WORK: dict[Unit, int] = {"episode": 10**9, "step": 10**11, "sweep": 10**7}  # of all runs together
USUAL_LENGTH: dict[Unit, int] = {"episode": 500, "step": 10_000, "sweep": 50}
USUAL_SEEDS = 50


class Plan:
    def __init__(self, world: World, design: Design) -> None:
        self.world = world
        self.design = design
        _within("methods", len(design.methods), MAX_CURVES)
        self._kinds = [find(method.algorithm) for method in design.methods]
        self._planner = next((kind for kind in self._kinds if kind.unit == "sweep"), None)
        self.unit = self._unit()
        self.measured = self._measured()
        self.measure = MEASURES[self.measured]
        self.action = self._action()

        only_planners = all(kind.unit == "sweep" for kind in self._kinds)
        self.seeds = _within("seeds", design.seeds, MAX_SEEDS, 1 if only_planners else USUAL_SEEDS)
        self.length = _within(f"{self.unit}s", design.length, MAX_WORK[self.unit], USUAL_LENGTH[self.unit])
        self.smooth = _within("smooth", design.smooth, MAX_POINTS)
        self.spacing = -(-self.length // _within("points", design.points, MAX_POINTS, self.measure.points))
        first = self.spacing if self.measure.source == "episodes" else 0
        self.x = np.append(np.arange(first, self.length, self.spacing), self.length)

        self.variants = variants_of(world, design)
        self.runs = len(self.variants) * self.seeds
        if self.runs * self.length > MAX_WORK[self.unit]:
            raise InputError(
                f"{self.runs:,} runs of {self.length:,} {self.unit}s pass the limit of "
                f"{MAX_WORK[self.unit]:,} {self.unit}s in all. Use fewer seeds, curves or {self.unit}s"
            )

    @property
    def title(self) -> str:
        """The title of the measure."""
        return f"{self.measure.title} “{self.action}”" if self.action else self.measure.title

    def _unit(self) -> Unit:
        own = {kind.unit for kind in self._kinds}
        unit = self.design.unit or (
            "step" if len(own) > 1 or self.design.measure == "episodes" else own.pop()
        )
        for kind in self._kinds:
            if unit not in ("step", kind.unit):
                raise InputError(f"{unit}s: {kind.name} has no {unit}s. Count steps, which every method has")
        return unit

    def _measured(self) -> str:
        has_error = self._planner or all(kind.predicts for kind in self._kinds)
        name = self.design.measure or ("error" if has_error else "return")
        if name not in MEASURES:
            raise InputError(f"measure: {unknown('measure', name, MEASURES)}")
        if self._planner and "sweep" not in MEASURES[name].units:
            fitting = ", ".join(other for other, measure in MEASURES.items() if "sweep" in measure.units)
            raise InputError(f"measure: {self._planner.name} plays no episodes. Choose from: {fitting}")
        if self.unit not in MEASURES[name].units:
            raise InputError(f"measure: {name!r} is counted over steps, so give the length in steps")
        return name

    def _action(self) -> str | None:
        model = self.world.model
        action = self.design.action
        if self.measured != "first-action":
            if action is not None:
                raise InputError('action: only the measure "first-action" counts one')
            return None
        if action is not None and action not in model.actions:
            raise InputError(f"action: {unknown('action', action, model.actions)}")
        return action or model.actions[model.dynamics.legal[model.dynamics.starts[0], 0]]


def _within(name: str, given: int | None, most: int, usual: int = 0) -> int:
    count = usual if given is None else given
    if not 1 <= count <= most:
        raise InputError(f"{name}: a study takes from 1 to {most:,}, not {count:,}")
    return count
