"""One seed of one curve. It makes the same steps as a `Run`, but keeps no checkpoints."""

from collections.abc import Iterator
from time import perf_counter

import numpy as np

from bellmaze.algorithms.core.algorithm import NEVER
from bellmaze.algorithms.core.learner import Learner
from bellmaze.runs.driving import SHARED_LOG
from bellmaze.runs.evaluator import Evaluator
from bellmaze.runs.timeline import SLICE
from bellmaze.studies.logs import EpisodeLog, RewardLog
from bellmaze.studies.plan import Plan
from bellmaze.studies.statistics import SeedResult
from bellmaze.studies.variants import Variant
from bellmaze.world.model import Floats


class Trial:
    def __init__(self, plan: Plan, variant: Variant, seed: int) -> None:
        self.plan = plan
        self.variant = variant
        self.evaluator = variant.evaluator(0)
        self.board = variant.kind(self.evaluator.setting, seed)
        self.board.count_memory()
        self.curve: Floats = np.full(len(plan.x), np.nan)
        self.margin: float | None = None  # the widest of the values that were sampled
        self.log: EpisodeLog | RewardLog | None = None
        self._changes = [NEVER]  # the steps at which the layout changes, latest first. Planners have none
        if isinstance(self.board, Learner):
            self._changes += sorted(plan.world.change_steps[1:], reverse=True)
            if plan.measure.source == "episodes":
                self.log = EpisodeLog(self.board, plan)
            elif plan.measured == "reward":
                self.log = RewardLog(self.board)

    @property
    def position(self) -> int:
        return self.board.steps if self.plan.unit == "step" else self.board.rounds

    def result(self) -> SeedResult:
        board = self.board
        return SeedResult(
            curve=None if board.finished == "diverged" else self.curve,
            cuts=int(board.status["truncations"]) if isinstance(board, Learner) else 0,
            margin=self.margin,
        )

    def running(self) -> Iterator[None]:
        """Fills in `curve`, yielding every few milliseconds. A converged run keeps its last reading."""
        if isinstance(self.log, EpisodeLog):
            yield from self._advancing(self.plan.length)
            self.curve = self.log.means()
            return
        for index, mark in enumerate(self.plan.x.tolist()):
            yield from self._advancing(mark)
            if self.board.finished == "diverged":
                return
            self.curve[index:] = self._measure()
            if self.board.finished:
                return

    def _advancing(self, mark: int) -> Iterator[None]:
        board = self.board
        variant = self.variant
        stop, rounds = (mark, NEVER) if self.plan.unit == "step" else (NEVER, mark)
        while self.position < mark and not board.finished:
            step = board.steps
            stride = variant.stride
            began = perf_counter()
            made = board.advance(min(stride, stop - step, self._changes[-1] - step), rounds)
            if perf_counter() > began + 4 * SLICE:
                variant.stride = max(1, made // 2)
            elif made == stride:
                variant.stride = min(2 * stride, SHARED_LOG)
            if self.log:
                self.log.read()
            if step + made == self._changes[-1]:
                self.evaluator = variant.evaluator(self.plan.world.layout_at(self._changes.pop()))
                board.adapt(self.evaluator.setting)
                board.count_memory()
                if isinstance(self.log, RewardLog):
                    self.log.layout_changed()
            yield

    def _measure(self) -> float:
        board = self.board
        if isinstance(self.log, RewardLog):
            return self.log.total
        if self.plan.measured == "episodes":
            return board.rounds
        if self.evaluator.setting is not board.setting:  # an agent with memory has a setting of its own
            self.evaluator = Evaluator(board.setting, board.predicts)
        if self.plan.measured == "error":
            return self.evaluator.rms_error(board)
        if self.plan.measured == "optimal":
            return self.evaluator.is_optimal(board)
        evaluation = self.evaluator.evaluate(board)
        if evaluation.sampling:
            self.margin = max(evaluation.sampling.margin, self.margin or 0)
        return evaluation.start_value
