"""The array model that every maze and graph compiles to. Solvers, learners and views all read it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bellmaze.world.lazy import lazy

Floats = NDArray[np.float64]
Ints = NDArray[np.int32]
Flags = NDArray[np.bool_]


class Dynamics(NamedTuple):
    """The rules, as kernels see them: S slots for states, A actions and K outcomes.

    Action `a` in state `s` has the outcomes `first[s * A + a]` up to `first[s * A + a + 1]`, none where
    it is not legal. Each has a chance above 0. Two may share a next state when their rewards differ.
    """

    gamma: float
    step_limit: int
    n_legal: Ints  # [S] 0 for a terminal state, and for a slot that is not a state
    legal: Ints  # [S, A] the first n_legal[s] entries are the actions of s
    first: Ints  # [S * A + 1]
    next: Ints  # [K]
    prob: Floats  # [K]
    reward: Floats  # [K]
    starts: Ints  # the states in which an episode can begin
    start_cumulative: Floats  # running sum of their chances


class Sensors(NamedTuple):
    """Z(o | a, s′). Arriving in `s` by action `a` draws from the distribution `source[a, s]`.

    The last row of `source` holds for the start of an episode. A maze has that row alone, for all actions.
    """

    sees_state: bool  # the observation is the state itself, and the arrays are empty
    source: Ints  # [A + 1 or 1, S]
    first: Ints  # [distributions + 1]
    observation: Ints
    prob: Floats


class Sight(NamedTuple):
    sensors: Sensors
    names: list[str]  # of the observations; empty where the agent sees the state
    typical: Ints  # [S] the likeliest observation of each state


@dataclass(frozen=True, eq=False)
class Model:
    """One layout of a world.

    A maze has a slot for every cell, walls included, at `row * width + column`, so that an edit does not
    renumber the states. One more slot at the end is the nameless terminal state that `exit` leads to.
    """

    dynamics: Dynamics
    actions: tuple[str, ...]
    is_state: Flags  # [S]
    shape: tuple[int, int] | None  # of a maze
    graph_names: list[str] | None
    compile_sight: Callable[[], Sight]  # called on first use, since only some methods need it
    tiles: Ints | None = None  # [cells] of a maze: the same number wherever the tile is the same

    @property
    def gamma(self) -> float:
        return self.dynamics.gamma

    @property
    def n_slots(self) -> int:
        return len(self.is_state)

    @property
    def size(self) -> int:
        """The bytes of its rules."""
        return sum(part.nbytes for part in self.dynamics if isinstance(part, np.ndarray))

    @lazy
    def sight(self) -> Sight:
        return self.compile_sight()

    @lazy
    def acting(self) -> Flags:
        """[S] The states that are not terminal."""
        return self.dynamics.n_legal > 0

    @lazy
    def allowed(self) -> Flags:
        """[S, A] Which actions are legal where."""
        return (np.diff(self.dynamics.first) > 0).reshape(self.n_slots, -1)

    @lazy
    def start(self) -> Floats:
        """[S] The chance that an episode begins in each state."""
        chances = np.zeros(self.n_slots)
        chances[self.dynamics.starts] = np.diff(self.dynamics.start_cumulative, prepend=0)
        return chances

    @lazy
    def names(self) -> list[str]:
        """The name of every slot. `name` is quicker for a few."""
        return [self.name(s) for s in range(self.n_slots)]

    @lazy
    def index(self) -> dict[str, int]:
        """The slot of every state, by name."""
        return {self.names[s]: s for s in np.flatnonzero(self.is_state).tolist()}

    def name(self, s: int) -> str:
        if self.graph_names is not None:
            return self.graph_names[s]
        assert self.shape
        return "end" if s == self.n_slots - 1 else f"{s // self.shape[1]},{s % self.shape[1]}"

    def outcomes(self, s: int, a: int) -> list[tuple[float, int, float]]:
        """(probability, next state, reward) of each outcome of `a` in `s`."""
        d = self.dynamics
        pair = s * len(self.actions) + a
        span = slice(d.first[pair], d.first[pair + 1])
        return list(zip(d.prob[span].tolist(), d.next[span].tolist(), d.reward[span].tolist(), strict=True))


def assemble(
    gamma: float, step_limit: int | None, outcomes: tuple[Ints, Ints, Floats, Floats], start: Floats
) -> Dynamics:
    """Dynamics from (first, next, prob, reward) and each state's weight as a start."""
    allowed = (np.diff(outcomes[0]) > 0).reshape(len(start), -1)
    starts = np.flatnonzero(start).astype(np.int32)
    weights = np.cumsum(start[starts])
    return Dynamics(
        float(gamma),
        step_limit or max(10_000, 10 * len(start)),
        allowed.sum(axis=1, dtype=np.int32),
        np.argsort(~allowed, axis=1, kind="stable").astype(np.int32),
        *outcomes,
        starts,
        weights / weights[-1],
    )
