"""Value iteration arranged for speed: in place, outward from where the value comes from.

A slip sends the agent back a cell, so plain sweeps need a number of rounds that grows with the length
of the path. Here a window of a few layers slides outward and is swept until its inner edge has settled,
which takes about the same work for each state however large the maze is.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bellmaze.exact.rules import SOLVING, Rules, outcomes_of
from bellmaze.jit import inline, kernel
from bellmaze.jit.lanes import add_times, filled, largest, load, store
from bellmaze.progress import report
from bellmaze.world.model import Flags, Floats, Ints

LANES = 4  # actions of a tile
TARGETS = 4  # of a tile
TILE = (TARGETS + 1) * LANES  # numbers
WINDOW = 64
PRECISION = 1e-13  # a value has settled when a backup changes it by less than this share of itself
DENORMAL = 2.0**-1022  # smaller numbers are slow, and rounding would keep them from fading to 0
WORK_PER_REPORT = 15_000_000  # tiles read between two reports


class Tiles(NamedTuple):
    """A tile holds four actions of a state, and four other states that they may lead to.

    That is all of a maze's cell, as a rule, and then its backup is a few instructions without a loop.
    Tile i is the first of the i-th state of the sweep. Further tiles follow after all the first ones.
    """

    state: NDArray[np.uint32]  # [states] in the order of the sweep
    numbers: Floats  # [tiles, TARGETS + 1, LANES] γ times the chance of each target, and then the reward
    target: NDArray[np.uint32]  # [tiles × TARGETS]
    more: Ints  # [tiles] 0, or the state's next tile. Negated if it has more targets of the same actions


class Sweeper:
    """Backs up the `live` states by rising `depth`, over their `usable` actions. `leak` is 1 − γ."""

    def __init__(
        self, rules: Rules, reward: Floats, usable: Flags, gamma: float, leak: float, live: Flags, depth: Ints
    ) -> None:
        states = live.nonzero()[0]
        depth = depth[states]
        self.layers = np.bincount(depth + 1, minlength=1).cumsum()  # where each begins
        most = len(depth) * -(-rules.width // LANES) + len(rules.next) // TARGETS
        self.tiles = Tiles(
            np.empty(len(depth), np.uint32),
            np.empty((most, TARGETS + 1, LANES)),
            np.empty(most * TARGETS, np.uint32),
            np.empty(most, np.int32),
        )
        order = states, depth, self.layers.copy()
        entry_of = np.zeros(len(live), np.uint32)
        self._n_tiles = _pack(rules, reward, usable, gamma, leak, *order, entry_of, self.tiles)

    def settle(self, values: Floats, floor: float, sweeps: int, window: int = WINDOW) -> bool:
        """Improves `values` with about the work of so many sweeps. Changes under `floor` do not count.

        `window` is the most layers that are swept together.
        """
        n = len(self.tiles.state)
        budget = sweeps * n
        backups_per_report = 1 + WORK_PER_REPORT * n // (1 + self._n_tiles)
        while budget > 0:
            report(SOLVING)
            settled, backups = _sweep_until_settled(
                self.tiles, self.layers, window, values, floor, min(budget, backups_per_report)
            )
            if settled:
                return True
            budget -= backups
        return False


@kernel
def _pack(
    rules: Rules,
    reward: Floats,
    usable: Flags,
    gamma: float,
    leak: float,
    states: NDArray[np.intp],
    depth: Ints,
    free: NDArray[np.intp],
    entry_of: NDArray[np.uint32],
    out: Tiles,
) -> int:
    """Returns how many tiles it took. `free` is the next tile of each layer.

    An outcome that stays put is solved for: its action is repeated until it leads elsewhere.
    """
    n_tiles = len(states)
    end = 1  # targets are numbered as they are met, so that those of earlier actions are told apart
    for i in range(len(states)):
        s = int(np.uint32(states[i]))
        tile = free[depth[i]]
        free[depth[i]] += 1
        out.state[tile] = s
        for first_action in range(0, rules.width, LANES):
            if first_action:
                out.more[tile] = n_tiles
                tile = n_tiles
                n_tiles += 1
            _blank(out, tile, s)
            head = tile
            second = n_tiles
            begin = end
            for lane in range(min(LANES, rules.width - first_action)):
                a = int(np.uint32(first_action + lane))
                if not usable[s, a]:
                    continue
                outcomes = outcomes_of(rules, s * rules.width + a)
                leaving = 0.0
                for k in outcomes:
                    leaving += rules.prob[k] * (rules.next[k] != s)
                repeats = 1 / (leak + gamma * leaving)
                out.numbers[np.uint32(head), TARGETS, lane] = reward[s, a] * repeats
                for k in outcomes:
                    reached = np.uint32(rules.next[k])
                    if reached == s:
                        continue
                    if entry_of[reached] < begin:
                        entry_of[reached] = end
                        if end - begin == TARGETS * (1 + n_tiles - second):
                            out.more[tile] = -n_tiles
                            tile = n_tiles
                            n_tiles += 1
                            _blank(out, tile, s)
                        out.target[np.uint32(tile * TARGETS + (end - begin) % TARGETS)] = reached
                        end += 1
                    entry = np.uint32(entry_of[reached] - begin)
                    its = np.uint32(head if entry < TARGETS else second + entry // TARGETS - 1)
                    out.numbers[its, entry % TARGETS, lane] += gamma * rules.prob[k] * repeats
    return n_tiles


@inline
def _blank(out: Tiles, tile: int, s: int) -> None:
    """A tile without actions. Its targets have a chance of 0."""
    for row in range(TARGETS):
        out.target[np.uint32(tile * TARGETS + row)] = s
        store(out.numbers, tile * TILE + row * LANES, filled(0.0, LANES))
    store(out.numbers, tile * TILE + TARGETS * LANES, filled(-np.inf, LANES))
    out.more[np.uint32(tile)] = 0


@inline
def _back_up(m: Tiles, i: int, values: Floats, precision: float, floor: float) -> bool:
    """Backs up the i-th state, and tells whether its value moved."""
    best = -np.inf
    tile = i
    q = load(m.numbers, tile * TILE + TARGETS * LANES, LANES)
    while True:
        for row in range(TARGETS):
            value = values[m.target[np.uint64(tile * TARGETS + row)]]
            q = add_times(q, value, load(m.numbers, tile * TILE + row * LANES, LANES))
        more = m.more[np.uint64(tile)]
        tile = abs(more)
        if more >= 0:
            top = largest(q)
            best = top if top > best else best
            if more == 0:
                break
            q = load(m.numbers, tile * TILE + TARGETS * LANES, LANES)
    s = m.state[np.uint64(i)]
    change = abs(best - values[s])
    values[s] = 0.0 if abs(best) < DENORMAL else best
    return bool(change > precision * abs(best) + floor)


@kernel
def _sweep_until_settled(
    m: Tiles, layers: NDArray[np.intp], window: int, values: Floats, floor: float, budget: int
) -> tuple[bool, int]:
    """Whether the values have settled, and the backups made, which may pass the budget by a round."""
    n = len(m.state)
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
            inner = max(inner, settled - 2, outer - window)
        # A sweep in reverse order tests for convergence, and passes on changes that travel inward.
        moved = False
        for i in range(n - 1, -1, -1):
            moved |= _back_up(m, i, values, PRECISION, floor)
        if not moved:
            return True, backups
        backups += n
    return False, backups
