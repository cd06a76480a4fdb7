"""What the sweeping planners share. One step backs up one state, in the document's order.

A planner's kernel repeats, while `sweeping`: take the `next_state`, work out its new value from the
`source` table, `record_backup`, store the value, and `end_backup`.
"""

from abc import abstractmethod
from typing import Annotated, ClassVar, Literal, NamedTuple

import numpy as np

from bellmaze.algorithms.core.algorithm import NEVER, Algorithm, Setting
from bellmaze.algorithms.core.arrays import NONE, Record, Records, Tables, record, unsigned
from bellmaze.algorithms.core.greedy import greedy
from bellmaze.algorithms.core.parameters import THRESHOLD, Knob, Parameters, Threshold
from bellmaze.algorithms.core.space import Space, states
from bellmaze.exact import action_values
from bellmaze.jit import inline, view
from bellmaze.world.model import Dynamics, Flags, Floats, Ints, Model

STATUS = record(
    steps=np.int64,
    sweeps=np.int64,
    converged=np.int64,
    s=np.int64,  # backed up last in this sweep, or NONE before a sweep
    last=np.int64,  # backed up by the last step, or NONE
    before=np.float64,  # its value before that step
    change=np.float64,  # the book's Δ: the largest change so far in this sweep
    last_change=np.float64,  # that of the last whole sweep
    in_place=np.int64,  # the parameter `order`, as it was when this sweep began
    # Python sets these before each call of the kernel:
    stop_step=np.int64,
    stop_sweep=np.int64,
)
KEPT_SWEEPS = 4096


class Sweeping(Parameters):
    order: Annotated[
        Literal["synchronous", "in-place"],
        Knob("", "order", "Whether a backup reads the last sweep's values or the newest ones.", main=True),
    ] = "synchronous"
    threshold: Annotated[Threshold, THRESHOLD] = 1e-6


class Sweep(NamedTuple):
    """The state that all planners have."""

    status: Records  # [1] STATUS
    changes: Floats  # ring of the largest change of each sweep


@inline
def sweeping(sweep: Sweep) -> bool:
    status = sweep.status[0]
    return bool(
        status.steps < status.stop_step and status.sweeps < status.stop_sweep and not status.converged
    )


@inline
def next_state(dynamics: Dynamics, sweep: Sweep, V: Floats, V_old: Floats, p: Record) -> int:
    """The state to back up now. If no sweep is under way, it begins one by copying `V` into `V_old`."""
    status = sweep.status[0]
    if status.s == NONE:
        status.change = 0.0
        status.in_place = p.order
        for s in range(len(V)):
            if dynamics.n_legal[s] == 0:
                V[s] = 0.0  # an edit may have made it terminal
            V_old[s] = V[s]
    return unsigned(_state_after(dynamics, status.s))


@view
def source(sweep: Sweep, V: Floats, V_old: Floats) -> Floats:
    """The table that a backup reads: the newest values, or in a synchronous sweep those from before it."""
    return V if sweep.status[0].in_place else V_old


@view
def legal_actions(dynamics: Dynamics, s: int) -> Ints:
    return dynamics.legal[s, : unsigned(dynamics.n_legal[s])]


@inline
def outcomes(dynamics: Dynamics, s: int, a: int) -> range:
    """The numbers of the outcomes of `a` in `s`."""
    pair = unsigned(s * dynamics.legal.shape[1] + a)
    return range(unsigned(dynamics.first[pair]), unsigned(dynamics.first[pair + 1]))


@inline
def outcome(dynamics: Dynamics, k: int) -> tuple[float, int, float]:
    """The probability, the next state and the reward of outcome `k`."""
    k = unsigned(k)
    return dynamics.prob[k], unsigned(dynamics.next[k]), dynamics.reward[k]


@inline
def action_value(dynamics: Dynamics, V: Floats, s: int, a: int) -> float:
    """Σ p(s′, r | s, a) [r + γ V(s′)]"""
    q = 0.0
    for k in outcomes(dynamics, s, a):
        prob, s_next, r = outcome(dynamics, k)
        q += prob * (r + dynamics.gamma * V[s_next])
    return q


@inline
def record_backup(sweep: Sweep, s: int, before: float, after: float) -> None:
    """Counts a step, keeps its old value for the explanation, and sets Δ ← max(Δ, |after − before|)."""
    status = sweep.status[0]
    status.s = s
    status.last = s
    status.before = before
    status.change = max(status.change, abs(after - before))
    status.steps += 1


@inline
def end_backup(dynamics: Dynamics, sweep: Sweep) -> bool:
    """Returns whether the state just backed up was the last. If so, it ends the sweep."""
    if _state_after(dynamics, sweep.status[0].s) < len(dynamics.n_legal):
        return False
    end_sweep(sweep)
    return True


@inline
def end_sweep(sweep: Sweep) -> None:
    status = sweep.status[0]
    sweep.changes[status.sweeps % len(sweep.changes)] = status.change
    status.last_change = status.change
    status.sweeps += 1
    status.s = NONE


@inline
def _state_after(dynamics: Dynamics, s: int) -> int:
    """The next state that is not terminal, or the number of slots if there is none."""
    s += 1
    while s < len(dynamics.n_legal) and dynamics.n_legal[s] == 0:
        s += 1
    return s


class Planner(Algorithm):
    """An algorithm that knows the model. One step is one backup."""

    unit = "sweep"
    state: Sweep

    def __init__(self, setting: Setting, seed: int) -> None:
        super().__init__(setting, seed)
        self.state = Sweep(np.zeros(1, STATUS), np.zeros(KEPT_SWEEPS))
        self.status["s"] = NONE
        self.status["last"] = NONE

    @classmethod
    def space_of(cls, model: Model) -> Space:
        return states(model)

    @abstractmethod
    def run_kernel(self) -> None:
        """Calls the kernel, which goes on while `sweeping(sweep)`."""

    def advance(self, steps: int, rounds: int = NEVER) -> int:
        begin = self.steps
        if steps and self.rounds < rounds and not self.finished:
            self.status["stop_step"] = begin + steps
            self.status["stop_sweep"] = rounds
            self.last_setting = self.setting
            self.run_kernel()
        return self.steps - begin

    def adapt(self, setting: Setting) -> None:
        """Keeps the values and begins a new sweep."""
        if not setting.space.same_as(self.space):
            self.status["last"] = NONE
        super().adapt(setting)
        self.status["s"] = NONE
        self.status["converged"] = False

    @property
    def rounds(self) -> int:
        return int(self.status["sweeps"])

    @property
    def finished(self) -> Literal["converged"] | None:
        return "converged" if self.status["converged"] else None

    @property
    def n_updates(self) -> int:
        return int(self.status["last"] != NONE)

    def q(self) -> Floats:
        return action_values(self.setting.model, self.values())

    @property
    def accuracy(self) -> float:
        """How far apart two equally good actions may look once the sweeps have stopped.

        Values that moved by Δ in the last sweep may be Δγ/(1 − γ) short of their limit. In practice they are
        far closer, and all fall short by about as much, so a few Δ is enough.
        """
        return 4 * float(self.status["last_change"]) if self.finished else 0

    def policy(self) -> Floats:
        return greedy(self.q(), self.space.allowed, self.accuracy)

    def touched(self) -> Flags:
        return np.arange(self.space.size) <= (NEVER if self.rounds else self.status["last"])

    def recent_changes(self) -> tuple[int, Floats]:
        """How many sweeps came before the latest ones, and the largest change of each of those."""
        begin = max(0, self.rounds - KEPT_SWEEPS)
        return begin, self.state.changes[np.arange(begin, self.rounds) % KEPT_SWEEPS]


class SweepTables(Tables):
    V: Floats
    V_old: Floats  # V as it was when this sweep began


class StateValuePlanner(Planner):
    """A planner that sweeps a table of state values."""

    learned: ClassVar[tuple[str, ...]] = ("V",)
    tables: SweepTables

    def allocate(self) -> SweepTables:
        return SweepTables(V=np.zeros(self.space.size), V_old=np.zeros(self.space.size))

    def regroup_actions(self, old: Setting, new: Setting, columns: Ints) -> None:
        """The sweep goes on."""
        status = self.state.status.copy()
        V_old = self.tables.V_old
        super().regroup_actions(old, new, columns)
        self.state.status[:] = status
        self.status["last"] = NONE
        self.tables.V_old = V_old

    def values(self) -> Floats:
        return np.where(self.setting.model.acting, self.tables.V, 0.0)
