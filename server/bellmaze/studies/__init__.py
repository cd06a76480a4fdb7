"""Many seeds of several methods, on all cores. docs/studies.md describes them."""

from collections.abc import Callable
from typing import Any

from bellmaze.formats import load
from bellmaze.studies.calls import read_design
from bellmaze.studies.figures import find_figure
from bellmaze.studies.study import Study

__all__ = ["Study", "compare", "figure"]
Progress = Callable[[Study], object]


def compare(
    world: object,
    methods: object,
    *,
    cores: int | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Study:
    """Runs each method on many seeds, and gives mean curves with 95% confidence bands.

    methods:   names, (name, parameters) pairs or {"algorithm": name, ...}, in a list or a dict by label
    seeds:     how many, counted from `seed`
    episodes, steps or sweeps: the length of each run
    measure:   "return", "length", "first-action" (with `action`), "reward", "episodes", "error",
               "value" or "optimal"
    vary:      a parameter and its values, such as {"alpha": [0.1, 0.5]}
    points:    the most on a curve
    smooth:    each point becomes the mean of this many
    progress:  called with the study ten times a second; it may read `share` or call `cancel()`

    Any other option is a parameter, for every method that has it and does not set it itself.
    """
    return Study(load(world), read_design(methods, options)).run(cores, progress)


def figure(name: str, *, cores: int | None = None, progress: Progress | None = None, **options: Any) -> Study:
    """A figure of Sutton and Barto. The options are those of `compare`, and replace the figure's own."""
    design = find_figure(name).design(**options)
    return Study(load(name), design).run(cores, progress)
