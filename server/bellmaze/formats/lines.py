"""Text as numbered lines of cells, whatever separates them."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from bellmaze.errors import InputError
from bellmaze.formats.text import split_row
from bellmaze.progress import report
from bellmaze.world.lazy import lazy
from bellmaze.world.limits import MAX_SIDE

MAX_LINES = 2_000
MAX_LINE_LENGTH = 20_000
READING = "Reading the file"
GAP_ADVICE = "Delete it, or write a dot in each cell that is floor"
UNKNOWN = "\ufffd"  # stands for a cell that holds more than one symbol

_LETTERS = re.compile(r"[a-z\xc0-\uffff][a-z\xc0-\uffff]+")
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}")
_NO_WORDS = {"nan", "null", "none", "inf", "true", "false"}
_QUOTED = re.compile(r"""b?"([^"]*)"|b?'([^']*)'|([^\s,;]+)""")
_DIGITS: dict[float, str] = {digit: str(digit) for digit in range(10)}
_GAPS = str.maketrans(",;|[]", "     ")
_BRACKETS = re.compile(r"^\s*+\[|\][\s,;]*+$")  # round a row that a program has printed
_UNDERLINE = re.compile(r"\s*(-{3,}|={3,})\s*")


def fault(number: int, cause: str) -> InputError:
    return InputError(f"line {number}: {cause}")


def too_large(number: int, size: str) -> InputError:
    return fault(number, f"the maze has {size}; the limit is {MAX_SIDE} cells a side")


@dataclass(frozen=True, eq=False)
class Line:
    number: int
    text: str
    listed: bool = False  # an item of a list, and so certainly a row
    separator: str = ""  # between the cells, if the file is a spreadsheet

    @lazy
    def worded(self) -> bool:
        """Whether it holds a date or a word: three letters with a vowel, or two of another script."""
        start = self.text[:MAX_SIDE].lower()
        return any(map(_is_word, _LETTERS.findall(start))) or _DATE.search(start) is not None

    @lazy
    def fields(self) -> list[str] | None:
        """The cells of a spreadsheet's row or the items of a list, empty ones too. None for plain text."""
        report(READING)
        row = _BRACKETS.sub("", self.text)
        if self.separator != "\t":
            row = row.lstrip("\t")  # indentation
        if self.separator and (self.separator in row or len(row) == 1):
            return _few_enough(self.number, split_row(row, self.separator))
        body = self.text.rstrip(",; \t]").lstrip(" [")
        if "'" in body or '"' in body:
            return ["".join(groups) for groups in _QUOTED.findall(body)]
        return body.split(",") if self.listed and "," in body else None

    @lazy
    def filled_fields(self) -> list[str]:
        return [field for field in self.fields or [] if field.strip()]

    @lazy
    def symbols(self) -> str:
        """One character for each of `fields`: a space where it is empty, and UNKNOWN where it is a word."""
        return _symbols(self.fields or [])

    @lazy
    def is_sheet_row(self) -> bool:
        """Whether it is split into cells that each hold one symbol at most."""
        if len(self.symbols) == 1:
            return len(self.text) == 1  # a lone string such as "  #  " is a whole row, not a padded cell
        return bool(self.symbols) and UNKNOWN not in self.symbols

    @lazy
    def margin(self) -> int:
        """How many empty cells come before the first filled one."""
        return len(self.symbols) - len(self.symbols.lstrip())

    @lazy
    def tokens(self) -> list[str]:
        """Each cell as it is written, from the first that is filled to the last."""
        parts = _few_enough(self.number, self.fields or self.text.translate(_GAPS).split())
        filled = [index for index, part in enumerate(parts) if part.strip()]
        return parts[filled[0] : filled[-1] + 1] if filled else []

    @lazy
    def cells(self) -> str:
        """One character a cell, for the formats in which spaces only separate cells."""
        return self.tokens[0].strip().upper() if len(self.tokens) == 1 else _symbols(self.tokens)

    @lazy
    def drawing(self) -> str:
        """One character a cell, for the formats in which a space is a cell too."""
        return self.full_drawing.rstrip(" " if len(self.symbols) > 1 else ",; ")

    @lazy
    def full_drawing(self) -> str:
        """`drawing` with the spaces at its end."""
        if len(self.symbols) > 1:
            return self.symbols
        drawn = (self.fields[0] if self.fields else self.text).rstrip(",;\t").lstrip(",;")
        return _within_limit(self.number, drawn.expandtabs()).upper()


def _is_word(letters: str) -> bool:
    if letters.isalpha() and not letters[:2].encode("ascii", "ignore"):
        return True
    return len(letters) > 2 and letters not in _NO_WORDS and any(vowel in letters for vowel in "aeiouy")


def _symbols(tokens: list[str]) -> str:
    return "".join(map(_symbol, tokens))


@lru_cache(maxsize=256)
def _symbol(token: str) -> str:
    token = token.strip().strip("'").strip().upper()
    try:
        return _DIGITS.get(float(token.replace(",", ".")), UNKNOWN)
    except ValueError:
        return token if len(token) == 1 else {"": " ", "TRUE": "1", "FALSE": "0"}.get(token, UNKNOWN)


def numbered(text: str, first: int = 1) -> list[Line]:
    """The lines that are not empty, without the dashes that underline a title."""
    lines: list[Line] = []
    number = first
    position = 0
    for match in re.finditer(r"[^\n]+", text):
        number += text.count("\n", position, match.start())
        position = match.start()
        if not (_UNDERLINE.fullmatch(match[0]) and lines and lines[-1].worded):
            add(lines, Line(number, match[0]))
    return lines


def add(lines: list[Line], line: Line) -> None:
    """Appends `line`, unless it is too long or there are too many."""
    report(READING)
    if len(lines) == MAX_LINES:
        raise too_large(line.number, f"more than {MAX_LINES:,} lines")
    # Web pages and Asian keyboards bring no-break spaces and full-width signs.
    text = unicodedata.normalize("NFKC", _within_limit(line.number, line.text))
    lines.append(replace(line, text=_within_limit(line.number, text)))


def skipped(rows: list[Line]) -> list[int]:
    """The number of the first line in each gap between `rows`. The layout of a list leaves no gaps."""
    return [
        above.number + 1
        for above, below in pairwise(rows)
        if below.number > above.number + 1 and not below.listed
    ]


def doubtful_gap(number: int) -> InputError:
    return fault(number, f"this empty line may be a row of floor, or a gap. {GAP_ADVICE}")


def _few_enough(number: int, parts: list[str]) -> list[str]:
    if len(parts) > 2 * MAX_SIDE:
        raise too_large(number, f"{len(parts):,} columns")
    return parts


def _within_limit(number: int, text: str) -> str:
    if len(text) > MAX_LINE_LENGTH:
        raise too_large(number, f"a row of more than {MAX_LINE_LENGTH:,} characters")
    return text
