"""`check`: a student's table, graded against the exact answer."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import Field

from bellmaze.errors import Document, InputError, unknown
from bellmaze.exact import Solution, evaluate_model
from bellmaze.homework.environment import world_of
from bellmaze.homework.marking import Estimate, evaluator_of, gaps
from bellmaze.homework.mistakes import TURNS, Mistake, other_answers, other_orders
from bellmaze.homework.numbering import Numbering, numberings, ordered_actions
from bellmaze.homework.tables import KINDS, Kind, readings
from bellmaze.notation import number
from bellmaze.runs.evaluator import Evaluator, reachable
from bellmaze.world.document import Numeric
from bellmaze.world.drawing.looks import reach
from bellmaze.world.model import Floats
from bellmaze.world.tables import plain_number, uniform
from bellmaze.world.world import World

LISTED = 5
MILLIONTH = 1e-6  # of a large value, which a table of float32 can still hold


class _Options(Document):
    tolerance: Annotated[float, Field(ge=0), Numeric] | None


class Fault(NamedTuple):
    state: str
    action: str | None
    error: float  # for a policy, the value that is lost
    text: str


@dataclass(frozen=True, repr=False)
class Report:
    """True if the table is right. It prints as a few lines for the student."""

    table: Kind
    states: int
    wrong: list[str]  # every such state, the worst first
    worst: list[Fault]
    tolerance: float
    relative: float  # the share of its exact value that a large entry may be off by instead
    optimal: bool | None  # whether acting on it from the start is as good as can be; None for an evaluation
    mistake: Mistake | None

    @property
    def passed(self) -> bool:
        return not self.wrong and not self.mistake

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        margin = number(self.tolerance) + (" or a millionth" if self.relative else "")
        test = "takes a best action" if self.table == "policy" else f"is within {margin}"
        name = {"values": "the value table", "q": "the Q table", "policy": "the policy"}[self.table]
        if self.passed:
            return f"Right: {name} {test} in all {self.states:,} states."
        right = self.states - len(self.wrong)
        lines = [f"Not yet: {name} {test} in {right:,} of {self.states:,} states."] if self.wrong else []
        lines += [f"  {fault.text}" for fault in self.worst]
        if self.mistake:
            lines.append(self.mistake.text if self.wrong else f"Not yet. {self.mistake.text}")
        elif self.optimal:
            lines.append("Acting on it from the start is optimal all the same.")
        return "\n".join(lines)

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {
            "passed": self.passed,
            "worst": [fault._asdict() | {"error": plain_number(fault.error)} for fault in self.worst],
            "mistake": self.mistake and self.mistake._asdict(),
            "text": repr(self),
        }


def check(
    world: object,
    *,
    values: object = None,
    q: object = None,
    policy: object = None,
    tolerance: float | None = None,
    gamma: float | None = None,
    actions: str | Sequence[str] | None = None,
    following: object = None,
) -> Report:
    """Grades one table. `world` is anything that `load` takes, such as the student's environment.

    `actions` is the order of the table's actions, where it is not the world's. With `following`, which is
    `"random"` or a policy, the table should hold that policy's values and not the optimal ones.
    """
    given = [pair for pair in zip(KINDS, (values, q, policy), strict=True) if pair[1] is not None]
    if len(given) != 1:
        raise InputError("give one table to check: values, q or policy")
    if policy is not None and following is not None:
        raise InputError("following: it goes with values or q. A policy is checked against the best actions")
    loaded, by_cell = world_of(world, gamma)
    known, order = numberings(loaded, loaded.model, by_cell=by_cell), ordered_actions(loaded.model, actions)
    evaluator = evaluator_of(loaded.model, read_following(following, loaded, known, order))
    grader = Grader(loaded, evaluator, given[0][0], _Options.read({"tolerance": tolerance}).tolerance)
    return grader.grade(given[0][1], known, order)


def read_following(policy: object, world: World, known: list[Numbering], order: list[str]) -> Floats | None:
    if policy is None:
        return None
    if isinstance(policy, str):
        if policy != "random":
            raise InputError(f"following: {unknown('policy', policy, ['random'])}")
        return uniform(world.model.allowed)
    chances = next(readings("policy", policy, world.model, known, order))
    if (silent := np.isnan(chances).any(axis=1)).any():
        state = world.model.name(int(silent.argmax()))
        raise InputError(f"following: it does not say what to do in {state!r}")
    return chances


class Grader:
    def __init__(
        self, world: World, evaluator: Evaluator, kind: Kind, tolerance: float | None = None
    ) -> None:
        self.world, self.evaluator, self.model, self.kind = world, evaluator, evaluator.model, kind
        scale = reach(evaluator.target.q if kind == "q" else evaluator.target.values)
        self.tolerance = min(0.01, scale / 100) if tolerance is None else tolerance
        self.relative = MILLIONTH if tolerance is None and scale * MILLIONTH > self.tolerance else 0.0

    def grade(self, table: object, known: list[Numbering], order: list[str]) -> Report:
        """Where several numberings suit the table, it gets the benefit of the doubt."""
        try:
            reading = min(readings(self.kind, table, self.model, known, order), key=self._count)
        except InputError:
            # A table of the wrong shape may be a right one with its rows and columns swapped.
            turned = next((pair for pair in self._turned(table, order) if not self._count(pair[1])), None)
            if turned is None:
                raise
            return self.report(turned[1], turned[0])
        if not self._count(reading):
            return self.report(reading, None)
        misread = chain(self._turned(table, order), self._reordered(table, known, order))
        mistake = next((mistake for mistake, other in misread if not self._count(other)), None)
        return self.report(reading, mistake or self.diagnose(reading))

    def diagnose(self, reading: Floats) -> Mistake | None:
        """The first mistake that explains all that is wrong."""
        wrong = self._errors(reading, self.evaluator.target) > 0
        if not wrong.any():
            return None
        if not wrong[reachable(self.model, self.model.allowed)].any():
            text = "Only states that cannot be reached from the start are off. A learner never sees those."
            return Mistake("unreachable", text)
        for mistake, answer in other_answers(self.world, self.kind, reading, self.evaluator.setting.policy):
            if not self._errors(reading, answer).any():
                return mistake
        return None

    def report(self, reading: Floats, mistake: Mistake | None) -> Report:
        model, errors = self.model, self._errors(reading, self.evaluator.target)
        wrong = np.argsort(-errors, kind="stable")[: np.count_nonzero(errors)].tolist()
        estimate = Estimate(model, {self.kind: reading})
        return Report(
            self.kind,
            int(model.acting.sum()),
            [model.name(s) for s in wrong],
            [self._fault(reading, s, float(errors[s])) for s in wrong[:LISTED]],
            self.tolerance,
            self.relative,
            None if self.evaluator.predicts else self.evaluator.is_optimal(estimate.board),
            mistake,
        )

    def _count(self, reading: Floats) -> int:
        return int(np.count_nonzero(self._errors(reading, self.evaluator.target)))

    def _errors(self, reading: Floats, exact: Solution) -> Floats:
        """[S] 0 where the table is right."""
        if self.kind == "values":
            return self._misses(reading, exact.values)
        if self.kind == "q":
            return np.asarray(self._misses(reading, exact.q).max(axis=1))
        astray = ~(reading == 0) & (exact.policy == 0) & self.model.allowed
        if astray.any() or np.isnan(reading).any() or exact.model.gamma < 1:
            loss = np.maximum(gaps(exact.q, exact.values[:, None]), np.finfo(float).tiny)
            return np.where(np.isnan(reading).any(axis=1), np.inf, np.where(astray, loss, 0).max(axis=1))
        # With no discount, best actions alone may still wait for ever.
        return self._misses(evaluate_model(exact.model, reading).values, exact.values)

    def _misses(self, numbers: Floats, exact: Floats) -> Floats:
        errors, sizes = gaps(numbers, exact), np.where(np.isfinite(exact), np.abs(exact), 0)
        return np.where(errors > np.maximum(self.tolerance, self.relative * sizes), errors, 0)

    def _fault(self, reading: Floats, s: int, error: float) -> Fault:
        exact, state, actions = self.evaluator.target, self.model.name(s), np.array(self.model.actions)
        if self.kind == "policy":
            best, astray = actions[exact.policy[s] > 0], actions[(reading[s] > 0) & (exact.policy[s] == 0)]
            if len(astray):
                text = f"it takes {' or '.join(astray)}, but the best is {' or '.join(best)}"
            else:
                text = "it has no action" if np.isnan(reading[s]).any() else "from here it may never arrive"
            return Fault(state, str(astray[0]) if len(astray) else None, error, f"{state}: {text}")
        action, yours, right = None, reading[s], exact.values[s]
        if self.kind == "q":
            a = self._misses(reading[s], exact.q[s]).argmax()
            action, yours, right = str(actions[a]), reading[s, a], exact.q[s, a]
        place = state if action is None else f"{state} {action}"
        found = "no number" if np.isnan(yours) else _digits(yours)
        return Fault(
            state, action, error, f"{place}: it has {found}, but the exact value is {_digits(right)}"
        )

    def _turned(self, table: object, order: list[str]) -> Iterator[tuple[Mistake, Floats]]:
        for turn, text in TURNS.items() if self.model.shape else ():
            with suppress(InputError):
                known = numberings(self.world, self.model, turn=turn)
                for reading in readings(self.kind, table, self.model, known, order):
                    yield Mistake(turn, text), reading

    def _reordered(
        self, table: object, known: list[Numbering], order: list[str]
    ) -> Iterator[tuple[Mistake, Floats]]:
        for mistake, other in other_orders(order) if self.kind != "values" else ():
            for reading in readings(self.kind, table, self.model, known, other):
                yield mistake, reading


def _digits(value: float) -> str:
    return f"{value + 0.0:.6g}".replace("-", "−").replace("inf", "∞")
