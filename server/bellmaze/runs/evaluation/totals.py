"""The total reward of an episode: its plain sum of rewards, which is what a learning curve shows."""

from dataclasses import replace

from bellmaze.exact import evaluate_model
from bellmaze.exact.reach import matrix
from bellmaze.exact.rules import SOLVING, Rules
from bellmaze.progress import report
from bellmaze.world.model import Floats, Model

# A step limit is followed step by step below these. A longer one is taken to cut no episode.
MAX_STEPS = 10_000
MAX_PRODUCTS = 200_000_000  # steps × outcomes


def expected_total_reward(model: Model, policy: Floats) -> float:
    """Of an episode from the start. Unlike a value, it stops at the world's step limit."""
    limit = model.dynamics.step_limit
    if limit >= MAX_STEPS or limit * len(model.dynamics.next) > MAX_PRODUCTS:
        undiscounted = replace(model, dynamics=model.dynamics._replace(gamma=1.0))
        return evaluate_model(undiscounted, policy).start_value
    chain = Rules.of(model).under(policy)
    onward = matrix(chain).T
    rewards = chain.rewards()[0][:, 0]
    chances = model.start
    total = 0.0
    for _ in range(limit):
        report(SOLVING)
        total += float(chances @ rewards)
        chances = onward @ chances  # type: ignore[assignment]
    return total
