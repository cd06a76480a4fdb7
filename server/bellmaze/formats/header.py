"""Lines beside a grid that state its size, its start or its goal."""

import re
from typing import NamedTuple

from bellmaze.formats.lines import Line, fault
from bellmaze.world.limits import MAX_SIDE

_NAMES = {
    "size": ("size", "shape", "dimensions"),
    "height": ("height", "rows"),
    "width": ("width", "cols", "columns"),
    "start": ("start", "source", "entrance"),
    "goal": ("goal", "end", "finish", "exit", "target", "destination"),
}
KEYS = {name: key for key, names in _NAMES.items() for name in names}
_NUMBERS = r"(-?\d++)(?:[ \t,;x×]++(-?\d++))?"
_ENTRY = re.compile(
    rf"[\W_]*+({'|'.join(KEYS)})"
    rf"(?:[ _]?(?:at|cell|point|position|pos))?[^\w-]*+{_NUMBERS}[^\w-]*+",
    re.I | re.A,
)
# A size or a place that `_ENTRY` cannot read, such as `height 1e10` or `rows: 3,000,000`.
_UNREADABLE = re.compile(rf"[\W_]*+({'|'.join(KEYS)})\W*+\d[\d\We]*+", re.I | re.A)
_MAX_DIGITS = 9
_BOTH = re.compile(r"^\s*+(\w++), *+(\w++) *+= *+(\([^()]*+\)),")  # start, goal = (0, 0), (4, 4)
# A long run of 0 and 1 is a row of a packed matrix, and no number.
_BARE = re.compile(rf"""[ \t(\["]*+(?![0-3]{{10,}}+\W*+$){_NUMBERS}[\s,;)\]"]*+""", re.I)


class Entry(NamedTuple):
    line: int
    numbers: tuple[int, ...]


def _entry(line: Line, match: re.Match[str]) -> Entry:
    numbers = [number for number in match.groups()[-2:] if number]
    for number in numbers:
        if len(number) > _MAX_DIGITS:
            cause = f"{number!r:.30} is too large for a size or a place; the limit is {MAX_SIDE} cells a side"
            raise fault(line.number, cause)
    return Entry(line.number, tuple(map(int, numbers)))


class Header:
    """Each `take` method records the header lines of one kind, and returns the remaining lines."""

    def __init__(self) -> None:
        self.entries: dict[str, Entry] = {}
        self._columns_first = False

    def take_named(self, lines: list[Line]) -> list[Line]:
        """Lines such as `height 49` or `start = (0, 0)  # top left`."""
        others = []
        for line in lines:
            text = line.text.lstrip("#/ ").partition("#")[0] if line.worded and not line.listed else ""
            text = _BOTH.sub(r"\1 \3 \2", text)
            matches = []
            position = 0
            while match := _ENTRY.match(text, position):
                matches.append(match)
                position = match.end()
            if not matches or position < len(text):
                if _UNREADABLE.fullmatch(text):
                    advice = f"Write whole numbers of at most {MAX_SIDE}"
                    raise fault(line.number, f"cannot read {text.strip()!r:.40}. {advice}")
                others.append(line)
                continue
            for match in matches:
                key = KEYS[match[1].lower()]
                entry = _entry(line, match)
                first = self.entries.setdefault(key, entry)
                if first.numbers != entry.numbers:
                    raise fault(line.number, f"line {first.line} has already given another {key}")
        return others

    def take_bare(self, lines: list[Line], width: int) -> list[Line]:
        """Lines of one or two numbers round a grid of `width`: its size, then its start and goal."""
        grid = [index for index, line in enumerate(lines) if len(line.cells) == width and not line.worded]
        if not grid:
            return lines
        # A size such as `3x3` or `3 2` can be as long as the rows below it.
        sizes = [sorted(entry.numbers) for entry in _bare_entries([lines[grid[0]]])]
        if len(grid) > 2 and sizes == [sorted((len(grid) - 1, width))]:
            del grid[0]
        above = _bare_entries(lines[: grid[0]])
        below = _bare_entries(lines[grid[-1] + 1 :])
        # One short line below is more likely a row that was cut off.
        entries = above + below if [len(entry.numbers) for entry in below] == [2, 2] else above
        taken = {entry.line for entry in entries}
        counts = [len(entry.numbers) for entry in entries]
        if counts[:2] == [1, 1]:
            entries[:2] = [Entry(entries[0].line, entries[0].numbers + entries[1].numbers)]
        sized = (
            len(entries) != 2 or counts[0] == 1 or sorted(entries[0].numbers) == sorted((len(grid), width))
        )
        keys = ("size", "start", "goal") if sized else ("start", "goal")
        if len(entries) > len(keys):
            raise fault(entries[0].line, "these short lines are neither rows nor a size, a start and a goal")
        self.entries = dict(zip(keys, entries, strict=False)) | self.entries
        return [line for line in lines if line.listed or line.number not in taken]

    def check_size(self, height: int, width: int) -> None:
        fitting: dict[str, list[tuple[int, ...]]] = {
            "height": [(height,)],
            "width": [(width,)],
            "size": [(height, width), (width, height), (height,)],
        }
        for key, (line, numbers) in self.entries.items():
            if key in fitting and numbers not in fitting[key]:
                stated = "×".join(map(str, numbers))
                raise fault(line, f"read as the {key}, this says {stated}, but the grid is {height}×{width}")
            if key == "size":
                self._columns_first = numbers[0] != height

    def cell(self, key: str, height: int, width: int) -> tuple[int, int]:
        """The row and column of the start or goal, which are written in the same order as the size."""
        line, numbers = self.entries[key]
        if len(numbers) != 2:
            raise fault(line, f"the {key} needs a row and a column")
        row, column = reversed(numbers) if self._columns_first else numbers
        if not (0 <= row < height and 0 <= column < width):
            raise fault(
                line, f"the {key} {row},{column} is outside the {height}×{width} grid, counting from 0"
            )
        return row, column


def _bare_entries(lines: list[Line]) -> list[Entry]:
    matches = [(line, _BARE.fullmatch(line.text)) for line in lines if not line.listed]
    return [_entry(line, match) for line, match in matches if match]
