"""A run at one moment, as placeholders read it."""

import copy
from itertools import chain
from time import perf_counter
from typing import Self, TypeVar

import numpy as np

from bellmaze.algorithms.core.algorithm import Algorithm
from bellmaze.algorithms.core.learner import Learner
from bellmaze.algorithms.display import display_of
from bellmaze.algorithms.display.explanation import Explanation
from bellmaze.chains.markov import Chain, always
from bellmaze.errors import InputError
from bellmaze.fog.walk import Walk
from bellmaze.progress import report
from bellmaze.runs.evaluator import Evaluator
from bellmaze.runs.experiment import Experiment
from bellmaze.runs.monitor import Monitor
from bellmaze.runs.timeline import Timeline
from bellmaze.world.model import Floats, Model
from bellmaze.world.tables import read_policy, uniform

MAX_SECONDS = 20
BoardT = TypeVar("BoardT", bound=Algorithm)


class TimeBudget:
    """The time that one scene may take in all: its run, its reveal and its placeholders."""

    def __init__(self) -> None:
        self.spent = 0.0
        self.before = perf_counter()

    def charge(self) -> None:
        """Charges the time since the last call, but a second at most, so that compiling does not count."""
        report("Running the scene")
        now = perf_counter()
        self.spent = self.spent + min(now - self.before, 1)
        self.before = now
        if self.spent > MAX_SECONDS:
            raise InputError(
                f"this moment takes more than about {MAX_SECONDS} s to work out. Choose an earlier one"
            )


class Moment:
    def __init__(self, recipe: Experiment) -> None:
        self.budget = TimeBudget()
        self.timeline = Timeline(recipe)
        self.monitor = Monitor(self.timeline)
        self.view = recipe.view
        self.update = recipe.update
        self.index = min(self.view.board, len(self.timeline.boards) - 1)
        self.advance(recipe.step)

    def advance(self, steps: int = 0, rounds: int = 0) -> None:
        for _ in chain(self.timeline.advancing(steps), self.timeline.advancing(rounds=rounds)):
            self.budget.charge()

    def on_board(self, index: int) -> Self:
        if not 0 <= index < len(self.timeline.boards):
            raise InputError(f"the boards are numbered from 1 to {len(self.timeline.boards)}")
        other = copy.copy(self)
        other.index = index
        other.update = self.update if index == self.index else None
        return other

    @property
    def board(self) -> Algorithm:
        return self.timeline.boards[self.index]

    def board_as(self, kind: type[BoardT], otherwise: str) -> BoardT:
        if not isinstance(self.board, kind):
            raise InputError(f"{self.board.title} {otherwise}")
        return self.board

    @property
    def learner(self) -> Learner:
        return self.board_as(Learner, "plans with the model, so it has no episodes")  # type: ignore[type-abstract]

    @property
    def evaluator(self) -> Evaluator:
        return self.monitor.evaluator(self.index)

    @property
    def model(self) -> Model:
        return self.board.setting.model

    @property
    def shown_update(self) -> int:
        last = self.board.n_updates - 1
        return last if self.update is None else min(self.update, last)

    @property
    def explanation(self) -> Explanation:
        if not self.board.n_updates:
            raise InputError("the last step holds no update")
        return display_of(self.board).explain(self.shown_update)

    @property
    def policy(self) -> Floats:
        """[S, A] The policy on show: that of the Foundations page, the painted one, or the one followed."""
        view = self.view
        model = self.model
        chains = view.page == "chains"
        source = view.chains.policy if chains else view.source
        if source == "painted":
            policy = read_policy(model, {**view.painted, "*": "random"})
        elif source == "random":
            policy = uniform(model.allowed)
        elif source != "run":
            policy = self.evaluator.optimum.policy
        elif chains:
            policy = self.evaluator.chain_policy(self.board)
        else:
            policy = self.evaluator.behaviour_of(self.board)
        fixed = view.chains.action
        return always(model, fixed, policy) if chains and fixed in model.actions else policy

    @property
    def chain(self) -> Chain:
        return Chain(self.model, self.policy, self.view.chains.restart and self.view.chains.tab != "values")

    @property
    def origin(self) -> str | None:
        """The selected state, in which the Foundations page begins its paths and trees."""
        s = self.view.selected
        return self.model.name(s) if s is not None and s in np.flatnonzero(self.model.is_state) else None

    @property
    def walk(self) -> Walk:
        """The walk that the Fog page shows."""
        walk = Walk(self.timeline.stage.world, self.view.fog.seed)
        for action in self.view.fog.moves:
            if action not in walk.actions:
                break
            walk.step(action)
        return walk
