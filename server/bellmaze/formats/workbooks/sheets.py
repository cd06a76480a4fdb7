"""The texts, fills and borders of a workbook's cells."""

import colorsys
import warnings
import zipfile
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cache
from io import BytesIO
from itertools import product
from typing import Any, NamedTuple

from openpyxl import load_workbook
from openpyxl.styles.colors import COLOR_INDEX
from openpyxl.utils import get_column_letter, range_boundaries
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser
from openpyxl.xml.functions import fromstring

from bellmaze.errors import InputError
from bellmaze.formats.kinds import check_unpacked_size, unpacking
from bellmaze.formats.lines import READING
from bellmaze.progress import report
from bellmaze.world.limits import MAX_SIDE

MAX_SPAN = MAX_SIDE + 100  # rows or columns in use, which leaves room for titles
MAX_CELLS = 600_000  # of all sheets together
MAX_COLUMNS = 16_384  # that Excel has
MAX_TAGS = {"sheets": 2_000_000, "styles and texts": 300_000}

Place = tuple[int, int]  # row and column, counted from 1
Colour = tuple[int, int, int]
WHITE = (255, 255, 255)
_SIDES = ("top", "bottom", "left", "right")
_WEIGHTS = {None: 0, "hair": 1, "thin": 1, "dotted": 1, "dashed": 1}  # any other line is heavy
# A style counts the theme's colours in this order, which is not the one in which the theme lists them.
_THEME_ORDER = ("lt1", "dk1", "lt2", "dk2", *(f"accent{n}" for n in range(1, 7)), "hlink", "folHlink")


class Style(NamedTuple):
    fill: Colour
    borders: tuple[int, ...]  # top, bottom, left and right: 0 for no line, 1 for thin and 2 for heavy


@dataclass
class Sheet:
    hidden: bool
    texts: dict[Place, str] = field(default_factory=dict)
    fills: dict[Place, Colour] = field(default_factory=dict)  # other than white
    borders: dict[Place, tuple[int, ...]] = field(default_factory=dict)
    blanks: set[Place] = field(default_factory=set)  # cells that were written, but hold nothing

    def paint(self, place: Place, style: Style) -> None:
        if style.fill != WHITE:
            self.fills[place] = style.fill
        if any(style.borders):
            self.borders[place] = style.borders


def address(place: Place) -> str:
    return f"{get_column_letter(place[1])}{place[0]}"


def bounds(places: Collection[Place]) -> tuple[range, range]:
    """The rows and columns that hold `places`."""
    used = ({place[axis] for place in places} for axis in (0, 1))
    rows, columns = (range(min(numbers), max(numbers) + 1) for numbers in used)
    if max(len(rows), len(columns)) > MAX_SPAN:
        corners = f"{address((rows[0], columns[0]))} to {address((rows[-1], columns[-1]))}"
        raise InputError(f"the cells from {corners} are in use; the limit is {MAX_SIDE} cells a side")
    return rows, columns


def read_sheets(content: bytes) -> dict[str, Sheet]:
    with unpacking("workbook"), warnings.catch_warnings(action="ignore"):
        check_unpacked_size(content, "workbook")
        _check_markup(content)
        book = _Book(load_workbook(BytesIO(content), read_only=True, data_only=True, keep_links=False))
        return {source.title: book.sheet(source) for source in book.source.worksheets}


def _check_markup(content: bytes) -> None:
    """Parsing takes its time by the tag, and a tag may be as short as four bytes."""
    archive = zipfile.ZipFile(BytesIO(content))
    tags: Counter[str] = Counter()
    for name in archive.namelist():
        if "/media/" not in name:
            tags["sheets" if "/worksheets/" in name else "styles and texts"] += archive.read(name).count(b"<")
    for part, limit in MAX_TAGS.items():
        if tags[part] > limit:
            raise InputError(f"the {part} of this workbook have over {limit:,} XML tags, which is the limit")


class _Parser(WorkSheetParser):  # type: ignore[misc]
    def parse_cell(self, element: Any) -> Any:
        cell = super().parse_cell(element)
        if self.col_counter > MAX_COLUMNS:
            raise ValueError("a row is longer than a sheet")
        # A script writes a formula without its result. A result that is an empty string has the type str.
        if cell["value"] is None and element.find(FORMULA_TAG) is not None and element.get("t") != "str":
            place = address((cell["row"], cell["column"]))
            raise InputError(f"cell {place} holds a formula without a result. Open the workbook and save it")
        return cell


class _Book:
    """openpyxl's own sheets make an object of every cell in a range, however vast. Its parser does not."""

    def __init__(self, source: Any) -> None:
        self.source = source
        self.style = cache(self._style)
        self._theme = _theme_colours(source.loaded_theme)
        self._cells = 0

    def sheet(self, source: Any) -> Sheet:
        sheet = Sheet(hidden=source.sheet_state != "visible")
        parser = _Parser(source._get_source(), source._shared_strings, data_only=True)
        written = set()
        for _, cells in parser.parse():
            self._count(len(cells) or 1)
            for cell in cells:
                place = cell["row"], cell["column"]
                written.add(place)
                text = "" if cell["value"] is None else str(cell["value"])
                if text.strip():
                    sheet.texts[place] = text.replace("\n", " ")
                elif text or not cell["style_id"]:
                    sheet.blanks.add(place)
                if cell["style_id"]:
                    sheet.paint(place, self.style(cell["style_id"]))
        for merged in parser.merged_cells.mergeCell if parser.merged_cells else []:
            left, top, right, bottom = map(_given, range_boundaries(merged.ref))
            if (top, left) in sheet.fills:
                places = self._area(range(top, bottom + 1), range(left, right + 1))
                sheet.fills |= dict.fromkeys(places, sheet.fills[top, left])
        for place, style in list(self._painted_lines(parser, sheet)):
            if place not in written:
                sheet.fills[place] = style.fill
        return sheet

    def _painted_lines(self, parser: Any, sheet: Sheet) -> Iterator[tuple[Place, Style]]:
        """The cells of whole rows and columns that are painted, as far as the rest of the maze reaches."""
        rows = {
            range(int(number), int(number) + 1): self.style(int(row.get("s", 0)))
            for number, row in parser.row_dimensions.items()
        }
        columns = {
            range(int(column["min"]), int(column["max"]) + 1): self.style(int(column.get("style", 0)))
            for column in parser.column_dimensions.values()
        }
        rows, columns = (
            {span: style for span, style in lines.items() if style.fill != WHITE and len(span) <= MAX_SIDE}
            for lines in (rows, columns)
        )
        used = sheet.fills.keys() | sheet.texts.keys()
        if not used or not (rows or columns):
            return
        row, column = min(used)
        used |= {(number, column) for span in rows for number in span}
        used |= {(row, number) for span in columns for number in span}
        all_rows, all_columns = bounds(used)
        for span, style in columns.items():
            yield from ((place, style) for place in self._area(all_rows, span))
        for span, style in rows.items():
            yield from ((place, style) for place in self._area(span, all_columns))

    def _area(self, rows: range, columns: range) -> Iterator[Place]:
        self._count(len(rows) * len(columns))
        return product(rows, columns)

    def _count(self, cells: int) -> None:
        report(READING)
        self._cells += cells
        if self._cells > MAX_CELLS:
            raise InputError(f"this workbook has more than {MAX_CELLS:,} cells, which is the limit")

    def _style(self, index: int) -> Style:
        ids = self.source._cell_styles[index]
        fill = self.source._fills[ids.fillId]
        border = self.source._borders[ids.borderId]
        lines = [getattr(border, side) for side in _SIDES]
        weights = tuple(_WEIGHTS.get(line and line.style, 2) for line in lines)
        if fill.tagname == "gradientFill":
            return Style(self._colour(fill.stop[0].color), weights)
        return Style(self._colour(fill.fgColor) if fill.patternType else WHITE, weights)

    def _colour(self, colour: Any) -> Colour:
        if colour.type == "theme":
            code = self._theme[colour.theme]
        elif colour.type == "indexed":
            code = [*(self.source._colors or COLOR_INDEX)[:64], "000000", "FFFFFF"][min(colour.indexed, 65)]
        else:
            code = colour.rgb if colour.type == "rgb" else "000000"
        hue, lightness, saturation = colorsys.rgb_to_hls(*(part / 255 for part in bytes.fromhex(code[-6:])))
        # A tint moves the lightness that far towards white, or if it is negative, towards black.
        lightness += colour.tint * (1 - lightness if colour.tint > 0 else lightness)
        red, green, blue = (round(255 * part) for part in colorsys.hls_to_rgb(hue, lightness, saturation))
        return red, green, blue


def _given(number: int | None) -> int:
    return number or 1


def _theme_colours(theme: bytes | None) -> list[str]:
    scheme: Any = fromstring(theme).find(".//{*}clrScheme") if theme else None
    if scheme is None:
        return ["FFFFFF", "000000"]
    colours: Any = (scheme.find(f"{{*}}{name}")[0] for name in _THEME_ORDER)
    return [colour.get("lastClr") or colour.get("val") for colour in colours]
