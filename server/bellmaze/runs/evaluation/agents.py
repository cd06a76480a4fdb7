"""What each kind of method can act on, and so how its policy is evaluated.

| the method's table is by | the world | the agent acts on                                |
| ------------------------ | --------- | ------------------------------------------------ |
| state                    | is seen   | the state                                        |
| observation              | is foggy  | the observation                                  |
| history                  | any       | the observation and the steps that it remembers  |
| state                    | is foggy  | its belief, as QMDP does: the state is hidden    |
| belief                   | is foggy  | its belief, by its plan                          |
"""

import numpy as np

from bellmaze.algorithms.core.estimates import Estimates
from bellmaze.algorithms.core.greedy import greedy
from bellmaze.algorithms.core.memory import HistorySpace
from bellmaze.algorithms.core.planner import Planner
from bellmaze.algorithms.core.space import Space
from bellmaze.algorithms.hidden_state.point_based import PointBased
from bellmaze.algorithms.hidden_state.signals import signals_of, widest
from bellmaze.algorithms.hidden_state.vectors import ENDLESS
from bellmaze.runs.evaluation.beliefs import Plan, evaluate_beliefs
from bellmaze.runs.evaluation.chain import Exact
from bellmaze.runs.evaluation.histories import evaluate_histories, evaluate_observations
from bellmaze.runs.evaluation.results import Evaluation
from bellmaze.world.model import Floats, Model


def hides_state(model: Model) -> bool:
    """Whether any two states can be mistaken for each other."""
    return not model.sight.sensors.sees_state and widest(signals_of(model)) > 1


def likeliest_actions(policy: Floats) -> Floats:
    """The policy that takes only the likeliest actions of another. A greedy policy stays as it is."""
    return greedy(policy, policy > 0)


def evaluate_agent(space: Space, board: Estimates, *, likeliest: bool = False) -> Evaluation:
    """The board's policy, frozen. With `likeliest`, a stochastic one takes only its likeliest actions."""
    model = space.model
    policy = board.policy()
    if space.observations is not None:
        return _evaluate_by_agent_state(space, board, policy, likeliest=likeliest)
    if likeliest:
        policy = likeliest_actions(policy)
    if not hides_state(model):
        return Exact.of_policy(model, policy)
    if isinstance(board, PointBased):
        return Plan(board)
    if isinstance(board, Planner):
        return evaluate_beliefs(model, board.q(), board.accuracy)
    # A student's table comes by state even if it was written by observation.
    if (by_observation := _by_observation(model, policy)) is not None:
        return evaluate_observations(model, by_observation, is_greedy=False)
    q = board.q()
    return evaluate_beliefs(model, policy if q is None else q, accuracy=0)


def _evaluate_by_agent_state(
    space: Space, board: Estimates, policy: Floats, *, likeliest: bool
) -> Evaluation:
    table = policy
    is_greedy = np.allclose(policy, likeliest_actions(policy), rtol=1e-9, atol=0)
    if is_greedy and (q := board.q()) is not None:
        # An observation's best action may not be on offer in the true state. Then the next best is taken.
        table = np.where(policy > 0, 2 * ENDLESS, np.nan_to_num(q).clip(-ENDLESS, ENDLESS))
    is_greedy = is_greedy or likeliest
    if isinstance(space, HistorySpace):
        histories = space.owner.state.histories[: space.count]
        return evaluate_histories(space.model, histories, table[: space.count], is_greedy=is_greedy)
    return evaluate_observations(space.model, table, is_greedy=is_greedy)


def _by_observation(model: Model, policy: Floats) -> Floats | None:
    """The policy [S, A] with a row for each observation, if it is the same in all states that look alike."""
    seen = model.sight.typical[model.acting]
    table = np.zeros((len(model.sight.names), len(model.actions)))
    table[seen] = policy[model.acting]
    return table if np.array_equal(table[seen], policy[model.acting]) else None
