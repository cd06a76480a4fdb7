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

    numbers: Floats  # [tiles, TARGETS + 1, LANES] γ times the chance of each target, and then the reward
    target: NDArray[np.uint32]  # [tiles × TARGETS] by place in the sweep, which keeps their values close
    more: Ints  # [tiles] 0, or the state's next tile. Negated if it has more targets of the same actions


class Sweeper:
    """Backs up the `live` states by rising `depth`, over their `usable` actions. `leak` is 1 − γ."""

    def __init__(
        self, rules: Rules, reward: Floats, usable: Flags, gamma: float, leak: float, live: Flags, depth: Ints
    ) -> None:
        self.layers = np.zeros(int(depth.max()) + 2, np.intp)  # where each begins
        self._place = np.empty(len(live), np.uint32)
        _arrange(live, depth, self.layers, self._place)
        self._n_live = int(self.layers[-1])
        self.layers = self.layers[: self.layers.argmax() + 1]  # without the empty ones at the end
        most = self._n_live * -(-rules.width // LANES) + len(rules.next) // TARGETS
        self.tiles = Tiles(
            np.empty((most, TARGETS + 1, LANES)),
            np.empty(most * TARGETS, np.uint32),
            np.empty(most, np.int32),
        )
        order = self._place, self._n_live
        entry_of = np.zeros(len(live), np.uint32)
        self._n_tiles = _pack(rules, reward, usable, gamma, leak, *order, entry_of, self.tiles)

    def settle(
        self, values: Floats, floor: float, sweeps: int, window: int = WINDOW, precision: float = PRECISION
    ) -> bool:
        """Improves `values` with about the work of so many sweeps. Tells whether they have settled.

        Changes under `floor`, or under the share `precision` of a value, do not count.
        `window` is the most layers that are swept together.
        """
        n = self._n_live
        budget = sweeps * n
        backups_per_report = 1 + WORK_PER_REPORT * n // (1 + self._n_tiles)
        arranged = np.empty(len(values))
        _scatter(values, self._place, arranged)
        settled = False
        while budget > 0 and not settled:
            report(SOLVING)
            settled, backups = _sweep_until_settled(
                self.tiles, self.layers, window, arranged, precision, floor, min(budget, backups_per_report)
            )
            budget -= backups
        _gather(arranged, self._place, values)
        return settled


@kernel
def _arrange(live: Flags, depth: Ints, layers: NDArray[np.intp], place: NDArray[np.uint32]) -> None:
    """A counting sort by depth. The states that are not live come last."""
    for s in range(len(live)):
        layers[np.uint32(depth[s])] += live[s]
    for layer in range(1, len(layers)):
        layers[layer] += layers[layer - 1]
    last = len(live)
    for s in range(len(live) - 1, -1, -1):
        layers[np.uint32(depth[s])] -= live[s]
        last -= not live[s]
        place[s] = layers[np.uint32(depth[s])] if live[s] else last


@kernel
def _scatter(values: Floats, place: NDArray[np.uint32], arranged: Floats) -> None:
    for s in range(len(values)):
        arranged[place[s]] = values[s]


@kernel
def _gather(arranged: Floats, place: NDArray[np.uint32], values: Floats) -> None:
    for s in range(len(values)):
        values[s] = arranged[place[s]]


@kernel
def _pack(
    rules: Rules,
    reward: Floats,
    usable: Flags,
    gamma: float,
    leak: float,
    place: NDArray[np.uint32],
    n_live: int,
    entry_of: NDArray[np.uint32],
    out: Tiles,
) -> int:
    """Returns how many tiles it took.

    An outcome that stays put is solved for: its action is repeated until it leads elsewhere.
    """
    n_tiles = n_live
    end = 1  # targets are numbered as they are met, so that those of earlier actions are told apart
    for s in range(len(place)):
        own = tile = int(place[s])
        if own >= n_live:
            continue
        for first_action in range(0, rules.width, LANES):
            if first_action:
                out.more[tile] = n_tiles
                tile = n_tiles
                n_tiles += 1
            _blank(out, tile, own)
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
                            _blank(out, tile, own)
                        out.target[np.uint32(tile * TARGETS + (end - begin) % TARGETS)] = place[reached]
                        end += 1
                    entry = np.uint32(entry_of[reached] - begin)
                    its = np.uint32(head if entry < TARGETS else second + entry // TARGETS - 1)
                    out.numbers[its, entry % TARGETS, lane] += gamma * rules.prob[k] * repeats
    return n_tiles


@inline
def _blank(out: Tiles, tile: int, own: int) -> None:
    """A tile without actions. Its targets have a chance of 0."""
    for row in range(TARGETS):
        out.target[np.uint32(tile * TARGETS + row)] = own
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
    s = np.uint64(i)
    change = abs(best - values[s])
    values[s] = 0.0 if abs(best) < DENORMAL else best
    return bool(change > precision * abs(best) + floor)


@kernel
def _sweep_until_settled(
    m: Tiles,
    layers: NDArray[np.intp],
    window: int,
    values: Floats,
    precision: float,
    floor: float,
    budget: int,
) -> tuple[bool, int]:
    """Whether the values have settled, and the backups made, which may pass the budget by a round."""
    n = layers[-1]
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
                    moved |= _back_up(m, i, values, precision / 8, floor / 8)
                if moved:
                    settled = min(settled, layer)
            # A layer that has stopped moving may move again once the next one has, so two stay in the window.
            inner = max(inner, settled - 2, outer - window)
        # A sweep in reverse order tests for convergence, and passes on changes that travel inward.
        moved = False
        for i in range(n - 1, -1, -1):
            moved |= _back_up(m, i, values, precision, floor)
        if not moved:
            return True, backups
        backups += n
    return False, backups
