"""Solving a session's world beside its run, so that a huge maze holds up no frame."""

import asyncio
from collections.abc import Callable

from bellmaze.runs.judge import Judge
from bellmaze.runs.truth import Truth
from bellmaze.web.workers import promptly


class Surveyor:
    def __init__(self, finished: Callable[[], None]) -> None:
        self._finished = finished
        self._truth: Truth | None = None
        self._task: asyncio.Task[None] | None = None

    @property
    def working(self) -> bool:
        return self._task is not None and not self._task.done()

    def attend(self, judge: Judge) -> None:
        """Takes up the first board that lacks its survey, and drops one that an edit has outdated."""
        truths = [judge.truth(index) for index in range(len(judge.timeline.boards))]
        if self._truth and all(truth.model is not self._truth.model for truth in truths):
            self.stop()
        wanted = next((truth for truth in truths if truth.outlook is None), None)
        if wanted and wanted is not self._truth and not self.working:
            self._truth, self._task = wanted, asyncio.create_task(promptly(wanted.survey))
            self._task.add_done_callback(self._ended)

    async def moment(self) -> None:
        """Waits so briefly that nobody minds, in which a small maze is done."""
        if self._task and self.working:
            await asyncio.wait([self._task], timeout=0.005)

    def stop(self) -> None:
        if self._task:
            self._task.cancel()
        self._truth = self._task = None

    def _ended(self, task: asyncio.Task[None]) -> None:
        if not task.cancelled():
            self._finished()
            task.result()
