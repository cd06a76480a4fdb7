"""`solve` and `evaluate`, and the `Solution` that they give."""

from contextlib import AbstractContextManager
from typing import Any

import numpy as np

from bellmaze import memory
from bellmaze.errors import InputError, unknown
from bellmaze.exact.answer import Answer
from bellmaze.exact.bounded import solve_bounded, step_cost
from bellmaze.exact.notes import Note, find_notes
from bellmaze.exact.rules import SOLVING, Rules
from bellmaze.exact.undiscounted import evaluate_undiscounted, solve_undiscounted
from bellmaze.formats import load
from bellmaze.progress import report
from bellmaze.world.document import SUM_TOLERANCE
from bellmaze.world.drawing.sketch import Sketch
from bellmaze.world.lazy import lazy
from bellmaze.world.model import Floats, Model
from bellmaze.world.tables import PolicyTable, by_action, by_state, plain, read_policy, uniform
from bellmaze.world.tabulated import Tabulated
from bellmaze.world.world import World


class Solution(Tabulated):
    """Exact values: the optimal ones, or those of an evaluated policy."""

    world: World | None = None  # unknown where only a model was solved

    def __init__(self, model: Model, answer: Answer, evaluated: Floats | None = None) -> None:
        self.model = model
        self.values = answer.values  # [S] 0 in terminal states and in slots that are no state
        self.q = answer.q  # [S, A] 0 where an action is not allowed
        self.policy = answer.greedy  # [S, A] greedy for these values
        self._answer = answer
        self._evaluated = evaluated

    @property
    def start_value(self) -> float:
        """The expected value of the first state."""
        starts = self.model.dynamics.starts
        return self._answer.mean(starts, self.model.start[starts])

    @lazy
    def notes(self) -> list[Note]:
        followed = self.policy if self._evaluated is None else self._evaluated
        return find_notes(self.model, self._answer, followed, optimal=self._evaluated is None)

    def table(self, name: str) -> dict[str, Any]:
        """`values`, `q` or `policy` by name."""
        model = self.model
        if name == "values":
            return by_state(model.names, self.values, model.is_state)
        numbers, shown = (self.q, model.allowed) if name == "q" else (self.policy, self.policy > 0)
        return by_action(model.names, model.actions, numbers, shown)

    def to_dict(self) -> dict[str, Any]:
        names = self.model.names
        return {name: self.table(name) for name in ("values", "q", "policy")} | {
            "start_value": plain(np.array([self.start_value]))[0],
            "notes": [
                {"kind": note.kind, "text": note.text, "states": [names[s] for s in note.states.tolist()]}
                for note in self.notes
            ],
        }

    def _sketch(self) -> Sketch:
        tables = {"values": self.values, "q": self.q, "policy": self.policy}
        if self.world is None:
            return Sketch("Exact values", self.model, None, tables=tables)
        return Sketch(f"{self.world.name}: exact values", self.model, self.world.maze, tables=tables)

    def __repr__(self) -> str:
        kind = "optimal values" if self._evaluated is None else "a policy's values"
        return f"<Solution: {kind} of {self.model.is_state.sum():,} states, start {self.start_value:.6g}>"


def solve(world: object) -> Solution:
    """v*, q* and every best action, within 1e-6."""
    return evaluate(world, "optimal")


def evaluate(world: object, policy: str | PolicyTable = "random") -> Solution:
    """The values of a policy: `"random"`, `"optimal"` or `{state: {action: probability}}`."""
    world = load(world)
    model = world.model
    if not isinstance(policy, str):
        solution = evaluate_model(model, read_policy(model, policy))
    elif policy == "random":
        solution = evaluate_model(model, uniform(model.allowed))
    elif policy == "optimal":
        solution = solve_model(model)
    else:
        raise unknown("policy", policy, ["random", "optimal"])
    solution.world = world
    return solution


def room_to_solve(model: Model) -> AbstractContextManager[None]:
    """On a server, waits until there is memory for solving a linear system over the model's states."""
    return memory.working(3 * model.size + (1600 if model.gamma == 1 else 500) * model.n_slots)


def solve_model(model: Model) -> Solution:
    report(SOLVING)
    with room_to_solve(model):
        rules = Rules.of(model)
        bounded = _is_bounded(model, rules)
        return Solution(model, solve_bounded(rules, model.gamma) if bounded else solve_undiscounted(rules))


def evaluate_model(model: Model, policy: Floats) -> Solution:
    """`policy` is [S, A]. What it says of actions that are not allowed is passed over."""
    if np.shape(policy) != model.allowed.shape:
        raise InputError(f"policy: its shape should be {model.allowed.shape}, not {np.shape(policy)}")
    policy = np.where(model.allowed, policy, 0).astype(np.float64)
    total = policy.sum(axis=1)
    unsound = ~(np.abs(total - model.acting) <= SUM_TOLERANCE) | (policy < 0).any(axis=1)
    if unsound.any():
        state = model.name(int(unsound.argmax()))
        raise InputError(f"policy.{state}: the probabilities should be at least 0 and add up to 1")
    policy /= np.where(model.acting, total, 1)[:, None]
    with room_to_solve(model):
        rules = Rules.of(model)
        if _is_bounded(model, rules):
            return Solution(model, solve_bounded(rules, model.gamma, policy), policy)
        return Solution(model, evaluate_undiscounted(rules, policy), policy)


def _is_bounded(model: Model, rules: Rules) -> bool:
    return model.gamma < 1 or step_cost(rules) > 0
