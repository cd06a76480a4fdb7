"""What kind of file some bytes are, whatever the file is called."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import PureWindowsPath
from typing import Literal

from bellmaze.errors import InputError

MAX_BYTES = 16_000_000
MAX_UNPACKED = 32_000_000  # bytes of a workbook or an .npz file

Kind = Literal["text", "picture", "workbook", "npy", "npz"]

_PICTURES = ("png", "apng", "bmp", "gif", "jpg", "webp")
# Text has none of these bytes, so a maze that begins with "BM" or "%!" is taken for no BMP or PostScript.
_BINARY = re.compile(rb"[\x00-\x08\x0e-\x19]|^%PDF-|^\{\\rtf")
_AS_PICTURE = "Save it as PNG, or take a screenshot of the maze"
_AS_TEXT = "Copy the maze into a text file, or take a screenshot of it"
_AS_WORKBOOK = "Save it as .xlsx or CSV"
_AS_ARRAY = "Save the maze with numpy.save, or as CSV"
_UNPACK = "Unpack it, and open the maze inside"
_OTHERS = {
    suffix: (kind, remedy)
    for suffixes, kind, remedy in (
        ("pdf", "a PDF document", _AS_TEXT),
        ("doc docx", "a Word document", _AS_TEXT),
        ("ppt pptx", "a PowerPoint presentation", _AS_TEXT),
        ("odt odp", "an OpenDocument file", _AS_TEXT),
        ("rtf", "an RTF document", _AS_TEXT),
        ("html htm", "an HTML page", _AS_TEXT),
        ("xls xlsb", "a binary Excel workbook", _AS_WORKBOOK),
        ("xlsx xlsm", "an Excel workbook that is damaged or has a password", _AS_WORKBOOK),
        ("ods", "an OpenDocument spreadsheet", _AS_WORKBOOK),
        ("numbers", "a Numbers spreadsheet", _AS_WORKBOOK),
        ("svg", "an SVG drawing", _AS_PICTURE),
        ("tif", "a TIFF picture", _AS_PICTURE),
        ("heic avif psd ico", "a picture in the {} format", _AS_PICTURE),
        ("pkl pickle pt", "a Python pickle, which is never opened since it can run code", _AS_ARRAY),
        ("mat", "a MATLAB file", _AS_ARRAY),
        ("zip", "a zip archive", _UNPACK),
        ("gz", "a gzip archive", _UNPACK),
        ("tar 7z rar bz2 xz zst", "an archive in the {} format", _UNPACK),
    )
    for suffix in suffixes.split()
}
# The member by which each of these kinds of zip archive is known. Programs write them in any order.
_OFFICE = {"word/document.xml": "docx", "ppt/presentation.xml": "pptx", "xl/workbook.bin": "xlsb"}
_MARKUP = re.compile(rb"[^\w<]*+(?:<[?!](?!doctype)[^>]*+>\s*+)*<(?:!doctype )?(svg|html)\b", re.I)


def kind_of(content: bytes | str, name: str) -> Kind:
    """Refuses, by its name, a kind that holds no maze that can be read."""
    if len(content) > MAX_BYTES:
        raise InputError(f"the file is larger than {MAX_BYTES // 10**6} MB, which is the limit")
    if isinstance(content, str):
        return "text"
    if content.startswith(b"\x93NUMPY"):
        return "npy"
    if markup := _MARKUP.match(content[:1000]):
        raise _other_kind(markup[1].decode().lower())
    if not _BINARY.search(content[:1000]):
        return "text"
    import filetype  # only binary files need it

    found = filetype.guess(content)
    suffix = PureWindowsPath(name).suffix.lower().removeprefix(".")
    if found and found.extension in _PICTURES:
        return "picture"
    if content.startswith(b"PK\x03\x04"):
        members = _members(content)
        if "xl/workbook.xml" in members:
            return "workbook"
        if members and all(member.endswith(".npy") for member in members):
            return "npz"
        suffix = next((kind for member, kind in _OFFICE.items() if member in members), suffix)
        if suffix in _OTHERS and (members or suffix == "xlsx"):
            raise _other_kind(suffix)
    if found:
        raise _other_kind(found.extension, found.mime)
    if suffix in _OTHERS:
        raise _other_kind(suffix)
    return "text"  # such as UTF-16


def _other_kind(suffix: str, media_type: str = "") -> InputError:
    unlisted = (f"a file of the type {{}} ({media_type})", "Open a picture, a workbook or a text file")
    kind, remedy = _OTHERS.get(suffix, unlisted)
    return InputError(f"this is {kind.format(suffix.upper())}. {remedy}")


def _members(content: bytes) -> list[str]:
    try:
        return zipfile.ZipFile(BytesIO(content)).namelist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return []


def check_unpacked_size(content: bytes, what: str) -> None:
    """`zipfile` reads no more of a member than its stated size, so an archive gains nothing by lying."""
    members = zipfile.ZipFile(BytesIO(content)).infolist()
    size = sum(member.file_size for member in members)
    if size > MAX_UNPACKED:
        raise InputError(
            f"this {what} unpacks to {size / 1e6:,.0f} MB; the limit is {MAX_UNPACKED // 10**6} MB"
        )
    # Other methods are unpacked in one piece, whatever size is stated.
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise InputError(f"this {what} is packed in an unusual way. Save it again")


@contextmanager
def unpacking(what: str) -> Iterator[None]:
    """The libraries that unpack files meet damage with errors of every type."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"this {what} is damaged or cut short. Save it again") from error
