"""Cassandra's `.pomdp` files, as graph documents. One without observations is an MDP."""

import re
from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from bellmaze.errors import InputError, unknown
from bellmaze.formats.lines import fault
from bellmaze.formats.pomdp_syntax import COMMENT, Words, is_count, is_number
from bellmaze.world import limits
from bellmaze.world.model import Floats

ROUGHLY = 0.015  # how far from 1 a row may add up: files write a third as 0.33
MAX_TABLE = 25_000_000  # entries of T, O or R
MAX_WRITTEN = 8 * MAX_TABLE  # entries that all statements together may set
MAX_CHANCES = 1_000_000  # above 0, in T or in O
_MOST = {"states": limits.MAX_GRAPH_STATES, "actions": limits.MAX_GRAPH_ACTIONS, "observations": 10_000}
_AXES = {
    "T": ("actions", "states", "states"),
    "O": ("actions", "states", "observations"),
    "R": ("actions", "states", "states", "observations"),
}
_KEYWORDS = ("discount", "values", *_MOST, "start", *_AXES)
_TELLING = re.compile(r"(?<!\S)(discount|values|states|actions|observations|t)[ \t]*+:", re.IGNORECASE)

Index = tuple[int | slice, ...]


class _Entry(NamedTuple):
    """One `T`, `O` or `R` statement."""

    line: int
    place: Index  # with a slice for each `*`, and for each axis that the numbers run along
    content: Floats | str  # numbers, or a word that stands for them


def recognises(text: str) -> bool:
    return len({word.lower() for word in _TELLING.findall(COMMENT.sub("", text))}) >= 3


def read(text: str) -> dict[str, Any]:
    return _Reader(Words(text)).document()


class _Reader:
    def __init__(self, words: Words) -> None:
        self.words = words
        self.names: dict[str, dict[str, int]] = {}
        self.entries: dict[str, list[_Entry]] = {table: [] for table in _AXES}
        self.gamma: float | None = None
        self.sign, self.written = 1, 0
        self.start: Floats | None = None
        while words.peek():
            self._statement()

    def document(self) -> dict[str, Any]:
        if self.gamma is None:
            raise self.words.fault("the file ends without a line such as discount: 0.95")
        states, actions = list(self._declared("states")), list(self._declared("actions"))
        start = np.full(len(states), 1 / len(states)) if self.start is None else self.start
        T = self._chances("T", np.ones((len(actions), len(states)), np.bool_), start)
        seen = list(self.names.get("observations", ()))
        Z = self._chances("O", np.asarray(T.any(axis=1)), start) if seen else np.ones((*T.shape[:2], 1))

        graph: dict[str, Any] = {state: {action: [] for action in actions} for state in states}
        for a, s, s_next, p, r in zip(*_listed(T), self._rewards(T, Z).tolist(), strict=True):
            graph[states[s]][actions[a]].append([p, states[s_next], r])
        observations: dict[str, Any] = {}
        for a, s_next, o, p in zip(*_listed(Z), strict=True) if seen else ():
            observations.setdefault(actions[a], {}).setdefault(states[s_next], {})[seen[o]] = p
        return {
            "states": graph,
            "start": {states[s]: p for s, p in zip(*_listed(start), strict=True)},
            "observations": observations or None,
            "gamma": self.gamma,
        }

    def _statement(self) -> None:
        words = self.words
        word = words.take()
        keyword = next((known for known in _KEYWORDS if known.lower() == word.lower()), None)
        if keyword is None:
            raise words.fault(unknown("keyword", word, _KEYWORDS))
        listing = words.accept("include", "exclude") if keyword == "start" else None
        if not words.accept(":"):
            raise words.fault(f"a colon should follow {word}")
        if keyword in _AXES:
            self._entry(keyword)
        elif keyword in _MOST:
            self._declare(keyword)
        elif keyword == "start":
            self._start(listing)
        elif keyword == "discount":
            self.gamma = float(words.numbers(1, "discount", 0, 1)[0])
        elif kind := words.accept("reward", "rewards", "cost", "costs"):
            self.sign = -1 if kind.startswith("cost") else 1
        else:
            raise words.fault(f"values should be reward or cost, not {words.peek()!r:.40}")

    def _declare(self, kind: str) -> None:
        words = self.words
        if kind in self.names or any(self.entries.values()):
            raise words.fault(f"{kind} should be declared once, before any T, O or R")
        names = words.rest()
        counted = len(names) == 1 and is_number(names[0])
        size = (int(names[0]) if is_count(names[0]) else 0) if counted else len(names)
        if not 0 < size <= _MOST[kind]:
            raise words.fault(f"{kind} needs a count or a list of names, from 1 to {_MOST[kind]:,}")
        for name, times in Counter(names).items():
            if times > 1 or name in ("*", ":") or len(name) > limits.MAX_NAME:
                raise words.fault(f"{name!r:.40} {'is listed twice' if times > 1 else 'cannot be a name'}")
        self.names[kind] = {name: i for i, name in enumerate(map(str, range(size)) if counted else names)}
        actions, states, seen = (len(self.names.get(axis, "1")) for axis in _AXES["O"])
        if (entries := actions * states * max(states, seen)) > MAX_TABLE:
            raise words.fault(f"a table of T or O would have {entries:,} entries; the limit is {MAX_TABLE:,}")

    def _declared(self, kind: str) -> dict[str, int]:
        if kind not in self.names:
            raise self.words.fault(f"the {kind} have not been declared yet, by a line such as {kind}: 2")
        return self.names[kind]

    def _select(self, kind: str) -> int | slice:
        """Takes a name, a number or `*`."""
        names, word = self._declared(kind), self.words.take()
        if word == "*":
            return slice(None)
        if word in names:
            return names[word]
        if is_count(word) and int(word) < len(names):
            return int(word)
        raise self.words.fault(unknown(kind[:-1], word, names))

    def _start(self, listing: str | None) -> None:
        words, size = self.words, len(self._declared("states"))
        first = words.peek()
        one_state = is_count(first) and not is_number(words.peek(1)) and (size > 1 or first == "0")
        if not listing and words.accept("uniform"):
            weights = np.ones(size)
        elif not listing and is_number(first) and not one_state:
            weights = words.numbers(size, "start", 0, 1)
            if abs(weights.sum() - 1) > ROUGHLY:
                raise words.fault(f"the chances of start add up to {weights.sum():.6g}, not 1")
        else:
            weights = np.full(size, float(listing == "exclude"))
            while not words.between_statements:
                weights[self._select("states")] = listing != "exclude"
            if not weights.any():
                raise words.fault("start leaves no state to start in")
        self.start = weights / weights.sum()

    def _entry(self, table: str) -> None:
        words, line = self.words, self.words.line
        axes = _AXES[table] if "observations" in self.names or table != "R" else _AXES["T"]
        index = [self._select(axes[0])]
        while len(index) < len(axes) and words.accept(":"):
            index.append(self._select(axes[len(index)]))
        shape = [len(self._declared(axis)) for axis in axes[len(index) :]]
        shorthands = ["uniform"] * bool(shape) + ["reset"] * (bool(shape) and table == "T")
        shorthands += ["identity"] * (len(shape) == 2 and shape[0] == shape[1])
        content: Floats | str | None = None if table == "R" else words.accept(*shorthands)
        if content is None:
            span = (-limits.MAX_REWARD, limits.MAX_REWARD) if table == "R" else (0, 1)
            what = f"the {table} of line {line}" if shape else table
            content = words.numbers(int(np.prod(shape)), what, *span).reshape(shape)
        self.entries[table].append(_Entry(line, (*index, *[slice(None)] * len(shape)), content))

    def _book(self, entry: _Entry, size: int) -> None:
        self.written += size
        if self.written > MAX_WRITTEN:
            raise fault(
                entry.line, f"the statements so far set more than the limit of {MAX_WRITTEN:,} entries"
            )

    def _chances(self, table: str, needed: Any, start: Floats) -> Floats:
        """T or O with its `needed` rows adding up to 1, and the others empty. Later statements win."""
        chances = np.zeros([len(self.names[axis]) for axis in _AXES[table]])
        lines, width = np.zeros(needed.shape, np.int64), chances.shape[2]
        for entry in self.entries[table]:
            self._book(entry, chances[entry.place].size)
            content = entry.content
            if isinstance(content, str):
                rows = np.full(width, 1 / width) if content == "uniform" else start
                content = np.eye(width) if content == "identity" else rows
            chances[entry.place], lines[entry.place[:2]] = content, entry.line
        totals = chances.sum(axis=2)
        for a, s in np.argwhere(needed & (np.abs(totals - 1) > ROUGHLY))[:1]:
            row = f"{table}: {list(self.names['actions'])[a]} : {list(self.names['states'])[s]}"
            if not lines[a, s]:
                raise self.words.fault(f"the file ends without giving {row}")
            raise fault(lines[a, s], f"the chances of {row} add up to {totals[a, s]:.6g}, not 1")
        chances /= np.where(needed, totals, np.inf)[..., None]
        if (count := np.count_nonzero(chances)) > MAX_CHANCES:
            raise InputError(f"{table} has {count:,} chances above 0; the limit is {MAX_CHANCES:,}")
        return chances

    def _rewards(self, T: Floats, Z: Floats) -> Floats:
        """The reward of each outcome in T. One that depends on the observation becomes its expectation."""
        a, s, s_next = np.nonzero(T)
        outcome = np.full(T.shape, len(a), np.int32)  # what cannot happen is written to a spare row
        outcome[a, s, s_next] = np.arange(len(a))
        by_observation = [e for e in self.entries["R"] if len(e.place) > 3 and _tells_observations_apart(e)]
        width = Z.shape[2] if by_observation else 1
        if len(a) * width > MAX_TABLE:
            raise fault(
                by_observation[0].line, f"rewards by observation pass the limit of {MAX_TABLE:,} entries"
            )
        rewards = np.zeros((len(a) + 1, width))
        for entry in self.entries["R"]:
            rows = outcome[entry.place[:3]]
            self._book(entry, rows.size * width)
            rewards[rows, entry.place[3] if len(entry.place) > 3 else 0] = entry.content
        rewards = rewards[:-1]
        extra = ((rewards - rewards[:, :1]) * Z[a, s_next, :width]).sum(axis=1) if by_observation else 0
        return np.asarray(self.sign * (rewards[:, 0] + extra) + 0.0)


def _tells_observations_apart(entry: _Entry) -> bool:
    return np.ndim(entry.content) > 0 or isinstance(entry.place[3], int)


def _listed(table: Floats) -> list[list[Any]]:
    """The indices and the values of the entries above 0."""
    places = np.nonzero(table)
    return [column.tolist() for column in (*places, table[places])]
