"""What the benchmarks share: a maze to run on, a clock and a line of results."""

from collections.abc import Callable
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
from scipy.ndimage import label


def random_maze(side: int, seed: int = 0, **fields: Any) -> dict[str, Any]:
    """A world document with 20% walls, slip 0.2 and γ 0.99, and a way from one corner to the other."""
    rng = np.random.default_rng(seed)
    while True:
        cells = np.where(rng.random((side, side)) < 0.2, "#", ".")
        cells[0, 0], cells[-1, -1] = "S", "G"
        regions = label(cells != "#")[0]
        if regions[0, 0] == regions[-1, -1]:
            return {"rows": ["".join(row) for row in cells], "slip": 0.2, "gamma": 0.99} | fields


def best_times(*jobs: Callable[[], object], repeats: int = 5) -> list[float]:
    """The best seconds of each job. They take turns, so that a busy machine slows them alike."""
    times = np.empty((repeats + 1, len(jobs)))
    for repeat, index in np.ndindex(times.shape):
        began = perf_counter()
        jobs[index]()
        times[repeat, index] = perf_counter() - began
    return times[1:].min(axis=0).tolist()  # the first round compiles


class Row(NamedTuple):
    """One measurement, beside a peer's where there is one. A `unit` ending in "/s" is a rate."""

    what: str
    ours: float
    unit: str = "ms"
    peer: float | None = None
    peer_name: str = ""
    target: float | None = None  # the least ratio that will do

    @property
    def ratio(self) -> float | None:
        """How many times as fast as the peer."""
        if self.peer is None:
            return None
        return self.ours / self.peer if self.unit.endswith("/s") else self.peer / self.ours

    @property
    def met(self) -> bool:
        return self.target is None or self.ratio is None or self.ratio >= self.target

    def __str__(self) -> str:
        line = f"{self.what:<44}{self._amount(self.ours):>20}"
        if self.peer is not None:
            line += f"   {self.ratio:,.1f}× {self.peer_name} ({self._amount(self.peer)})"
        if self.target is not None:
            line += f", target {self.target:g}×{'' if self.met else ': MISSED'}"
        return line

    def _amount(self, number: float) -> str:
        return f"{number:,.{0 if number >= 100 else 2}f} {self.unit}"
