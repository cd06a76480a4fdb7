"""Whether a watched script ended with an error, and how to tell the page of it."""

import sys
import traceback
from pathlib import Path

from bellmaze.homework.messages import MAX_TEXT


def uncaught() -> BaseException | None:
    """The exception that is ending the program, for an `atexit` function.

    At a prompt or in a notebook, the last uncaught exception ended nothing.
    """
    return None if hasattr(sys, "ps1") else getattr(sys, "last_value", None)


def describe(error: BaseException | None) -> str:
    """The exception and the line of the script that it came through. It is empty for an orderly exit."""
    if (
        error is None
        or isinstance(error, GeneratorExit)
        or (isinstance(error, SystemExit) and not error.code)
    ):
        return ""
    text = "".join(traceback.format_exception_only(error)).strip()
    frames = traceback.extract_tb(error.__traceback__)
    if not frames:
        return text[:MAX_TEXT]
    # The innermost line of the student's own file says more than one deep inside a library.
    own = [frame for frame in frames if frame.filename == frames[0].filename][-1]
    return f"{Path(own.filename).name}, line {own.lineno}: {text}"[:MAX_TEXT]
