"""What learning leaves behind for the charts: the loss, and the path of two weights."""

from typing import NamedTuple

import numpy as np

from bellmaze.algorithms.core.arrays import Records, record
from bellmaze.jit import kernel
from bellmaze.world.model import Floats

# Each point sums 1 in 24 of all updates so far, so 832 points last for more than 2^53 updates.
DETAIL = 24
POINTS = 832
COUNTS = record(updates=np.int64, point=np.int64)
POINT = record(step=np.int64, count=np.int64, loss=np.float64, first=np.float64, last=np.float64)


class TrainingLog(NamedTuple):
    counts: Records  # [1] COUNTS: the updates so far, and the point that is being summed
    points: Records


def empty_log() -> TrainingLog:
    return TrainingLog(np.zeros(1, COUNTS), np.zeros(POINTS, POINT))


@kernel
def log_loss(log: TrainingLog, step: int, rows: Floats, loss: float) -> None:
    """Logs an update's squared error, and where it left the first and the last row of weights."""
    counts = log.counts[0]
    counts.updates += 1
    point = log.points[counts.point]
    point.count += 1
    point.loss += loss
    point.step = step
    point.first = rows[0, 0]
    point.last = rows[-1, 0]
    counts.point += point.count * DETAIL >= counts.updates
