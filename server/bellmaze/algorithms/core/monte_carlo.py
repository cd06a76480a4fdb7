"""What the Monte Carlo methods share: they learn when an episode is over, from its last step to its first."""

from typing import Annotated, Literal

from bellmaze.algorithms.core.learner import Learner
from bellmaze.algorithms.core.parameters import Knob

FIRST_VISIT, EVERY_VISIT = range(2)
Visit = Annotated[
    Literal["first", "every"],
    Knob("", "visits", "Learn from an episode's first visit only, or from every visit.", main=True),
]


class MonteCarlo(Learner):
    """A learner with the parameter `visit`."""

    whole_episodes = True
