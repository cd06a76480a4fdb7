"""The tree of action sequences from a state, counted exactly however large it is."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from bellmaze.chains.arguments import slot_of, whole
from bellmaze.errors import InputError
from bellmaze.formats import load
from bellmaze.jit import kernel
from bellmaze.progress import report
from bellmaze.world.model import Floats, Ints, Model

MAX_DEPTH = 200
MAX_LISTED = 100_000  # leaves
MAX_ADDITIONS = 3_000_000_000  # of digits, over all levels: a few seconds
DIGIT = 32  # bits. A column of 2³¹ such digits can be added up in 64

Digits = NDArray[np.int64]


class Level(NamedTuple):
    leaves: int
    ended: int  # leaves in a terminal state, at this depth or above it
    states: int  # that the leaves are in
    actions: int  # the most that a state above this depth offers
    chance: bool  # some action above this depth can lead to several states
    same_actions: bool  # every state above this depth offers the actions of the root


class Node(NamedTuple):
    parent: int  # its place in the list; −1 for the root
    slot: int
    action: str
    chance: float  # of this state, given the action


class TreeCounter:
    """Paths are counted by the state that they are in, one level after another.

    A count is a row of digits, so that one compiled loop does the long addition for all states.
    """

    def __init__(self, model: Model, root: int) -> None:
        self.model = model
        self.root = root
        d = model.dynamics
        size = model.n_slots
        # One branch for each action and next state: outcomes that differ only in reward are merged.
        self._branches = csr_array((d.prob, d.next, d.first), (len(d.first) - 1, size), copy=True)
        self._branches.sum_duplicates()
        self._first = self._branches.indptr[:: len(model.actions)].astype(np.int32)
        self._next = self._branches.indices.astype(np.int32)
        self.levels: list[Level] = []
        self._additions = 0
        self._digits: Digits = (np.arange(size) == root).astype(np.int64)[:, None]
        self._shares: list[tuple[Ints, NDArray[np.float32]]] = []
        self._record_level(0, chance=False, same_actions=True)

    def deepen(self, depth: int) -> None:
        while len(self.levels) <= depth:
            report("Counting the tree")
            last = self.levels[-1]
            occupied = self._shares[-1][0]
            offered = self.model.dynamics.n_legal[occupied]
            branches = np.diff(self._first)[occupied]
            bits = (last.leaves * max(1, int(branches.max()))).bit_length()
            additions = self._additions + int(branches.sum()) * self._digits.shape[1]
            if additions > MAX_ADDITIONS:
                raise InputError(
                    f"depth: this world branches too widely to count deeper than {len(self.levels) - 1}"
                )
            self._additions = additions
            below = np.zeros((self.model.n_slots, bits // DIGIT + 1), np.int64)
            _branch(self._first, self._next, occupied, self._digits, below)
            self._digits = below
            allowed = self.model.allowed
            self._record_level(
                max(last.actions, int(offered.max())),
                chance=last.chance or bool((branches > offered).any()),
                same_actions=last.same_actions and bool((allowed[occupied] == allowed[self.root]).all()),
            )

    def shares(self, depth: int) -> Floats:
        """[S] The share of a level's leaves in each slot, and NaN where there is none."""
        shares = np.full(self.model.n_slots, np.nan)
        occupied, part = self._shares[depth]
        shares[occupied] = part
        return shares

    def deepest(self) -> dict[int, int]:
        """The leaves of the last level, by slot."""
        return {s: _as_integer(self._digits[s]) for s in self._shares[-1][0].tolist()}

    def nodes(self, depth: int) -> list[Node]:
        """Level by level."""
        nodes = [Node(-1, self.root, "", 1.0)]
        begin = 0
        branches = self._branches
        for _ in range(depth):
            parents = range(begin, len(nodes))
            begin = len(nodes)
            for parent in parents:
                first_pair = nodes[parent].slot * len(self.model.actions)
                for pair, action in enumerate(self.model.actions, first_pair):
                    for k in range(branches.indptr[pair], branches.indptr[pair + 1]):
                        nodes.append(Node(parent, int(branches.indices[k]), action, float(branches.data[k])))
        return nodes

    def _record_level(self, actions: int, *, chance: bool, same_actions: bool) -> None:
        occupied = np.flatnonzero(self._digits.any(axis=1)).astype(np.int32)
        digits = self._digits[occupied]
        ended = _as_integer(digits[~self.model.acting[occupied]].sum(axis=0))
        leaves = _as_integer(digits.sum(axis=0))
        self.levels.append(Level(leaves, ended, len(occupied), actions, chance, same_actions))
        sizes = np.einsum("sd,d", digits, np.ldexp(1.0, DIGIT * np.arange(1 - digits.shape[1], 1)))
        self._shares.append((occupied, (sizes / sizes.sum()).astype(np.float32)))


def _as_integer(digits: Digits) -> int:
    return sum(digit << DIGIT * place for place, digit in enumerate(digits.tolist()))


@kernel
def _branch(first: Ints, next: Ints, occupied: Ints, above: Digits, below: Digits) -> None:
    places = min(above.shape[1], below.shape[1])
    for s in occupied:
        for k in range(first[s], max(first[s + 1], first[s] + 1)):
            reached = next[k] if k < first[s + 1] else s  # a terminal state's leaves stay
            for place in range(places):
                below[reached, place] += above[s, place]
    for s in range(len(below)):
        for place in range(below.shape[1] - 1):
            below[s, place + 1] += below[s, place] >> DIGIT
            below[s, place] &= (1 << DIGIT) - 1


def is_complete(depth: int, level: Level) -> bool:
    """Whether the tree really holds nᵈ action sequences. It has fewer if a branch ends or offers less."""
    return level.same_actions or (not level.chance and level.leaves == level.actions**depth)


def explain(depth: int, level: Level) -> str:
    """Why the leaves number nᵈ, or more, or fewer."""
    if not level.actions:
        return "Episodes end here, so nothing branches." if depth else "No move has been made yet."
    n = level.actions
    if n == 1:
        text = "There is no choice of action."
    elif is_complete(depth, level):
        text = f"With {n} actions a step, each level has {n} times as many sequences as the last."
    else:
        text = f"Each state branches on its own actions, up to {n} of them."
    if level.chance:
        text += " Chance splits a sequence wherever an action can lead to several states."
    else:
        text += " Each leaf is one sequence of actions."
    if level.ended:
        text += " A branch stops where its episode ends."
    return text


class Tree:
    """A leaf is a sequence of actions and the states that they led to, `depth` long or ended sooner."""

    def __init__(self, model: Model, root: int, depth: int) -> None:
        self._counter = TreeCounter(model, root)
        self.depth = depth
        self._counter.deepen(depth)
        self.levels = self._counter.levels
        self.leaves = self.levels[-1].leaves
        self.sequences = self.levels[-1].actions ** depth
        self.reached = {model.name(s): count for s, count in self._counter.deepest().items()}

    def paths(self) -> list[list[tuple[str, float, str]]]:
        """Each leaf as its steps: (action, chance of the state, state)."""
        if self.leaves > MAX_LISTED:
            raise InputError(f"depth: the tree has over {MAX_LISTED:,} leaves, too many to list")
        nodes = self._counter.nodes(self.depth)
        name = self._counter.model.name
        paths: list[list[tuple[str, float, str]]] = [[]]
        for node in nodes[1:]:
            paths.append([*paths[node.parent], (node.action, node.chance, name(node.slot))])
        parents = {node.parent for node in nodes}
        return [path for place, path in enumerate(paths) if place not in parents]

    def to_dict(self) -> dict[str, Any]:
        return {
            "depth": self.depth,
            "sequences": self.sequences,
            "leaves": self.leaves,
            "ended": self.levels[-1].ended,
            "reached": self.reached,
            "text": explain(self.depth, self.levels[-1]),
        }

    def __repr__(self) -> str:
        return f"<Tree of depth {self.depth}: {self.leaves:,} leaves in {len(self.reached):,} states>"


def tree(world: object, state: str | None = None, depth: int = 2) -> Tree:
    """The tree from a state, or else from the likeliest start."""
    model = load(world).model
    root = int(model.start.argmax()) if state is None else slot_of(model, state)
    return Tree(model, root, whole("depth", depth, MAX_DEPTH))
