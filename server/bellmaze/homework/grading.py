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
from bellmaze.homework.mistakes import WRONG_ORIENTATIONS, Mistake, other_answers, other_orders
from bellmaze.homework.numbering import Numbering, numberings, ordered_actions
from bellmaze.homework.tables import KINDS, Kind, readings
from bellmaze.notation import number
from bellmaze.runs.evaluator import Evaluator, reachable_under
from bellmaze.world.document import Numeric
from bellmaze.world.drawing.looks import reach
from bellmaze.world.model import Floats
from bellmaze.world.tables import plain_number, uniform
from bellmaze.world.world import World

MAX_LISTED = 5
MILLIONTH = 1e-6  # the relative error allowed in a large value, so that a float32 table passes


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
            acting = "Taking its likeliest actions" if self.table == "policy" else "Acting on it"
            lines.append(f"{acting} from the start is optimal all the same.")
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
    known = numberings(loaded, loaded.model, by_cell=by_cell)
    order = ordered_actions(loaded.model, actions)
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
        self.world = world
        self.evaluator = evaluator
        self.model = evaluator.model
        self.kind = kind
        scale = reach(evaluator.target.q if kind == "q" else evaluator.target.values)
        self.tolerance = min(0.01, scale / 100) if tolerance is None else tolerance
        self.relative = MILLIONTH if tolerance is None and scale * MILLIONTH > self.tolerance else 0.0

    def grade(self, table: object, known: list[Numbering], order: list[str]) -> Report:
        """If several numberings suit the table, the one with the fewest wrong states is graded."""
        try:
            reading = min(readings(self.kind, table, self.model, known, order), key=self._count_wrong)
        except InputError:
            # A table of the wrong shape may be a right one with its rows and columns swapped.
            reoriented = next(
                (pair for pair in self._reoriented(table, order) if not self._count_wrong(pair[1])), None
            )
            if reoriented is None:
                raise
            return self.report(reoriented[1], reoriented[0])
        if not self._count_wrong(reading):
            return self.report(reading, None)
        misread = chain(self._reoriented(table, order), self._reordered(table, known, order))
        mistake = next((mistake for mistake, other in misread if not self._count_wrong(other)), None)
        return self.report(reading, mistake or self.diagnose(reading))

    def diagnose(self, reading: Floats) -> Mistake | None:
        """The first mistake that explains all that is wrong."""
        wrong = self._errors(reading, self.evaluator.target) > 0
        if not wrong.any():
            return None
        if not wrong[reachable_under(self.model, uniform(self.model.allowed))].any():
            text = "Only states that cannot be reached from the start are off. A learner never sees those."
            return Mistake("unreachable", text)
        for mistake, answer in other_answers(self.world, self.kind, reading, self.evaluator.setting.policy):
            if not self._errors(reading, answer).any():
                return mistake
        return None

    def report(self, reading: Floats, mistake: Mistake | None) -> Report:
        model = self.model
        errors = self._errors(reading, self.evaluator.target)
        wrong = np.argsort(-errors, kind="stable")[: np.count_nonzero(errors)].tolist()
        estimate = Estimate(model, {self.kind: reading})
        return Report(
            self.kind,
            int(model.acting.sum()),
            [model.name(s) for s in wrong],
            [self._fault(reading, s, float(errors[s])) for s in wrong[:MAX_LISTED]],
            self.tolerance,
            self.relative,
            None if self.evaluator.predicts else self.evaluator.is_optimal(estimate),
            mistake,
        )

    def _count_wrong(self, reading: Floats) -> int:
        return int(np.count_nonzero(self._errors(reading, self.evaluator.target)))

    def _errors(self, reading: Floats, exact: Solution) -> Floats:
        """[S] The error in each state, or 0 where the table is right."""
        if self.kind == "values":
            return self._beyond_tolerance(reading, exact.values)
        if self.kind == "q":
            return np.asarray(self._beyond_tolerance(reading, exact.q).max(axis=1))
        suboptimal = ~(reading == 0) & (exact.policy == 0) & self.model.allowed
        if suboptimal.any() or np.isnan(reading).any() or exact.model.gamma < 1:
            loss = np.maximum(gaps(exact.q, exact.values[:, None]), np.finfo(float).tiny)
            return np.where(np.isnan(reading).any(axis=1), np.inf, np.where(suboptimal, loss, 0).max(axis=1))
        # With γ = 1, a policy of best actions may still never reach the end, so evaluate it.
        return self._beyond_tolerance(evaluate_model(exact.model, reading).values, exact.values)

    def _beyond_tolerance(self, numbers: Floats, exact: Floats) -> Floats:
        errors = gaps(numbers, exact)
        sizes = np.where(np.isfinite(exact), np.abs(exact), 0)
        return np.where(errors > np.maximum(self.tolerance, self.relative * sizes), errors, 0)

    def _fault(self, reading: Floats, s: int, error: float) -> Fault:
        exact = self.evaluator.target
        state = self.model.name(s)
        actions = np.array(self.model.actions)
        if self.kind == "policy":
            best = actions[exact.policy[s] > 0]
            suboptimal = actions[(reading[s] > 0) & (exact.policy[s] == 0)]
            if len(suboptimal):
                text = f"it takes {' or '.join(suboptimal)}, but the best is {' or '.join(best)}"
            else:
                text = "it has no action" if np.isnan(reading[s]).any() else "from here it may never arrive"
            return Fault(state, str(suboptimal[0]) if len(suboptimal) else None, error, f"{state}: {text}")
        action = None
        yours = reading[s]
        right = exact.values[s]
        if self.kind == "q":
            a = self._beyond_tolerance(reading[s], exact.q[s]).argmax()
            action = str(actions[a])
            yours = reading[s, a]
            right = exact.q[s, a]
        place = state if action is None else f"{state} {action}"
        found = "no number" if np.isnan(yours) else _digits(yours)
        return Fault(
            state, action, error, f"{place}: it has {found}, but the exact value is {_digits(right)}"
        )

    def _reoriented(self, table: object, order: list[str]) -> Iterator[tuple[Mistake, Floats]]:
        for orientation, text in WRONG_ORIENTATIONS.items() if self.model.shape else ():
            with suppress(InputError):
                known = numberings(self.world, self.model, orientation=orientation)
                for reading in readings(self.kind, table, self.model, known, order):
                    yield Mistake(orientation, text), reading

    def _reordered(
        self, table: object, known: list[Numbering], order: list[str]
    ) -> Iterator[tuple[Mistake, Floats]]:
        for mistake, other in other_orders(order) if self.kind != "values" else ():
            for reading in readings(self.kind, table, self.model, known, other):
                yield mistake, reading


def _digits(value: float) -> str:
    return f"{value + 0.0:.6g}".replace("-", "−").replace("inf", "∞")
