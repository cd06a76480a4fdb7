"""Solves a session's world in the background, so that a huge maze does not delay the frames."""

import asyncio
from collections.abc import Callable

from bellmaze.runs.evaluator import Evaluator
from bellmaze.runs.monitor import Monitor
from bellmaze.web.workers import preparing


class BackgroundSolver:
    def __init__(self, finished: Callable[[], None]) -> None:
        self._finished = finished
        self._evaluator: Evaluator | None = None
        self._task: asyncio.Task[None] | None = None

    @property
    def working(self) -> bool:
        return self._task is not None and not self._task.done()

    def follow(self, monitor: Monitor) -> None:
        """Starts on the first board that is not solved yet. Work on a world that was edited is cancelled."""
        evaluators = [monitor.evaluator(index) for index in range(len(monitor.timeline.boards))]
        if self._evaluator and all(other.model is not self._evaluator.model for other in evaluators):
            self.stop()
        unsolved = next((evaluator for evaluator in evaluators if evaluator.reference is None), None)
        if unsolved and unsolved is not self._evaluator and not self.working:
            self._evaluator = unsolved
            self._task = asyncio.create_task(preparing(unsolved.solve_reference))
            self._task.add_done_callback(self._ended)

    async def wait_briefly(self) -> None:
        """Waits up to 5 ms, which is enough to solve a small maze."""
        if self._task and self.working:
            await asyncio.wait([self._task], timeout=0.005)

    def stop(self) -> None:
        if self._task:
            self._task.cancel()
        self._evaluator = None
        self._task = None

    def _ended(self, task: asyncio.Task[None]) -> None:
        if not task.cancelled():
            self._finished()
            task.result()
