"""`Monitor`: evaluates a timeline's boards as they run, to draw their curves and to decide when to stop."""

from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from bellmaze.algorithms.core.algorithm import NEVER
from bellmaze.errors import Document, InputError
from bellmaze.runs.evaluation import Sampling
from bellmaze.runs.evaluator import Evaluator
from bellmaze.runs.timeline import Timeline, Work
from bellmaze.world.document import Count, Numeric


class Until(Document):
    """When to stop: at the first of these that is given and met. Counts are from where the run stands."""

    steps: Count | None = None
    rounds: Count | None = None  # episodes or sweeps
    board: Count | None = None  # wait only for this one to make those rounds, or to converge
    optimal: bool = False
    error: Annotated[float, Field(gt=0), Numeric] | None = None


class Reading(NamedTuple):
    """One board's error or value."""

    figure: float
    sampling: Sampling | None = None  # None if the figure is exact


class Point(NamedTuple):
    step: int
    readings: list[Reading]  # one for each board


Measure = Literal["error", "value"]


class Monitor:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self._evaluators: dict[int, Evaluator] = {}
        self._recipe = timeline.recipe
        self._points: dict[Measure, list[Point]] = {"error": [], "value": []}
        self._shadow: Monitor | None = None

    def evaluator(self, index: int) -> Evaluator:
        board = self.timeline.boards[index]
        known = self._evaluators.get(index)
        if known is None or known.setting is not board.setting or known.predicts != board.predicts:
            self._evaluators[index] = Evaluator(board.setting, board.predicts)
        return self._evaluators[index]

    def prepare(self, until: Until) -> None:
        """Solves what `running` will need. Cancelling this leaves the run as it was."""
        if until.optimal or until.error is not None:
            for index in range(len(self.timeline.boards)):
                _ = self.evaluator(index).target

    def running(self, until: Until, board: int = 0) -> Work:
        """Advances until every board meets `until`, which is checked after each 1% more steps.

        The episodes or sweeps that count are those of `board`, unless `until` names another.
        """
        timeline = self.timeline
        steps = NEVER if until.steps is None else until.steps
        if until.board is not None:
            if until.board >= len(timeline.boards):
                raise InputError(f"board: there are only {len(timeline.boards)}")
            if timeline.boards[until.board].finished:
                return
            board = until.board
            until = until.model_copy(update={"rounds": NEVER}) if until.rounds is None else until
        if not until.optimal and until.error is None:
            yield from timeline.advancing(steps, until.rounds, board)
            return
        if until.optimal and all(each.predicts for each in timeline.boards):
            raise InputError(
                "prediction follows a fixed policy and seeks no optimal one. Stop at an error level"
            )
        pacer = timeline.pacer(board)
        stop = timeline.step + steps
        goal = NEVER if until.rounds is None else pacer.rounds + until.rounds
        while timeline.step < stop and pacer.rounds < goal and not timeline.finished and not self.met(until):
            stride = max(1, timeline.step // 100, pacer.setting.space.size // 10)
            rounds = None if until.rounds is None else goal - pacer.rounds
            yield from timeline.advancing(min(stride, stop - timeline.step), rounds, board)

    def met(self, until: Until) -> bool:
        boards = enumerate(self.timeline.boards)
        if until.optimal and all(each.predicts or self.evaluator(i).is_optimal(each) for i, each in boards):
            return True
        return until.error is not None and all(error <= until.error for error, _ in self.measure("error"))

    def measure(self, what: Measure) -> list[Reading]:
        return [self._reading(what, index) for index in range(len(self.timeline.boards))]

    def samples(self, what: Measure) -> list[Point]:
        """The points of a curve that `sampling` has found so far, up to the present step."""
        self._follow_edits()
        return [point for point in self._points[what] if point.step <= self.timeline.step]

    def lacks_samples(self, what: Measure) -> bool:
        self._follow_edits()
        return _next_step(self._points[what]) <= self.timeline.step

    def sampling(self, what: Measure) -> Work:
        """Revisits the past at steps some 6% apart, so a chart is whole however fast the run went by."""
        while self.lacks_samples(what):
            points = self._points[what]
            step = _next_step(points)
            self._shadow = self._shadow or Monitor(self.timeline.shadow())
            yield from self._shadow.timeline.seeking(step)
            points.append(Point(step, self._shadow.measure(what)))
            yield

    def _reading(self, what: Measure, index: int) -> Reading:
        board = self.timeline.boards[index]
        if what == "error":
            return Reading(self.evaluator(index).rms_error(board))
        evaluation = self.evaluator(index).evaluate(board)
        return Reading(evaluation.start_value, evaluation.sampling)

    def _follow_edits(self) -> None:
        """Drops the points that an edit has made untrue."""
        recipe = self.timeline.recipe
        if recipe is self._recipe:
            return
        valid = recipe.agrees_until(self._recipe)
        for points in self._points.values():
            points[:] = [point for point in points if point.step < valid]
        self._recipe = recipe
        self._shadow = None


def _next_step(points: list[Point]) -> int:
    return points[-1].step + max(1, points[-1].step // 16) if points else 0
