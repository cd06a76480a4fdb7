"""`freeze`: what a run's policy does once it stops learning and exploring."""

from bellmaze.errors import InputError
from bellmaze.runs.evaluation import Evaluation
from bellmaze.runs.run import Run


def freeze(run: Run, *, board: int = 0) -> Evaluation:
    """The evaluation behind `run.score()`, with its value by start and its chance of never ending."""
    if not isinstance(run, Run):
        raise InputError(f"expected a Run, not {run!r:.60}")
    algorithm = run.algorithm(board)
    return run.monitor.evaluator(board).evaluate(algorithm)
