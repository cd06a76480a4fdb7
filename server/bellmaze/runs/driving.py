"""Learners that take given actions: the user's moves, or those of the first board.

A learner writes each action that it takes into its `action_log`, a ring indexed by step. While it is
`following`, it first looks there, and takes the action that it finds if that is legal.
"""

import numpy as np

from bellmaze.algorithms.core.algorithm import Algorithm
from bellmaze.algorithms.core.learner import Learner
from bellmaze.errors import InputError

# The lengths of action logs, which must be powers of 2. They bound the steps that are made in one go.
OWN_LOG = 2**10
SHARED_LOG = 2**16


def legal_actions(learner: Learner) -> list[str]:
    model = learner.setting.model
    allowed = model.allowed[learner.status["true_state"]]
    return [model.actions[a] for a in np.flatnonzero(allowed)]


def give_own_logs(learners: list[Learner]) -> None:
    for learner in learners:
        learner.action_log = np.zeros(OWN_LOG, np.int16)


def share_one_log(boards: list[Algorithm]) -> None:
    """Lets the other boards learn from the episodes of the first."""
    leader = boards[0]
    action_log = np.zeros(SHARED_LOG, np.int16)
    for board in boards:
        if not isinstance(leader, Learner) or not isinstance(board, Learner):
            raise InputError(f"same_episodes: {board.title} plans with the model, so it has no episodes")
        if board is not leader and not board.can_follow(leader):
            raise InputError(
                f"same_episodes: {board.title} cannot learn from the episodes of {leader.title}. "
                "Only off-policy methods can, and methods that predict the same policy"
            )
        board.action_log = action_log


def give_actions(learners: list[Learner], actions: list[int], same_episodes: bool) -> None:
    """Sets the actions of the next steps. If there are none, a learner chooses or follows the first board."""
    for index, learner in enumerate(learners):
        learner.following = bool(actions) or (same_episodes and index > 0)
        if actions:
            learner.action_log.put(
                learner.steps % len(learner.action_log) + np.arange(len(actions)), actions, "wrap"
            )
