"""What n-step methods share (Sutton and Barto, chapter 7): the update of step τ waits for n more rewards."""

from typing import Annotated

import numpy as np
from pydantic import Field

from bellmaze.algorithms.core.agent import ONGOING, Agent
from bellmaze.algorithms.core.buffers import BRANCH, SHOWN_BRANCHES
from bellmaze.algorithms.core.learner import Learner
from bellmaze.algorithms.core.parameters import Knob
from bellmaze.jit import inline
from bellmaze.world.document import Count

Steps = Annotated[
    Count,
    Field(ge=1, le=1000),
    Knob("n", "steps", "How many real rewards come before the estimate.", (1, 32, 1), main=True),
]


@inline
def due_steps(agent: Agent, n: float, end: int) -> range:
    """The steps τ to update now: the one n steps back or, when the episode is over, all that still wait."""
    status = agent.status[0]
    first = status.tau
    stop = status.t - int(n) + 1 if end == ONGOING else status.t
    status.tau = max(first, stop)
    return range(first, stop)


@inline
def record_branch(agent: Agent, depth: int, rest: float, weight: float, G: float) -> None:
    """Keeps one level of a return that is not a plain sum of rewards, for the explanation.

    `depth` steps after τ, the return goes on as rest + weight × G, where G is the return from that step on.
    Call it before the `record_update` of τ.
    """
    status = agent.status[0]
    if status.n_updates < len(agent.branches) and 1 <= depth <= SHOWN_BRANCHES:
        branch = agent.branches[status.n_updates, depth - 1]
        branch.step = status.steps
        branch.rest = rest
        branch.weight = weight
        branch.G = G


class NStep(Learner):
    """A learner with a parameter `n` of the type `Steps`."""

    trajectory_length = 1024

    def most_updates(self) -> int:
        """More than n steps can be waiting just after n was lowered."""
        waiting = int(self.status["t"] - self.status["tau"])
        return max(int(self.setting.parameters.n), waiting + 1)

    def grow_buffers(self) -> None:
        super().grow_buffers()
        n_updates = len(self.state.updates)
        if len(self.state.branches) < n_updates:
            self.state = self.state._replace(branches=np.zeros((n_updates, SHOWN_BRANCHES), BRANCH))
