"""Excel workbooks, in which a maze is typed, painted or drawn with borders."""

import csv
from io import StringIO

from bellmaze.errors import InputError, unknown
from bellmaze.formats import plain
from bellmaze.formats.options import Options
from bellmaze.formats.workbooks import painted
from bellmaze.formats.workbooks.sheets import Sheet, bounds, read_sheets


def read(content: bytes, options: Options) -> dict[str, object]:
    """What each sheet that holds a maze is parsed to. Sheets of notes are passed over."""
    sheets = read_sheets(content)
    if options.sheet is not None:
        if options.sheet not in sheets:
            raise unknown("sheet", options.sheet, sheets)
        sheets = {options.sheet: sheets[options.sheet]}
    else:
        sheets = {name: sheet for name, sheet in sheets.items() if not sheet.hidden}
    mazes = {}
    faults = []
    for name, sheet in sheets.items():
        if not (sheet.texts or sheet.fills or sheet.borders):
            continue
        try:
            mazes[name] = _parse(sheet, options)
        except InputError as error:
            faults.append((not _is_prose(sheet), InputError(f"sheet {name!r}: {error}")))
    # A maze with a slip in it must not give way to the maze on another sheet without a word.
    for is_maze, refusal in sorted(faults, key=lambda fault: not fault[0]):
        if is_maze or not mazes:
            raise refusal
    if not mazes:
        raise InputError("there is nothing to read: the workbook is empty")
    return mazes


def _parse(sheet: Sheet, options: Options) -> object:
    if painted.recognises(sheet):
        return painted.read(sheet, options)
    return plain.parse(_as_csv(sheet), "", options.format)


def _is_prose(sheet: Sheet) -> bool:
    symbols = sum(len(text) == 1 for text in sheet.texts.values())
    return symbols <= len(sheet.texts) / 2 and len(sheet.fills.keys() - sheet.texts.keys()) < 10


def _as_csv(sheet: Sheet) -> str:
    """The part of the sheet that is in use, with each row on the line of its own number."""
    rows, columns = bounds(sheet.texts.keys() | sheet.blanks | sheet.borders.keys() | sheet.fills.keys())
    text = StringIO()
    text.write("\n" * (rows[0] - 1))
    cells = [[sheet.texts.get((row, column), "") for column in columns] for row in rows]
    if len(columns) == 1:
        text.writelines(f"{row[0]}\n" for row in cells)
    else:
        csv.writer(text, lineterminator="\n").writerows(cells)
    return text.getvalue()
