"""Bytes as text, and a line of text as cells. Mazes and homework tables are both read through these."""

import csv
import re
from collections.abc import Iterable
from threading import Lock

from bellmaze.errors import InputError

# Windows-1252 is what Excel writes as plain "CSV" in western Europe and the Americas.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_QUOTED = re.compile(r'"[^"]*"')
_SAMPLE_LENGTH = 4_000  # characters from which the separator is guessed
_detecting = Lock()  # CleverCSV changes a global limit of its parser while it detects


def decode(content: bytes | str, advice: str) -> str:
    """The text of a file, with Unix line ends. `advice` ends the message for a file that is no text."""
    if isinstance(content, bytes):
        import chardet  # slow to import, and presets do not need it

        found = chardet.detect(
            content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS, no_match_encoding="utf-8"
        )
        try:
            content = content.decode(found["encoding"] or "utf-8")
        except UnicodeDecodeError:
            raise InputError(f"this is a binary file, or text in an unknown encoding. {advice}") from None
    if "\0" in content:
        raise InputError(f"this is a binary file. {advice}")
    # Pasted text may still begin with a byte-order mark, and old DOS programs end a file with Ctrl+Z.
    return content.strip("\ufeff\x1a").replace("\r\n", "\n").replace("\r", "\n")


def guess_separator(lines: Iterable[str], marks: Iterable[str]) -> str:
    """The one of `marks` that separates the cells of `lines`, or "" if none does."""
    from clevercsv import Detector  # slow to import, and presets do not need it

    sample = "\n".join(map(mask_quoted, lines))[:_SAMPLE_LENGTH].encode(errors="replace").decode()
    with _detecting:
        dialect = Detector().detect(sample, delimiters=marks, method="consistency")
    return (dialect and dialect.delimiter) or ""


def mask_quoted(line: str) -> str:
    """`line` with a digit in place of each quoted cell, since what is in quotes separates nothing."""
    return _QUOTED.sub("0", line)


def split_row(line: str, separator: str) -> list[str]:
    """The cells of one line of CSV, without their quotes."""
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"this is not valid CSV: {error}") from None
