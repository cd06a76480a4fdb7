"""The checkpoints of runs whose page has just left, so that a reload need not replay a long run."""

from collections import deque
from operator import attrgetter
from time import monotonic
from typing import NamedTuple

from bellmaze.runs.checkpoints import Checkpoint
from bellmaze.runs.experiment import Experiment
from bellmaze.runs.timeline import Timeline

STAY = 600  # seconds
BUDGET = 128 * 2**20  # bytes
MOST = 100


class _Parked(NamedTuple):
    since: float
    recipe: Experiment
    checkpoint: Checkpoint


_parked: deque[_Parked] = deque(maxlen=MOST)


def park(timeline: Timeline) -> None:
    """Keeps a checkpoint from just before the present step. The page may be a few frames behind."""
    kept = timeline.checkpoints.before(timeline.step * 99 // 100)
    if kept.step:
        _parked.append(_Parked(monotonic(), timeline.recipe, kept))
    while _parked and (
        _parked[0].since < monotonic() - STAY or sum(p.checkpoint.size for p in _parked) > BUDGET
    ):
        _parked.popleft()


def collect(timeline: Timeline, step: int) -> None:
    """Gives a fresh timeline the best parked checkpoint on its way to `step`."""
    fitting = [
        parked.checkpoint
        for parked in _parked.copy()
        if parked.checkpoint.step <= min(step, timeline.recipe.agrees_until(parked.recipe))
    ]
    if fitting:
        timeline.checkpoints.adopt(max(fitting, key=attrgetter("step")))
