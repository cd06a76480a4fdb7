"""What the sweeping planners share. One step backs up one state, in the document's order."""

from abc import abstractmethod
from typing import Annotated, Any, ClassVar, Literal, NamedTuple

import numpy as np

from bellmaze.algorithms.core.agent import Records, record
from bellmaze.algorithms.core.algorithm import NEVER, Algorithm, Setting, greedy
from bellmaze.algorithms.core.parameters import THRESHOLD, Knob, Parameters, Record, Threshold
from bellmaze.algorithms.core.space import Space, states
from bellmaze.exact import action_values
from bellmaze.jit import inline
from bellmaze.world.model import Dynamics, Flags, Floats, Model

STATUS = record(
    steps=np.int64,
    sweeps=np.int64,
    converged=np.int64,
    s=np.int64,  # backed up last in this sweep, or -1 before a sweep
    last=np.int64,  # backed up by the last step, or -1
    before=np.float64,
    change=np.float64,  # the largest so far in this sweep
    last_change=np.float64,  # the largest of the last whole sweep
    in_place=np.int64,  # the order is fixed for a whole sweep
    phase=np.int64,  # the algorithm's own use, from here on
    last_phase=np.int64,
    phase_sweeps=np.int64,
    unstable=np.int64,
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
    status: Records  # [1] STATUS
    changes: Floats  # ring of the largest change of each sweep
    q: Floats  # [A] the action values of the last backup
    weights: Floats  # [A] the policy that it used


class Values(NamedTuple):
    V: Floats
    V_old: Floats  # as they were when this sweep began


@inline
def sweeping(sweep: Sweep) -> bool:
    now = sweep.status[0]
    return bool(now.steps < now.stop_step and now.sweeps < now.stop_sweep and not now.converged)


@inline
def next_state(rules: Dynamics, sweep: Sweep, V: Floats, V_old: Floats, p: Record) -> int:
    """The state to back up now. Begins a sweep if none is under way."""
    now = sweep.status[0]
    if now.s < 0:
        now.change, now.in_place = 0.0, p.order
        for s in range(len(V)):
            V_old[s] = V[s] = V[s] if rules.n_legal[s] else 0.0  # an edit may have made a state terminal
    return _following(rules, now.s)


@inline
def _following(rules: Dynamics, s: int) -> int:
    s += 1
    while s < len(rules.n_legal) and rules.n_legal[s] == 0:
        s += 1
    return s


@inline
def look_ahead(rules: Dynamics, sweep: Sweep, V: Floats, V_old: Floats, s: int) -> float:
    """Fills `sweep.q` with Σ p (r + γ V(s′)) for each legal action, and returns the highest."""
    source = V if sweep.status[0].in_place else V_old
    best = -np.inf
    for i in range(rules.n_legal[s]):
        a, total = rules.legal[s, i], 0.0
        pair = s * len(sweep.q) + a
        for k in range(rules.first[pair], rules.first[pair + 1]):
            total += rules.prob[k] * (rules.reward[k] + rules.gamma * source[rules.next[k]])
        sweep.q[a] = total
        best = max(best, total)
    return best


@inline
def expectation(rules: Dynamics, sweep: Sweep, policy: Floats, s: int) -> float:
    """Σ π(a|s) q(a), after `look_ahead`."""
    total = 0.0
    for i in range(rules.n_legal[s]):
        a = rules.legal[s, i]
        sweep.weights[a] = policy[s, a]
        total += policy[s, a] * sweep.q[a]
    return total


@inline
def store(rules: Dynamics, sweep: Sweep, V: Floats, s: int, value: float) -> bool:
    """Ends a step by setting V(s). Returns whether that completed a sweep."""
    now = sweep.status[0]
    now.s, now.last, now.before = s, s, V[s]
    now.change = max(now.change, abs(value - V[s]))
    now.steps += 1
    V[s] = value
    if _following(rules, s) < len(V):
        return False
    sweep.changes[now.sweeps % len(sweep.changes)] = now.last_change = now.change
    now.sweeps += 1
    now.s = -1
    return True


def _per_action(setting: Setting) -> Floats:
    return np.zeros((2, len(setting.model.actions)))


class Planner(Algorithm):
    unit = "sweep"
    learned: ClassVar[tuple[str, ...]] = ("V",)
    state: Sweep

    def __init__(self, setting: Setting, seed: int) -> None:
        super().__init__(setting, seed)
        self.state = Sweep(np.zeros(1, STATUS), np.zeros(KEPT_SWEEPS), *_per_action(setting))
        self.status["s"] = self.status["last"] = -1

    @classmethod
    def space_of(cls, model: Model) -> Space:
        return states(model)

    def allocate(self) -> Any:
        return Values(*np.zeros((2, self.setting.space.size)))

    @abstractmethod
    def run_kernel(self) -> None:
        """Calls the kernel, which goes on while `sweeping(sweep)`."""

    def advance(self, steps: int, rounds: int = NEVER) -> int:
        begin = self.steps
        if steps and self.rounds < rounds and not self.finished:
            self.status["stop_step"], self.status["stop_sweep"] = begin + steps, rounds
            self.last_setting = self.setting
            self.run_kernel()
        return self.steps - begin

    def adapt(self, setting: Setting) -> None:
        """Keeps the values and begins a new sweep."""
        now = self.status
        if not setting.space.same_as(self.setting.space):
            self.state, now["last"] = Sweep(self.state.status, self.state.changes, *_per_action(setting)), -1
        super().adapt(setting)
        now["s"], now["converged"], now["phase"], now["phase_sweeps"] = -1, 0, 0, 0

    @property
    def rounds(self) -> int:
        return int(self.status["sweeps"])

    @property
    def finished(self) -> Literal["converged"] | None:
        return "converged" if self.status["converged"] else None

    @property
    def n_updates(self) -> int:
        return int(self.status["last"] >= 0)

    def values(self) -> Floats:
        return np.where(self.setting.model.acting, self.tables.V, 0.0)

    def q(self) -> Floats:
        return action_values(self.setting.model, self.values())

    @property
    def accuracy(self) -> float:
        """What the stopping rule may leave between two equally good actions.

        Values that still moved by δ in the last sweep may be δγ/(1 − γ) short of their limit. Mostly they
        are far closer, and all lag alike, so it is a few δ.
        """
        return 4 * float(self.status["last_change"]) if self.finished else 0

    def policy(self) -> Floats:
        return greedy(self.q(), self.setting.space.allowed, self.accuracy)

    def touched(self) -> Flags:
        return np.arange(self.setting.space.size) <= (NEVER if self.rounds else self.status["last"])

    def recent_changes(self) -> tuple[int, Floats]:
        """The largest change of each of the latest sweeps, and how many sweeps came before those."""
        begin = max(0, self.rounds - KEPT_SWEEPS)
        return begin, self.state.changes[np.arange(begin, self.rounds) % KEPT_SWEEPS]
