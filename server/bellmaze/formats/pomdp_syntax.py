"""The words of a `.pomdp` file, each with its line."""

import math
import re

import numpy as np

from bellmaze.errors import InputError
from bellmaze.formats.lines import fault
from bellmaze.world.model import Floats

COMMENT = re.compile(r"#.*")
_WORD = re.compile(r"[^\s:]+|:")
_NUMBER = re.compile(r"[-+]?(\d++\.?\d*+|\.\d++)([eE][-+]?\d++)?", re.ASCII)


def is_number(word: str) -> bool:
    return _NUMBER.fullmatch(word) is not None and math.isfinite(float(word))


def is_count(word: str) -> bool:
    return word.isascii() and word.isdigit() and len(word) < 19


class Words:
    """Line breaks mean nothing in this format: a statement ends where the next begins."""

    def __init__(self, text: str) -> None:
        self.words: list[str] = []
        self.lines: list[int] = []
        self.at = 0
        for number, line in enumerate(COMMENT.sub("", text).split("\n"), 1):
            found = _WORD.findall(line)
            self.words += found
            self.lines += [number] * len(found)

    def peek(self, ahead: int = 0) -> str:
        """Empty at the end of the file."""
        return self.words[self.at + ahead] if self.at + ahead < len(self.words) else ""

    def take(self) -> str:
        word = self.peek()
        if not word:
            raise self.fault("the file ends in the middle of a statement")
        self.at += 1
        return word

    def accept(self, *options: str) -> str | None:
        """Takes the next word if it is one of these, in any case."""
        return self.take().lower() if self.peek().lower() in options else None

    @property
    def line(self) -> int:
        """Of the word taken last."""
        return self.lines[max(self.at - 1, 0)] if self.lines else 1

    def fault(self, cause: str | InputError) -> InputError:
        return fault(self.line, str(cause))

    @property
    def between_statements(self) -> bool:
        listing = self.peek().lower() == "start" and self.peek(1).lower() in ("include", "exclude")
        return not self.peek() or self.peek(1) == ":" or listing

    def rest(self) -> list[str]:
        """Takes what is left of this statement."""
        begin = self.at
        while not self.between_statements:
            self.at += 1
        return self.words[begin : self.at]

    def numbers(self, count: int, what: str, low: float, high: float) -> Floats:
        """Takes exactly `count` numbers from `low` to `high`."""
        numbers: list[float] = []
        while len(numbers) < count and not self.between_statements:
            word = self.take()
            if not is_number(word):
                raise self.fault(f"{what} needs a number, not {word!r:.40}")
            if not low <= float(word) <= high:
                raise self.fault(f"{what} should be from {low:g} to {high:g}, not {word:.40}")
            numbers.append(float(word))
        needs = f"{what} needs {count:,} number{'s' * (count > 1)}"
        if len(numbers) < count:
            raise self.fault(f"{needs}, but has {len(numbers):,}")
        if is_number(self.peek()):
            self.take()
            raise self.fault(f"{needs}, but has more")
        return np.array(numbers)
