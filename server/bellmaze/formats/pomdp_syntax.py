"""The words of a `.pomdp` file, taken from its text one after another."""

import math
import re
from array import array

from bellmaze.errors import InputError
from bellmaze.formats.lines import READING, fault
from bellmaze.progress import report
from bellmaze.world.limits import MAX_GRAPH_STATES

COMMENT = re.compile(r"#.*")
BATCH = 50_000  # numbers taken at once
_NUMBER = re.compile(r"[-+]?+(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][-+]?+[0-9]++)?+")
_WORD = re.compile(r"\s*+([^\s:]++|:|)")
_FIELDS = [re.compile(rf"(?:\s*+:\s*+[^\s:]++){{0,{most}}}+") for most in range(5)]
_OPENING = r"[^\s:]++\s*+:|(?i:start\s++(?:in|ex)clude)(?![^\s:])"
_END = re.compile(rf"\s*+(?:{_OPENING}|\Z)")
_NAMES = re.compile(rf"(?:\s*+(?!{_OPENING})(?:[^\s:]++|:)){{0,{MAX_GRAPH_STATES + 1}}}+")
_NUMBERS = re.compile(rf"(?:\s*+{_NUMBER.pattern}(?!\S|\s*+:)){{0,{BATCH}}}+")


def is_number(word: str) -> bool:
    return _NUMBER.fullmatch(word) is not None and math.isfinite(float(word))


def is_count(word: str) -> bool:
    return word.isascii() and word.isdigit() and len(word) < 19


class Words:
    """Line breaks mean nothing in this format: a statement ends where the next begins."""

    def __init__(self, text: str) -> None:
        self.text = COMMENT.sub("", text).rstrip()
        self.at = 0
        self._line = 1
        self._counted = 0

    def more(self) -> bool:
        report(READING, self.at / (len(self.text) + 1))
        return self.at < len(self.text)

    def peek(self, ahead: int = 0) -> str:
        """The next word, or one further `ahead`, without taking it. At the end of the file it is empty."""
        word = self._match(_WORD, self.at)
        for _ in range(ahead):
            word = self._match(_WORD, word.end())
        return word[1]

    def take(self) -> str:
        word = self._take(_WORD).lstrip()
        if not word:
            raise self.fault("the file ends in the middle of a statement")
        return word

    def accept(self, *options: str) -> str | None:
        """Takes the next word if it is one of these, in any case."""
        return self.take().lower() if self.peek().lower() in options else None

    @property
    def line(self) -> int:
        """The line number of the word that was taken last."""
        self._line += self.text.count("\n", self._counted, self.at)
        self._counted = self.at
        return self._line

    def fault(self, cause: str | InputError, word: str = "") -> InputError:
        """An error at the line of the word taken last, or at that of `word`, earlier in this statement."""
        since = self.text.rfind(word, 0, self.at)
        return fault(self.line - self.text.count("\n", since, self.at), str(cause))

    def fields(self, most: int) -> list[str]:
        """Takes up to `most` words that each follow a colon."""
        fields = self._take(_FIELDS[most]).replace(":", " ").split()
        if len(fields) < most and self.accept(":"):
            fields.append(self.take())
        return fields

    def names(self) -> list[str]:
        """Takes the rest of this statement. A list that is too long is cut one name past the limit."""
        return self._take(_NAMES).replace(":", " : ").split()

    def numbers(self, count: int, what: str, low: float, high: float) -> "array[float]":
        """Takes exactly `count` numbers from `low` to `high`."""
        numbers = array("d")
        while True:
            run = self._match(_NUMBERS, self.at)
            batch = [*map(float, run[0].split())]
            if not (0 < len(batch) <= count - len(numbers) and low <= min(batch) and max(batch) <= high):
                raise self._first_fault(count, len(numbers), what, low, high)
            numbers.fromlist(batch)
            self.at = run.end()
            if len(numbers) == count and (len(batch) < BATCH or not is_number(self.peek())):
                return numbers
            self.more()

    def _first_fault(self, count: int, taken: int, what: str, low: float, high: float) -> InputError:
        needs = f"{what} needs {count:,} number{'s' * (count > 1)}"
        while not _END.match(self.text, self.at):
            word = self.take()
            if taken == count:
                return self.fault(f"{needs}, but has more")
            if not is_number(word):
                return self.fault(f"{what} needs a number, not {word!r:.40}")
            if not low <= float(word) <= high:
                return self.fault(f"{what} should be from {low:g} to {high:g}, not {word:.40}")
            taken += 1
        return self.fault(f"{needs}, but has {taken:,}")

    def _take(self, pattern: re.Pattern[str]) -> str:
        match = self._match(pattern, self.at)
        self.at = match.end()
        return match[0]

    def _match(self, pattern: re.Pattern[str], at: int) -> re.Match[str]:
        match = pattern.match(self.text, at)
        assert match  # every pattern here also matches the empty string
        return match
