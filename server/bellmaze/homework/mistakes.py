"""Common mistakes, each as the table that a student who makes it would get."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

import numpy as np

from bellmaze.algorithms.core.greedy import best_of
from bellmaze.exact import Solution, action_values, evaluate_model, solve_model
from bellmaze.formats.environment import MOVE_ORDERS
from bellmaze.homework.numbering import Orientation
from bellmaze.homework.tables import Kind
from bellmaze.world.document import Maze
from bellmaze.world.model import Floats, Model
from bellmaze.world.tables import uniform
from bellmaze.world.world import World

USUAL_GAMMAS = (0.9, 0.99, 0.95, 1.0, 0.8, 0.5)
WRONG_ORIENTATIONS: dict[Orientation, str] = {
    "swapped": "Rows and columns are swapped. A cell is (row, column), and states are numbered along rows.",
    "upside-down": "The table is upside down. Row 0 is at the top.",
}


class Mistake(NamedTuple):
    kind: str
    text: str


def other_orders(actions: Sequence[str]) -> Iterator[tuple[Mistake, list[str]]]:
    """The other orders that a table's actions may have, Gymnasium's first."""
    orders = {name: order for name, order in MOVE_ORDERS.items() if sorted(order) == sorted(actions)}
    if len(actions) <= 4:
        orders |= {",".join(order): list(order) for order in permutations(actions)}
    for name, order in orders.items():
        text = (
            f"The table fits if its actions are {', '.join(order)}, but here they are {', '.join(actions)}. "
            f'If that is the order of your environment, say so: actions="{name}", or --actions {name}.'
        )
        yield Mistake("action-order", text), order


def other_answers(
    world: World, kind: Kind, table: Floats, following: Floats | None
) -> Iterator[tuple[Mistake, Solution]]:
    """The exact answer that each common mistake would give."""
    model = world.model
    gamma = world.model.gamma
    dynamics = model.dynamics

    def answer(other: Model = model, **changes: object) -> Solution:
        other = replace(other, dynamics=other.dynamics._replace(**changes))  # type: ignore[arg-type]
        return solve_model(other) if following is None else evaluate_model(other, following)

    terminates = ~model.acting[dynamics.next]
    if dynamics.reward[terminates].any():
        text = "The reward is paid twice at the goal: on entering, and as its value, which should be 0."
        for times in dict.fromkeys((1 + gamma, 2)):
            yield Mistake("goal-twice", text), answer(reward=dynamics.reward * np.where(terminates, times, 1))
        if gamma < 1:
            text = "The goal goes on paying for ever. It pays once, on entering, and its own value is 0."
            yield (
                Mistake("goal-twice", text),
                answer(reward=dynamics.reward / np.where(terminates, 1 - gamma, 1)),
            )
    if isinstance(world.document, Maze) and world.document.slip:
        text = f"The table fits a world without slip, but moves slip with chance {world.document.slip:.3g}."
        yield Mistake("no-slip", text), answer(world.replace(slip=0).model)
    for other in USUAL_GAMMAS if kind == "policy" else _likely_gammas(model, kind, table, following):
        if other != gamma:
            text = f"The table fits γ = {other:g}, but this world has γ = {gamma:g}."
            yield Mistake("gamma", text), answer(gamma=other)
    if kind == "policy":
        return
    text = "The reward is discounted along with the next value. It should be r + γ v(s′), not γ (r + v(s′))."
    yield Mistake("discounted-reward", text), answer(reward=gamma * dynamics.reward)
    if following is None:
        text = (
            "These are the values of acting at random: a mean over actions where the max belongs. "
            'If you meant to evaluate that policy, say so: following="random", or --following random.'
        )
        yield Mistake("random-policy", text), evaluate_model(model, uniform(model.allowed))
    else:
        text = "These are the optimal values: a max over actions where the policy's mean belongs."
        yield Mistake("optimal-policy", text), solve_model(model)


def _likely_gammas(model: Model, kind: Kind, table: Floats, following: Floats | None) -> list[float]:
    """The discount that minimises the table's Bellman residual, rounded to 2, 3 and 4 decimals."""
    from scipy.optimize import minimize_scalar  # slow to import, and a server need not wait for it

    if not np.isfinite(table).all():
        return list(USUAL_GAMMAS)

    def state_values(q: Floats) -> Floats:
        return best_of(q, model.allowed) if following is None else (following * q).sum(axis=1)

    values = state_values(table) if kind == "q" else table
    reward = action_values(model, np.zeros_like(values))
    expected_next = (
        action_values(replace(model, dynamics=model.dynamics._replace(gamma=1.0)), values) - reward
    )
    backup: Callable[[Floats], Floats] = np.asarray if kind == "q" else state_values

    def residual(gamma: float) -> float:
        return float(np.abs(backup(reward + gamma * expected_next) - table).sum())

    rough = min(np.linspace(0, 1, 21), key=residual)
    bounds = max(0, rough - 0.05), min(1, rough + 0.05)
    best = float(minimize_scalar(residual, bounds=bounds, options={"xatol": 1e-7}).x)
    return list(dict.fromkeys(round(best, digits) for digits in (2, 3, 4)))
