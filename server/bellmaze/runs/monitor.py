"""Judging a timeline's boards: their truths, their progress over time, and when to stop."""

from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from bellmaze.algorithms.core.algorithm import NEVER
from bellmaze.errors import Document, InputError
from bellmaze.runs.evaluator import Evaluator
from bellmaze.runs.timeline import Timeline, Work
from bellmaze.world.document import Count, Numeric


class Until(Document):
    """When to stop: at the first of these that is given and met. Counts are from where the run stands."""

    steps: Count | None = None
    rounds: Count | None = None  # episodes or sweeps
    optimal: bool = False
    error: Annotated[float, Field(gt=0), Numeric] | None = None


class Sample(NamedTuple):
    step: int
    figures: list[float]  # one for each board


Measure = Literal["error", "value"]


class Monitor:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self._evaluators: dict[int, Evaluator] = {}
        self._recipe = timeline.recipe
        self._samples: dict[Measure, list[Sample]] = {"error": [], "value": []}
        self._shadow: Monitor | None = None

    def evaluator(self, index: int) -> Evaluator:
        board, known = self.timeline.boards[index], self._evaluators.get(index)
        if known is None or known.setting is not board.setting or known.predicts != board.predicts:
            known = self._evaluators[index] = Evaluator(
                board.setting, board.predicts, self._evaluators.values()
            )
        return known

    def prepare(self, until: Until) -> None:
        """Solves what `running` will need, while the run has not been touched."""
        if until.optimal or until.error is not None:
            for index in range(len(self.timeline.boards)):
                _ = self.evaluator(index).target

    def running(self, until: Until) -> Work:
        """Advances until `until` is met by every board. The truth is consulted after each 1% more steps."""
        timeline = self.timeline
        steps = NEVER if until.steps is None else until.steps
        if not until.optimal and until.error is None:
            yield from timeline.advancing(steps, until.rounds)
            return
        if until.optimal and all(board.predicts for board in timeline.boards):
            raise InputError(
                "prediction follows a fixed policy and seeks no optimal one. Stop at an error level"
            )
        stop, pacer = timeline.step + steps, timeline.pacer
        goal = NEVER if until.rounds is None else pacer.rounds + until.rounds
        while timeline.step < stop and pacer.rounds < goal and not timeline.finished and not self.met(until):
            stride = max(1, timeline.step // 100, pacer.setting.space.size // 10)
            rounds = None if until.rounds is None else goal - pacer.rounds
            yield from timeline.advancing(min(stride, stop - timeline.step), rounds)

    def met(self, until: Until) -> bool:
        boards = list(enumerate(self.timeline.boards))
        if until.optimal and all(
            board.predicts or self.evaluator(i).is_optimal(board) for i, board in boards
        ):
            return True
        return until.error is not None and all(figure <= until.error for figure in self.measure("error"))

    def measure(self, what: Measure) -> list[float]:
        monitor = Evaluator.rms_error if what == "error" else Evaluator.greedy_value
        return [monitor(self.evaluator(index), board) for index, board in enumerate(self.timeline.boards)]

    def samples(self, what: Measure) -> list[Sample]:
        """The figures that `sampling` has found so far, up to the present step."""
        self._follow_edits()
        return [sample for sample in self._samples[what] if sample.step <= self.timeline.step]

    def lacks_samples(self, what: Measure) -> bool:
        self._follow_edits()
        return _next_mark(self._samples[what]) <= self.timeline.step

    def sampling(self, what: Measure) -> Work:
        """Revisits the past at steps some 6% apart, so a chart is whole however fast the run went by."""
        while self.lacks_samples(what):
            samples = self._samples[what]
            step = _next_mark(samples)
            self._shadow = self._shadow or Monitor(self.timeline.shadow())
            yield from self._shadow.timeline.seeking(step)
            samples.append(Sample(step, self._shadow.measure(what)))
            yield

    def _follow_edits(self) -> None:
        old, new = self._recipe, self.timeline.recipe
        if new is old:
            return
        valid = new.agrees_until(old)
        for samples in self._samples.values():
            samples[:] = [sample for sample in samples if sample.step < valid]
        self._recipe, self._shadow = new, None


def _next_mark(samples: list[Sample]) -> int:
    return samples[-1].step + max(1, samples[-1].step // 16) if samples else 0
