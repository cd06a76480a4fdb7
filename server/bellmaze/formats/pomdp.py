"""Cassandra's `.pomdp` files, as graph documents. One without observations is an MDP."""

import math
import re
from collections import Counter
from typing import Any

import numpy as np

from bellmaze.errors import unknown
from bellmaze.formats.pomdp_syntax import COMMENT, Words, is_count, is_number
from bellmaze.formats.pomdp_tables import AXES, MAX_TABLE, SUM_TOLERANCE, Entry, Tables
from bellmaze.world import limits
from bellmaze.world.model import Floats

_MAX_COUNT = {"states": limits.MAX_GRAPH_STATES, "actions": limits.MAX_GRAPH_ACTIONS, "observations": 10_000}
_KEYWORDS = {keyword.lower(): keyword for keyword in ("discount", "values", *_MAX_COUNT, "start", *AXES)}
_SIGNATURES = [
    re.compile(rf"{word}(?<!\S{word})[ \t]*+:")
    for word in ("discount", "values", "states", "actions", "observations", "t")
]
_ALL = slice(None)


def recognises(text: str) -> bool:
    if ":" not in text:
        return False
    text = COMMENT.sub("", text).lower()
    return sum(keyword.search(text) is not None for keyword in _SIGNATURES) >= 3


def read(text: str) -> dict[str, Any]:
    return _Reader(Words(text)).document()


class _Reader:
    def __init__(self, words: Words) -> None:
        self.words = words
        self.names: dict[str, dict[str, int]] = {}
        self.entries: dict[str, list[Entry]] = {table: [] for table in AXES}
        self.gamma: float | None = None
        self.sign = 1
        self.start: Floats | None = None
        while words.more():
            self._statement()

    def document(self) -> dict[str, Any]:
        if self.gamma is None:
            raise self.words.fault("the file ends without a line such as discount: 0.95")
        states = self._declared("states")
        self._declared("actions")
        start = np.full(len(states), 1 / len(states)) if self.start is None else self.start
        names = {axis: list(named) for axis, named in self.names.items()}
        return Tables(names, self.entries, start, self.words.line).rules(self.sign) | {
            "start": {state: p for state, p in zip(states, start.tolist(), strict=True) if p},
            "gamma": self.gamma,
        }

    def _statement(self) -> None:
        words = self.words
        word = words.take()
        line = words.line
        keyword = _KEYWORDS.get(word.lower())
        if keyword is None:
            raise words.fault(unknown("keyword", word, _KEYWORDS.values()))
        listing = words.accept("include", "exclude") if keyword == "start" else None
        if keyword in AXES and (fields := words.fields(len(self._axes(keyword)))):
            self._entry(keyword, line, fields)
        elif not words.accept(":"):
            raise words.fault(f"a colon should follow {word}")
        elif keyword in _MAX_COUNT:
            self._declare(keyword)
        elif keyword == "start":
            self._start(listing)
        elif keyword == "discount":
            self.gamma = words.numbers(1, "discount", 0, 1)[0]
        elif kind := words.accept("reward", "rewards", "cost", "costs"):
            self.sign = -1 if kind.startswith("cost") else 1
        else:
            raise words.fault(f"values should be reward or cost, not {words.peek()!r:.40}")

    def _declare(self, kind: str) -> None:
        words = self.words
        if kind in self.names or any(self.entries.values()):
            raise words.fault(f"{kind} should be declared once, before any T, O or R")
        names = words.names()
        counted = len(names) == 1 and is_number(names[0])
        size = (int(names[0]) if is_count(names[0]) else 0) if counted else len(names)
        if not 0 < size <= _MAX_COUNT[kind]:
            raise words.fault(f"{kind} needs a count or a list of names, from 1 to {_MAX_COUNT[kind]:,}")
        for name, times in Counter(names).items():
            if times > 1 or name in ("*", ":") or len(name) > limits.MAX_NAME:
                raise words.fault(f"{name!r:.40} {'is listed twice' if times > 1 else 'cannot be a name'}")
        self.names[kind] = {name: i for i, name in enumerate(map(str, range(size)) if counted else names)}
        actions, states, observations = (len(self.names.get(axis, "1")) for axis in AXES["O"])
        if (entries := actions * states * max(states, observations)) > MAX_TABLE:
            raise words.fault(f"a table of T or O would have {entries:,} entries; the limit is {MAX_TABLE:,}")

    def _declared(self, kind: str) -> dict[str, int]:
        if kind not in self.names:
            raise self.words.fault(f"the {kind} have not been declared yet, by a line such as {kind}: 2")
        return self.names[kind]

    def _axes(self, table: str) -> tuple[str, ...]:
        return AXES["T" if table == "R" and "observations" not in self.names else table]

    def _select(self, kind: str, word: str) -> int | slice:
        """The index that a name or a number stands for, or every index for `*`."""
        names = self._declared(kind)
        if word == "*":
            return _ALL
        if word in names:
            return names[word]
        if is_count(word) and int(word) < len(names):
            return int(word)
        raise self.words.fault(unknown(kind[:-1], word, names), word)

    def _start(self, listing: str | None) -> None:
        words = self.words
        size = len(self._declared("states"))
        if self.start is not None:
            raise words.fault("start is given twice")
        first = words.peek()
        one_state = is_count(first) and not is_number(words.peek(1)) and (size > 1 or first == "0")
        if not listing and words.accept("uniform"):
            weights = np.ones(size)
        elif not listing and is_number(first) and not one_state:
            weights = np.array(words.numbers(size, "start", 0, 1))
            if abs(weights.sum() - 1) > SUM_TOLERANCE:
                raise words.fault(f"the chances of start add up to {weights.sum():.6g}, not 1")
        else:
            weights = np.full(size, float(listing == "exclude"))
            for word in dict.fromkeys(words.names()):
                weights[self._select("states", word)] = listing != "exclude"
            if not weights.any():
                raise words.fault("start leaves no state to start in")
        self.start = weights / weights.sum()

    def _entry(self, table: str, line: int, fields: list[str]) -> None:
        words = self.words
        axes = self._axes(table)
        place = tuple(map(self._select, axes, fields))
        span = (-limits.MAX_REWARD, limits.MAX_REWARD) if table == "R" else (0, 1)
        content: Floats | float | str | None
        if len(place) == len(axes):
            content = words.numbers(1, table, *span)[0]
        else:
            shape = [len(self._declared(axis)) for axis in axes[len(place) :]]
            shorthands = ["uniform"] + ["reset"] * (table == "T") + ["identity"] * (shape[:1] == shape[1:])
            content = None if table == "R" else words.accept(*shorthands)
            if content is None:
                numbers = words.numbers(math.prod(shape), f"the {table} of line {line}", *span)
                content = np.frombuffer(numbers).reshape(shape).copy()
            place += (_ALL,) * len(shape)
        self.entries[table].append(Entry(line, place, content))
