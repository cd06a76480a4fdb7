"""What the Monte Carlo methods share: they learn when an episode is over, from its last step to its first."""

from typing import Annotated, Literal

import numpy as np

from bellmaze.algorithms.core.learner import Learner
from bellmaze.algorithms.core.parameters import Knob
from bellmaze.algorithms.display.explanation import Explanation
from bellmaze.algorithms.display.one_step import explain_waiting
from bellmaze.algorithms.display.returns import explain_return
from bellmaze.world.model import Flags

FIRST, EVERY = range(2)
Visit = Annotated[
    Literal["first", "every"],
    Knob("", "visits", "Learn from an episode's first visit only, or from every visit.", main=True),
]


class MonteCarlo(Learner):
    whole_episodes = True

    def counted(self) -> Flags | None:
        if self.last_setting.parameters.visit == "every":
            return None
        steps = self.episode()[1]
        entries = steps["s"] * len(self.last_setting.space.actions) + steps["a"] * self.learns_q
        t, first = np.arange(len(steps)), np.full(entries.max(initial=0) + 1, len(steps))
        np.minimum.at(first, entries, t)
        return np.asarray(first[entries] == t)

    def explain(self, update: int) -> Explanation:
        explanation = explain_return(self, update, "mean" if self.learns_q else "")
        explanation.heading = f"Back at t = {self.state.updates[update]['t']:,}"
        return explanation

    def explain_idle(self) -> Explanation:
        return explain_waiting(self, "nothing is learned until the episode is over and its returns are known")
