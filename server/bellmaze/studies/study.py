"""`Study`: all seeds of all curves, run on several threads and added up in one fixed order."""

import os
import threading
from collections.abc import Callable, Generator
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bellmaze.errors import InputError
from bellmaze.progress import CORES, holding
from bellmaze.runs.timeline import SLICE, Work
from bellmaze.runs.view.study import Design
from bellmaze.studies.plan import Plan
from bellmaze.studies.plotting import draw
from bellmaze.studies.report import Report, report
from bellmaze.studies.statistics import CurveStatistics, SeedResult
from bellmaze.studies.summary import summary_text
from bellmaze.studies.trial import Trial
from bellmaze.world.drawing.drawable import Plottable
from bellmaze.world.world import World

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ADDING_UP = "Adding up the seeds"
MAX_CORES = 1024
MAX_WAITING = 2048  # how many finished runs may wait for an earlier one
PROGRESS_INTERVAL = 0.1  # seconds between reports of progress


class Study(Plottable):
    """Its results can be read at any time, and do not depend on the number of threads."""

    def __init__(self, world: World, design: Design) -> None:
        """Checks the design and runs nothing yet."""
        self.plan = Plan(world, design)
        self._statistics = [CurveStatistics(self.plan) for _ in self.plan.variants]
        self._lock = threading.Condition()
        self._cancelled = False
        # Runs are numbered seed by seed, so that all curves fill in together.
        self._started = 0
        self._counted = 0
        self._under_way: dict[int, Trial] = {}
        self._waiting: dict[int, SeedResult] = {}

    @property
    def share(self) -> float:
        """How much of the work is done, from 0 to 1."""
        with holding(self._lock, ADDING_UP):
            left = sum(1 - trial.position / self.plan.length for trial in self._under_way.values())
            return (self._started - left) / self.plan.runs

    def cancel(self) -> None:
        """Stops the study, from any thread. The seeds that are finished are kept."""
        self._cancelled = True

    def run(self, cores: int | None = None, progress: Callable[["Study"], object] | None = None) -> "Study":
        with closing(self.running(cores)) as shares:
            for _ in shares:
                if progress:
                    progress(self)
        return self

    def running(self, cores: int | None = None) -> Generator[float, None, None]:
        """Works on threads of its own, and yields `share` ten times a second. Closing it cancels."""
        cores = CORES if cores is None else cores
        if not isinstance(cores, int) or not 1 <= cores <= MAX_CORES:
            raise InputError(f"cores: should be a whole number from 1 to {MAX_CORES:,}, not {cores!r:.60}")
        with ThreadPoolExecutor(cores, "bellmaze-study") as pool:
            try:
                workers = {pool.submit(any, self.worker()) for _ in range(min(cores, self.plan.runs))}
                while workers:
                    ended, workers = wait(workers, PROGRESS_INTERVAL, FIRST_EXCEPTION)
                    for worker in ended:
                        worker.result()
                    yield self.share
            finally:
                self.cancel()

    def worker(self) -> Work:
        """Makes runs until none is left, yielding every few milliseconds. Each thread has one worker."""
        while not self._cancelled:
            with holding(self._lock, ADDING_UP):
                number = self._started
                if number == self.plan.runs:
                    return
                too_far_ahead = number - self._counted >= MAX_WAITING
                if too_far_ahead:
                    self._lock.wait(SLICE)
                else:
                    self._started += 1
            if not too_far_ahead:
                yield from self._run_one(number)
            yield

    def _run_one(self, number: int) -> Work:
        plan = self.plan
        seed, index = divmod(number, len(plan.variants))
        trial = Trial(plan, plan.variants[index], plan.design.seed + seed)
        with holding(self._lock, ADDING_UP):
            self._under_way[number] = trial
        for _ in trial.running():
            if self._cancelled:
                return
            yield
        with holding(self._lock, ADDING_UP):
            del self._under_way[number]
            self._waiting[number] = trial.result()
            while self._counted in self._waiting:
                self._statistics[self._counted % len(plan.variants)].add(self._waiting.pop(self._counted))
                self._counted += 1

    def report(self) -> Report:
        with holding(self._lock, ADDING_UP):
            return report(self.plan, self._statistics)

    def to_dict(self) -> dict[str, Any]:
        return self.report().model_dump(mode="json")

    def to_csv(self, path: str | os.PathLike[str] | None = None) -> str:
        """A row for each point of each curve. With a path, it is written there too."""
        text = self.report().to_csv()
        if path is not None:
            Path(path).write_text(text, encoding="utf-8", newline="")
        return text

    def summary(self) -> str:
        """A table of each curve's overall and final figure."""
        return summary_text(self.report())

    def plot(self, path: str | os.PathLike[str] | None = None) -> "Figure":
        """A matplotlib figure. With a path, it is saved there too."""
        return draw(self.report(), path)

    def __str__(self) -> str:
        return self.summary()

    def __repr__(self) -> str:
        plan = self.plan
        size = f"{len(plan.variants)} curves × {plan.seeds:,} seeds × {plan.length:,} {plan.unit}s"
        return f"<Study of {plan.measured} on {plan.world.name!r}: {size}>"
