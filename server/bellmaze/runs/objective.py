"""J(θ), the objective that a policy-gradient method climbs."""

from bellmaze.algorithms.approximation.pictures import is_small
from bellmaze.algorithms.core.algorithm import Algorithm
from bellmaze.algorithms.display.exhibits import Exhibit, Facts
from bellmaze.algorithms.policy_gradient.learner import PolicyGradient
from bellmaze.algorithms.policy_gradient.objective import average_reward, is_continuing
from bellmaze.notation import number
from bellmaze.runs.evaluator import Evaluator


def with_objective(exhibits: list[Exhibit], board: Algorithm, evaluator: Evaluator) -> list[Exhibit]:
    """A board's exhibits, with J(θ) in second place if it learns by policy gradient."""
    if not (isinstance(board, PolicyGradient) and is_small(board.space)):
        return exhibits
    model = evaluator.model
    if is_continuing(model) and board.space.observations is None:
        caption = "The reward for each step, Σ d(s) Σ π R, with the stationary d."
        J = number(average_reward(model, board.policy()))
        best = average_reward(model, evaluator.optimum.policy)
    else:
        caption = "The value of the start under the policy."
        J = evaluator.evaluate(board).text
        best = evaluator.optimum.start_value
    label = "Under the optimal policy" if model.sight.sensors.sees_state else "At best, without the fog"
    objective = Facts(title="The objective", caption=caption, facts=[("J(θ)", J), (label, number(best))])
    return [exhibits[0], objective, *exhibits[1:]]
