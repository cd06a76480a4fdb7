"""Text as numbered lines of cells, whatever separates them."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import lru_cache

from bellmaze.errors import InputError
from bellmaze.progress import report
from bellmaze.world.lazy import lazy
from bellmaze.world.limits import MAX_SIDE

MAX_LINES = 2_000
MAX_LINE_LENGTH = 20_000
READING = "Reading the file"
UNKNOWN = "\ufffd"

_LETTERS = re.compile(r"[a-z\xc0-\uffff][a-z\xc0-\uffff]+")
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}")
_NO_WORDS = {"nan", "null", "none", "inf"}
_QUOTED = re.compile(r"""b?"([^"]*)"|b?'([^']*)'|([^\s,;]+)""")
_DIGITS: dict[float, str] = {digit: str(digit) for digit in range(10)}
_GAPS = str.maketrans(",;|[]", "     ")
_RULE = re.compile(r"\s*(-{3,}|={3,})\s*")


def fault(number: int, cause: str) -> InputError:
    return InputError(f"line {number}: {cause}")


def too_large(number: int, size: str) -> InputError:
    return fault(number, f"the maze has {size}; the limit is {MAX_SIDE} cells a side")


@dataclass(frozen=True, eq=False)
class Line:
    number: int
    text: str
    listed: bool = False  # an item of a list, and so certainly a row

    @lazy
    def worded(self) -> bool:
        """Whether it holds a date or a word: three letters with a vowel, or two of another script."""
        start = self.text[:MAX_SIDE].lower()
        return any(map(_is_word, _LETTERS.findall(start))) or _DATE.search(start) is not None

    @lazy
    def fields(self) -> list[str] | None:
        """The parts between quotes or separators, or None where the line has neither."""
        body = self.text.rstrip(",; \t]").lstrip(" [")
        if "'" in body or '"' in body:
            return ["".join(groups) for groups in _QUOTED.findall(body)]
        separator = next((mark for mark in ";\t," if mark in body.lstrip()), None)
        return body.split(separator) if separator else None

    @lazy
    def tokens(self) -> list[str]:
        """Each cell as it is written, where spaces mean nothing."""
        report(READING)
        parts = self.fields or self.text.translate(_GAPS).split()
        if len(parts) > 2 * MAX_SIDE:
            raise too_large(self.number, f"{len(parts):,} columns")
        filled = [index for index, part in enumerate(parts) if part.strip()]
        return parts[filled[0] : filled[-1] + 1] if filled else []

    @lazy
    def cells(self) -> str:
        """One capital or digit a cell, where spaces mean nothing."""
        return self.tokens[0].strip().upper() if len(self.tokens) == 1 else _symbols(self.tokens)

    @lazy
    def drawing(self) -> str:
        """One capital or sign a cell, where a space is a cell too."""
        if self.fields and len(self.fields) > 1:
            return _symbols(self.fields).rstrip()
        drawn = (self.fields[0] if self.fields else self.text).rstrip(",; \t").expandtabs()
        return _short(self.number, drawn).upper()


def _is_word(letters: str) -> bool:
    if letters.isalpha() and not letters[:2].encode("ascii", "ignore"):
        return True
    return len(letters) > 2 and letters not in _NO_WORDS and any(vowel in letters for vowel in "aeiouy")


def _symbols(tokens: list[str]) -> str:
    return "".join(map(_symbol, tokens))


@lru_cache(maxsize=256)
def _symbol(token: str) -> str:
    token = token.strip().upper()
    try:
        return _DIGITS.get(float(token.replace(",", ".")), UNKNOWN)
    except ValueError:
        return token if len(token) == 1 else {"": " ", "TRUE": "1", "FALSE": "0"}.get(token, UNKNOWN)


def numbered(text: str, first: int = 1) -> list[Line]:
    """The lines that are not empty, without the rules that underline a title."""
    lines: list[Line] = []
    number, position = first, 0
    for match in re.finditer(r"[^\n]+", text):
        number += text.count("\n", position, match.start())
        position = match.start()
        if not (_RULE.fullmatch(match[0]) and lines and lines[-1].worded):
            add(lines, Line(number, match[0]))
    return lines


def add(lines: list[Line], line: Line) -> None:
    """Appends `line`, within the limits."""
    report(READING)
    if len(lines) == MAX_LINES:
        raise too_large(line.number, f"more than {MAX_LINES:,} lines")
    # Web pages and Asian keyboards bring no-break spaces and full-width signs.
    text = unicodedata.normalize("NFKC", _short(line.number, line.text))
    lines.append(replace(line, text=_short(line.number, text)))


def _short(number: int, text: str) -> str:
    if len(text) > MAX_LINE_LENGTH:
        raise too_large(number, f"a row of more than {MAX_LINE_LENGTH:,} characters")
    return text
