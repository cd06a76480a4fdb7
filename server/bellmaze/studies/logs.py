"""Logs of a learner's episodes. Sums are taken in order, so the grouping of steps cannot matter."""

import numpy as np
from numpy.typing import NDArray

from bellmaze.algorithms.core.learner import Learner
from bellmaze.runs.driving import SHARED_LOG
from bellmaze.studies.plan import Plan
from bellmaze.world.model import Floats


def _since(learner: Learner, first: int) -> tuple[Floats, NDArray[np.int64]]:
    """The total rewards and lengths of the finished episodes from `first` on."""
    ring = learner.state.episode_log
    places = np.arange(first, learner.rounds) & (len(ring) - 1)
    return ring["total"][places], ring["length"][places]


class EpisodeLog:
    """Sums the measure over the episodes that end between each two points of a curve."""

    def __init__(self, learner: Learner, plan: Plan) -> None:
        self.learner = learner
        self.plan = plan
        self.sums = np.zeros(len(plan.x))
        self.counts = np.zeros(len(plan.x))
        self.episodes = 0  # read so far
        self.steps = 0  # likewise
        self.first_action = 0  # the first action of the episode under way
        if plan.action:
            learner.action_log = np.zeros(SHARED_LOG, np.int16)

    def read(self) -> None:
        """To be called at least every SHARED_LOG steps."""
        learner = self.learner
        plan = self.plan
        totals, lengths = _since(learner, self.episodes)
        # The step at which each of these episodes began, and the one under way.
        starts = np.append(0, lengths).cumsum()
        starts += learner.steps - learner.status["t"] - starts[-1]
        if plan.action:
            first_actions = np.where(
                starts < self.steps, self.first_action, learner.action_log[starts % SHARED_LOG]
            )
            self.first_action = first_actions[-1]
            named = np.array(learner.setting.model.actions) == plan.action
            figures = named[first_actions[:-1]].astype(np.float64)
        else:
            figures = totals if plan.measured == "return" else lengths.astype(np.float64)
        places = starts[1:] - 1 if plan.unit == "step" else np.arange(self.episodes, learner.rounds)
        points = places // plan.spacing
        np.add.at(self.sums, points, figures)
        np.add.at(self.counts, points, 1.0)
        self.episodes = learner.rounds
        self.steps = learner.steps

    def means(self) -> Floats:
        """A point at which no episode ended repeats the previous one, or is NaN if it has none."""
        means = self.sums / np.where(self.counts, self.counts, np.nan)
        return means[np.maximum.accumulate(np.where(self.counts, np.arange(len(means)), 0))]


class RewardLog:
    """The cumulative reward, including that of an episode which a change of layout interrupted."""

    def __init__(self, learner: Learner) -> None:
        self.learner = learner
        self.episodes = 0
        self.of_past_episodes = 0.0
        self.total = 0.0

    def read(self) -> None:
        totals, _ = _since(self.learner, self.episodes)
        self.episodes += len(totals)
        self.of_past_episodes = float(np.append(self.of_past_episodes, totals).cumsum()[-1])
        self.total = self.of_past_episodes + float(self.learner.status["total"])

    def layout_changed(self) -> None:
        """Keeps the reward of an episode that the change has interrupted."""
        if self.learner.status["t"] == 0:
            self.of_past_episodes = self.total
