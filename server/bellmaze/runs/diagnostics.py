"""What a student should know about where a run stands."""

import numpy as np

from bellmaze.algorithms.core.algorithm import Algorithm
from bellmaze.algorithms.core.learner import Learner
from bellmaze.algorithms.core.planner import Planner
from bellmaze.algorithms.display import display_of
from bellmaze.algorithms.hidden_state.point_based import PointBased
from bellmaze.exact import Note
from bellmaze.notation import factor, number
from bellmaze.runs.evaluator import Evaluator


def diagnose(board: Algorithm, evaluator: Evaluator) -> list[Note]:
    if board.finished == "diverged":
        text = f"The estimates grew without bound, so the run has stopped. {display_of(board).why_diverged()}"
        return [Note("diverged", text, np.zeros(0, np.int32))]
    return _diagnose_planner(board, evaluator) if isinstance(board, Planner) and not _in_fog(board) else []


def _in_fog(board: Algorithm) -> bool:
    return (
        board.in_fog
        if isinstance(board, PointBased)
        else board.unit == "episode" and not board.setting.model.sight.sensors.sees_state
    )


def _diagnose_planner(planner: Planner, evaluator: Evaluator) -> list[Note]:
    exact = evaluator.target.values
    model = evaluator.model
    if not planner.finished:
        if planner.rounds < 100 or np.isfinite(exact).all():
            return []
        text = (
            "Some values are unbounded, so these sweeps will never settle. The finite ones are not affected."
        )
        return [Note("endless", text, np.flatnonzero(~np.isfinite(exact)).astype(np.int32))]
    gaps = np.nan_to_num(np.abs(evaluator.errors(planner)))
    off = gaps > 0.01 * np.maximum(np.abs(np.nan_to_num(exact)), 0.01)
    if not off.any():
        return []
    s = int(np.where(off, gaps, 0).argmax())
    if model.gamma == 1 and planner.status["last_change"] < 1e-5:
        why = "With γ = 1 and a loop that costs nothing, the Bellman equation has many solutions."
    else:
        why = "The values were still creeping when the threshold θ stopped them. Lower it."
    found = number(planner.values()[s])
    right = number(exact[s])
    text = f"The sweeps settled on {found} in {model.name(s)}, where the exact value is {right}."
    return [Note("gap", f"{text} {why}", np.flatnonzero(off).astype(np.int32))]


def error_caption(board: Algorithm) -> str:
    """What the board's error is measured against, and why it may stay above 0."""
    if board.predicts:
        return "Measured against the exact values of the policy that it predicts."
    return (
        f"Measured against the optimal {'q*' if board.learns_q else 'v*'}. {why_not_optimal(board)}".strip()
    )


def why_not_optimal(board: Algorithm) -> str:
    """Why the board may never come to the optimum, if there is such a reason."""
    if _in_fog(board):
        return "The optimum is that of an agent that sees its state, so in fog it may be out of reach."
    if not isinstance(board, Learner) or board.predicts or board.off_policy or board.epsilon == 0:
        return ""
    cause = "softmax exploration" if board.epsilon is None else f"ε = {factor(board.epsilon)}"
    return f"{board.title} values its own exploring policy, so {cause} keeps it away from the optimum."
