"""What every algorithm offers to runs, the page and the command line."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bellmaze.algorithms.core.parameters import Parameters, Record
from bellmaze.algorithms.core.rng import natural
from bellmaze.algorithms.core.space import Space, carry
from bellmaze.algorithms.display.exhibits import Exhibit, Focus
from bellmaze.algorithms.display.explanation import Explanation
from bellmaze.jit import inline, kernel
from bellmaze.world.model import Flags, Floats, Ints, Model
from bellmaze.world.tables import by_action, by_state

NEVER = 2**62
ROUNDING = 1e-12


class Setting(NamedTuple):
    """All that a kernel reads and never writes."""

    model: Model
    space: Space
    parameters: Any  # the algorithm's own `Parameters`
    packed: Record
    policy: Floats | None  # [S, A] what a `policy` parameter stands for


class Layer(NamedTuple):
    """A heat map that the board can show in place of the values."""

    title: str
    help: str
    signed: bool
    compute: Callable[[], NDArray[Any]]  # by agent state; NaN where there is nothing to show


class Algorithm(ABC):
    """One algorithm at work in one world.

    All that changes lives in the arrays of `state` and `tables`, random generators included. So a copy of
    them is a checkpoint, and how the steps are grouped cannot change a result.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]  # one sentence for a student
    tag: ClassVar[str]  # two or three words beside the title
    rank: ClassVar[int]  # place within its family
    schema: ClassVar[type[Parameters]]
    unit: ClassVar[Literal["episode", "sweep"]]
    learned: ClassVar[tuple[str, ...]]  # the tables, [N] or [N, A], that outlive a resize or new moves
    predicts: ClassVar[bool] = False  # estimates the values of its `policy`, not the optimal ones
    has_behaviour: ClassVar[bool] = True  # follows or evaluates another policy than `policy()`
    has_q: ClassVar[bool] = True  # otherwise `q` is None
    generalises: ClassVar[bool] = False  # has guesses for states that it never visited
    categorical: ClassVar[frozenset[str]] = frozenset()  # the layers whose numbers are mere labels

    state: Any  # a named tuple of arrays, the same for a whole kind of algorithm; the first is `status`
    tables: Any  # a named tuple of the algorithm's own arrays

    def __init__(self, setting: Setting, seed: int) -> None:
        self.setting = setting
        self.last_setting = setting  # under which the last step was made, which is what explains it
        self.tables = self.allocate()

    @classmethod
    @abstractmethod
    def space_of(cls, model: Model) -> Space:
        """What the tables are indexed by."""

    @classmethod  # noqa: B027 (most methods have no limits of their own)
    def check(cls, setting: Setting) -> None:
        """Refuses a setting that is past the method's limits, before a run takes it on."""

    @abstractmethod
    def allocate(self) -> Any:
        """Fresh `tables`."""

    @abstractmethod
    def advance(self, steps: int, rounds: int = NEVER) -> int:
        """Makes `steps` steps, or fewer once `self.rounds` reaches `rounds`. Returns how many it made."""

    @property
    @abstractmethod
    def rounds(self) -> int:
        """Finished episodes or sweeps."""

    @property
    @abstractmethod
    def finished(self) -> Literal["converged", "diverged"] | None:
        """Why no further step can be made."""

    @property
    @abstractmethod
    def n_updates(self) -> int:
        """How many updates the last step held."""

    @abstractmethod
    def explain(self, update: int) -> Explanation:
        """The given update of the last step. The tables stand as they did just after it."""

    @abstractmethod
    def values(self) -> Floats:
        """[N] by agent state."""

    @abstractmethod
    def q(self) -> Floats | None:
        """[N, A] where the method has action values."""

    @abstractmethod
    def touched(self) -> Flags:
        """[N] The states that it has worked on so far."""

    def explain_idle(self) -> Explanation:
        """For a moment at which the last step, if there was one, held no update."""
        return Explanation(heading="No update yet", text=self.summary)

    def why_diverged(self) -> str:
        return "Each update overshot by more than the last. Rewind, and lower the step size."

    def policy(self) -> Floats:
        """[N, A] The greedy policy, tied actions sharing equally."""
        q = self.q()
        assert q is not None
        return greedy(q, self.setting.space.allowed)

    def behaviour(self) -> Floats:
        """[N, A] The policy that it follows or evaluates just now. One that `predicts` is never asked."""
        return self.policy()

    def layers(self) -> dict[str, Layer]:
        return {}

    def focused_layers(self, focus: Focus) -> dict[str, Layer]:
        """Layers that depend on the selected cell, or on a chosen feature or hidden unit."""
        return {}

    @property
    def focus_range(self) -> dict[str, int]:
        """How many indices each of `focused_layers` can show."""
        return {}

    def exhibits(self, focus: Focus) -> list[Exhibit]:
        """Figures, curves and maps of its insides."""
        return []

    def model_edges(self) -> Ints | None:
        """[n, 3] Agent state, action and next agent state of each move that a learned model holds."""
        return None

    @contextmanager
    def at_update(self, update: int) -> Iterator[None]:
        """Shows the tables as they stood just after the given update of the last step."""
        yield

    @property
    def status(self) -> Record:
        return self.state.status[0]

    @property
    def pi(self) -> Floats:
        """[S, A] The chances that its parameter `policy` stands for."""
        assert self.setting.policy is not None
        return self.setting.policy

    @property
    def has_values(self) -> bool:
        """False for a method that learns a policy alone. Its `values` are 0 throughout."""
        return True

    @property
    def strays(self) -> bool:
        """Whether it acts at random while it predicts another policy."""
        return False

    @property
    def learns_q(self) -> bool:
        """Whether action values are what it estimates, and not just a look ahead from state values."""
        return "Q" in self.learned

    @property
    def steps(self) -> int:
        return int(self.status["steps"])

    def adapt(self, setting: Setting) -> None:
        """Goes on in an edited world or with other parameters, keeping what was learned."""
        old, self.setting = self.setting, setting
        if not setting.space.same_as(old.space):
            kept, self.tables, self.last_setting = self.tables, self.allocate(), setting
            self.carry_over(kept, old.space)

    def carry_over(self, kept: Any, old: Space) -> None:
        """Fills the fresh `tables` with what was learned in another space."""
        for name in self.learned:
            carry(getattr(kept, name), old, getattr(self.tables, name), self.setting.space)

    def snapshot(self) -> tuple[Any, Any]:
        """All that changes. These are the arrays themselves, for a checkpoint to copy."""
        return self.state, self.tables

    def restore(self, snapshot: tuple[Any, Any], setting: Setting) -> None:
        """Takes the arrays for its own."""
        self.state, self.tables = snapshot
        self.setting = self.last_setting = setting

    def table(self, name: str) -> dict[str, Any]:
        """`values`, `q` or `policy` by name. It is empty if the method has no such table."""
        space = self.setting.space
        if name == "values":
            return by_state(space.names, self.values(), space.real)
        numbers = self.q() if name == "q" else self.policy()
        if numbers is None:
            return {}
        return by_action(space.names, space.actions, numbers, space.allowed if name == "q" else numbers > 0)

    def to_dict(self) -> dict[str, Any]:
        names = ("values", "q", "policy") if self.has_q else ("values", "policy")
        return {name: self.table(name) for name in names} | {
            "steps": self.steps,
            "episodes": self.rounds if self.unit == "episode" else 0,
            "sweeps": self.rounds if self.unit == "sweep" else 0,
            "converged": self.finished == "converged",
            "returns": [],
            "lengths": [],
        }


def best_of(q: Floats, allowed: Flags) -> Floats:
    """[N] The highest action value of each state; 0 where there is no action."""
    best = np.empty(len(q))
    _fill_best(np.ascontiguousarray(q, np.float64), np.ascontiguousarray(allowed), best)
    return best


def greedy(q: Floats, allowed: Flags, accuracy: float = 0) -> Floats:
    """Actions tie when only rounding, or the given accuracy, parts them."""
    policy = np.empty(q.shape)
    _fill_greedy(np.ascontiguousarray(q, np.float64), np.ascontiguousarray(allowed), float(accuracy), policy)
    return policy


@kernel
def _fill_best(q: Floats, allowed: Flags, best: Floats) -> None:
    n = q.shape[1]
    for s in range(len(q)):
        # Here and below, the usual four moves are passed as a constant, which unrolls the loops.
        best[s] = _best(q[s], allowed[s], natural(4)) if n == 4 else _best(q[s], allowed[s], n)


@kernel
def _fill_greedy(q: Floats, allowed: Flags, accuracy: float, policy: Floats) -> None:
    for s in range(len(q)):
        if q.shape[1] == 4:
            share_among_best(q[s], allowed[s], natural(4), accuracy, policy[s])
        else:
            share_among_best(q[s], allowed[s], q.shape[1], accuracy, policy[s])


@inline
def _best(q: Floats, allowed: Flags, n: int) -> float:
    best = -np.inf
    for a in range(n):
        value = q[a] if allowed[a] else -np.inf
        best = value if value > best else best
    return best if best > -np.inf else 0.0


@inline
def share_among_best(q: Floats, allowed: Flags, n: int, accuracy: float, policy: Floats) -> None:
    best, ties = _best(q, allowed, n), 0
    least = best - ROUNDING * abs(best) - accuracy
    for a in range(n):
        ties += allowed[a] & (q[a] >= least)
    share = 1 / max(ties, 1)
    for a in range(n):
        policy[a] = share * (allowed[a] & (q[a] >= least))
