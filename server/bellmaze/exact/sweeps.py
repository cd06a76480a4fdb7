"""Value iteration arranged for speed: in place, outward from where the value comes from.

A slip sends the agent back a cell, so plain sweeps need a number of rounds that grows with the length
of the path. Here a window of a few layers slides outward and is swept until its inner edge has settled,
which takes about the same work for each state however large the maze is.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bellmaze.exact.rules import SOLVING, Rules
from bellmaze.jit import inline, kernel
from bellmaze.progress import report
from bellmaze.world.model import Flags, Floats, Ints

LANES = 4  # actions that share one list of successors
WINDOW = 64  # layers, at most
PRECISION = 1e-13  # a value has settled when a backup changes it by less than this share of itself
WORK_PER_REPORT = 30_000_000  # entries read between two reports


class Packed(NamedTuple):
    """The states in the order of the sweep, each with its actions in blocks of `LANES`."""

    order: NDArray[np.uint32]
    blocks: int  # for each state
    reward: Floats  # [all blocks, LANES]
    first: NDArray[np.uint32]  # [all blocks + 1] into `target` and `weight`
    target: NDArray[np.uint32]
    weight: Floats  # [entries, LANES] γ times the chance


class Sweeper:
    """Backs up the `live` states by rising `depth`. `leak` is 1 − γ. A reward of −∞ bars an action."""

    def __init__(
        self, rules: Rules, reward: Floats, gamma: float, leak: float, live: Flags, depth: Ints
    ) -> None:
        states = np.flatnonzero(live)
        order = states[np.argsort(depth[states], kind="stable")].astype(np.uint32)
        blocks = -(-rules.width // LANES)
        n_entries = len(rules.next)
        self.layers = np.append(0, np.cumsum(np.bincount(depth[states])))
        self.packed = Packed(
            order,
            blocks,
            np.full((len(order) * blocks, LANES), -np.inf),
            np.zeros(len(order) * blocks + 1, np.uint32),
            np.empty(n_entries, np.uint32),
            np.empty((n_entries, LANES)),
        )
        _pack(rules, reward, gamma, leak, self.packed, np.full(len(live), -1, np.int32))

    def settle(self, values: Floats, floor: float, sweeps: int) -> bool:
        """Improves `values` with about the work of so many sweeps. Changes under `floor` do not count."""
        packed = self.packed
        n = len(self.packed.order)
        budget = sweeps * n
        backups_per_report = 1 + WORK_PER_REPORT * n // (1 + int(packed.first[-1]))
        while budget > 0:
            report(SOLVING)
            settled, backups = _sweep_until_settled(
                packed, self.layers, values, floor, min(budget, backups_per_report)
            )
            if settled:
                return True
            budget -= backups
        return False


@kernel
def _pack(rules: Rules, reward: Floats, gamma: float, leak: float, out: Packed, entry_of: Ints) -> None:
    """An outcome that stays put is solved for: its action is repeated until it leads elsewhere."""
    end = 0
    for i in range(len(out.order)):
        s = out.order[i]
        begin = end
        for a in range(rules.width):
            block = i * out.blocks + a // LANES
            lane = a % LANES
            if lane == 0:
                begin = end
            if reward[s, a] > -np.inf:
                pair = s * rules.width + a
                leaving = 0.0
                low = np.uint32(rules.first[pair])
                high = np.uint32(rules.first[pair + 1])
                for k in range(low, high):
                    leaving += rules.prob[k] * (rules.next[k] != s)
                repeats = 1 / (leak + gamma * leaving)
                out.reward[block, lane] = reward[s, a] * repeats
                for k in range(low, high):
                    reached = np.uint32(rules.next[k])
                    if reached != s:
                        if entry_of[reached] < begin:
                            entry_of[reached] = end
                            out.target[end] = reached
                            for other in range(LANES):
                                out.weight[end, other] = 0.0
                            end += 1
                        out.weight[np.uint32(entry_of[reached]), lane] += gamma * rules.prob[k] * repeats
            out.first[block + 1] = end


@inline
def _back_up(m: Packed, i: int, values: Floats, precision: float, floor: float) -> bool:
    """Backs up the i-th state, and tells whether its value moved."""
    best = -np.inf
    for b in range(np.uint64(i * m.blocks), np.uint64((i + 1) * m.blocks)):
        q0 = m.reward[b, 0]
        q1 = m.reward[b, 1]
        q2 = m.reward[b, 2]
        q3 = m.reward[b, 3]
        for e in range(m.first[b], m.first[b + np.uint64(1)]):
            v = values[m.target[e]]
            q0 += m.weight[e, 0] * v
            q1 += m.weight[e, 1] * v
            q2 += m.weight[e, 2] * v
            q3 += m.weight[e, 3] * v
        best = max(best, max(max(q0, q1), max(q2, q3)))
    s = m.order[np.uint64(i)]
    change = abs(best - values[s])
    values[s] = best
    return bool(change > precision * abs(best) + floor)


@kernel
def _sweep_until_settled(
    m: Packed, layers: NDArray[np.intp], values: Floats, floor: float, budget: int
) -> tuple[bool, int]:
    """Whether the values have settled, and the backups made, which may pass the budget by a round."""
    n = len(m.order)
    count = len(layers) - 1
    backups = 0
    while backups < budget:
        inner = 0
        outer = 0
        while inner < count:
            outer += 1
            settled = outer
            stop = min(outer, count)
            backups += layers[stop] - layers[inner]
            for layer in range(inner, stop):
                moved = False
                for i in range(layers[layer], layers[layer + 1]):
                    moved |= _back_up(m, i, values, PRECISION / 8, floor / 8)
                if moved:
                    settled = min(settled, layer)
            # A layer that has stopped moving may move again once the next one has, so two stay in the window.
            inner = max(inner, settled - 2, outer - WINDOW)
        # A sweep in reverse order tests for convergence, and passes on changes that travel inward.
        moved = False
        for i in range(n - 1, -1, -1):
            moved |= _back_up(m, i, values, PRECISION, floor)
        if not moved:
            return True, backups
        backups += n
    return False, backups
