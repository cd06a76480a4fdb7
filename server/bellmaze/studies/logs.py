"""What is kept of a learner's episodes. Sums are taken in order, so no result depends on the slices."""

import numpy as np
from numpy.typing import NDArray

from bellmaze.algorithms.core.learner import Learner
from bellmaze.runs.driving import SHARED_LOG
from bellmaze.studies.plan import Plan
from bellmaze.world.model import Floats


def _since(learner: Learner, first: int) -> tuple[Floats, NDArray[np.int64]]:
    """The returns and lengths of the finished episodes from `first` on."""
    ring = learner.state.episode_log
    places = np.arange(first, learner.rounds) & (len(ring) - 1)
    return ring["total"][places], ring["length"][places]


class EpisodeLog:
    """Sums the measure over the episodes that end between each two points of a curve."""

    def __init__(self, learner: Learner, plan: Plan) -> None:
        self.learner, self.plan = learner, plan
        self.sums, self.counts = np.zeros(len(plan.x)), np.zeros(len(plan.x))
        self.episodes = self.steps = 0  # read so far
        self.opening = 0  # the first action of the episode under way
        if plan.action:
            learner.action_log = np.zeros(SHARED_LOG, np.int16)

    def read(self) -> None:
        """To be called at least every SHARED_LOG steps."""
        learner, plan = self.learner, self.plan
        returns, lengths = _since(learner, self.episodes)
        # The step at which each of these episodes began, and the one under way.
        starts = np.append(0, lengths).cumsum()
        starts += learner.steps - learner.status["t"] - starts[-1]
        if plan.action:
            openings = np.where(starts < self.steps, self.opening, learner.action_log[starts % SHARED_LOG])
            self.opening = openings[-1]
            named = np.array(learner.setting.model.actions) == plan.action
            figures = named[openings[:-1]].astype(np.float64)
        else:
            figures = returns if plan.measured == "return" else lengths.astype(np.float64)
        places = starts[1:] - 1 if plan.unit == "step" else np.arange(self.episodes, learner.rounds)
        points = places // plan.spacing
        np.add.at(self.sums, points, figures)
        np.add.at(self.counts, points, 1.0)
        self.episodes, self.steps = learner.rounds, learner.steps

    def means(self) -> Floats:
        """Where no episode ended, the point before stands in. Until the first has ended, there is NaN."""
        means = self.sums / np.where(self.counts, self.counts, np.nan)
        return means[np.maximum.accumulate(np.where(self.counts, np.arange(len(means)), 0))]


class RewardLog:
    """All reward so far, also that of an episode which a change of layout broke off."""

    def __init__(self, learner: Learner) -> None:
        self.learner = learner
        self.episodes = 0
        self.banked = self.total = 0.0

    def read(self) -> None:
        returns, _ = _since(self.learner, self.episodes)
        self.episodes += len(returns)
        self.banked = float(np.append(self.banked, returns).cumsum()[-1])
        self.total = self.banked + float(self.learner.status["total"])

    def mend(self) -> None:
        """To be called after a change of layout."""
        if self.learner.status["t"] == 0:
            self.banked = self.total
