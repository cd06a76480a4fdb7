"""Finding the grid among titles and prose, without mistaking a damaged row for either."""

from collections import Counter
from dataclasses import dataclass
from itertools import groupby

from bellmaze.errors import InputError
from bellmaze.formats.lines import READING, UNKNOWN, Line, fault, too_large
from bellmaze.progress import report
from bellmaze.world.limits import MAX_SIDE

STARTS = "SA"
GOALS = "GEFB"


def _count(cells: str, symbols: str) -> int:
    return sum(map(cells.count, symbols))


@dataclass(frozen=True)
class Alphabet:
    """The symbols of one format. `bulk` fills most of a grid, and `marks` are the rare ones."""

    title: str
    bulk: str
    marks: str
    spaces_are_cells: bool = False  # and not separators

    def cells(self, line: Line) -> str:
        report(READING)
        return line.drawing if self.spaces_are_cells else line.cells

    def score(self, lines: list[Line]) -> int:
        """How much of the text is written in this alphabet."""
        total = 0
        for line in lines:
            written = self.cells(line)[:MAX_SIDE].replace(" ", "")
            bulk = _count(written, self.bulk)
            if self._is_row(line):
                total += bulk + len(written)
            elif 2 * bulk > len(written):
                total += bulk
        return total

    def find(self, lines: list[Line]) -> list[Line]:
        """The longest run of rows. Any other line that looks like a row is refused as a damaged one."""
        lines = [line for line in lines if line.tokens or self.cells(line).strip()]
        runs = [list(run) for is_row, run in groupby(lines, self._is_row) if is_row]
        rows = max(runs, key=lambda run: sum(len(self.cells(line)) for line in run), default=[])
        width = self.width(rows)
        beside = (lines.index(rows[0]) - 1, lines.index(rows[-1]) + 1) if rows else ()
        span = [
            index
            for index, line in enumerate(lines)
            if (beside and beside[0] < index < beside[1]) or self._resembles_row(line, width, index in beside)
        ]
        for line in lines[span[0] : span[-1] + 1] if span else []:
            if not self._is_row(line):
                raise self._damaged_row(line)
        if len(rows) * width < 2:
            raise InputError(f"no line is a row of {self.title}")
        return rows

    def width(self, rows: list[Line]) -> int:
        """The width that most rows have."""
        return Counter(len(self.cells(line)) for line in rows).most_common(1)[0][0] if rows else 0

    def rectangle(self, rows: list[Line]) -> list[str]:
        """The cells of rows that must all be equally long."""
        width = self.width(rows)
        margin = min(line.margin for line in rows)
        for line in rows:
            if (length := len(self.cells(line))) != width:
                raise fault(line.number, f"this row has {length} cells, but the others have {width}")
            if line.margin > margin:
                raise fault(line.number, f"cell {margin + 1} is empty, but other rows begin there")
        return checked(rows, [self.cells(line) for line in rows])

    def _spells(self, cells: str) -> bool:
        return not cells.strip(self.bulk + self.marks)

    def _is_row(self, line: Line) -> bool:
        cells = self.cells(line)
        marks = _count(cells, self.marks)
        bulk = _count(cells, self.bulk.strip())
        # A word such as "Test" or "BASE" may be spelt mostly in marks. "SOOG" is a row all the same.
        mostly_marks = marks >= bulk if line.text.istitle() else marks > 2 * bulk
        return self._spells(cells) and not (mostly_marks and line.worded)

    def _resembles_row(self, line: Line, width: int, beside: bool) -> bool:
        """Whether `line` is more likely a damaged row than a title. `beside` says it touches the grid."""
        cells = self.cells(line)
        body = cells.strip()
        bulk = _count(body, self.bulk.strip())
        known = _count(body, self.bulk + self.marks)
        if line.listed or (line.is_sheet_row and len(line.symbols) > 1):
            return True
        if not beside:
            return 2 * len(body) > width and 2 * bulk > len(body)
        fits = abs(len(cells) - width) <= 1
        if not line.worded:
            return len(cells) == width or 2 * known >= len(body) or (fits and known > 0)
        # A title such as "Easy stage" is full of marks by chance, but it mixes small letters and capitals.
        one_case = line.text.isupper() or line.text.islower()
        if 2 * (known if fits and one_case else bulk) > len(body):
            return True
        # A whole row with a remark before or after it.
        ends = (line.text.upper(), cells)
        parts = [part for text in ends for part in (text[:width], text[-width:])]
        return width > 2 and any(self._spells(part) and _count(part, self.bulk.strip()) > 1 for part in parts)

    def _damaged_row(self, line: Line) -> InputError:
        cells = self.cells(line)
        column = len(cells) - len(cells.lstrip(self.bulk + self.marks))
        if column == len(cells):
            return fault(line.number, f"{line.text.strip()!r:.40} stands between the rows of {self.title}")
        written = cells[column]
        parts = (line.fields or []) if self.spaces_are_cells else line.tokens
        if written == UNKNOWN and column < len(parts):
            written = parts[column].strip()
        found = f"holds {written!r:.30}" if written.strip() else "is empty"
        symbols = " ".join((self.bulk + self.marks).replace(" ", ""))
        column += 0 if self.spaces_are_cells else line.margin
        return fault(line.number, f"cell {column + 1} {found}, but {self.title} is made of {symbols}")


def checked(lines: list[Line], rows: list[str]) -> list[str]:
    """Returns `rows`. Refuses too many or too long ones, and two mazes with a gap between them."""
    if max(len(rows), len(rows[0])) > MAX_SIDE:
        raise too_large(lines[0].number, f"{len(rows):,}×{len(rows[0]):,} cells")
    starts = [index for index, row in enumerate(rows) if "S" in row]
    for index in range(starts[0], starts[-1]) if starts else ():
        if lines[index + 1].number > lines[index].number + 1:
            halves = "".join(rows[: index + 1]), "".join(rows[index + 1 :])
            if all(_count(half, GOALS) for half in halves):
                raise fault(lines[index + 1].number, "a second maze seems to begin here; keep only one")
    return rows


def mark_tiles(lines: list[Line], rows: list[str], starts: str = STARTS) -> dict[str, str]:
    """The tile for each letter that marks a start or a goal. Two letters for either are refused."""
    tiles = {}
    for tile, role, letters in (("S", "start", starts), ("G", "goal", GOALS)):
        uses = [
            (line, mark) for line, row in zip(lines, rows, strict=True) for mark in letters if mark in row
        ]
        for line, mark in uses:
            if mark != uses[0][1]:
                raise fault(line.number, f"both {uses[0][1]} and {mark} could mark the {role}; keep to one")
            tiles[mark] = tile
    return tiles


def translate(rows: list[str], tiles: dict[str, str]) -> list[str]:
    table = str.maketrans(tiles)
    return [row.translate(table) for row in rows]
