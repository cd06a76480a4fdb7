"""The server of a script or a notebook. It ends once that has, and no page is watching.

It is given the script's process id. To wait for the end of a pipe would be simpler, but on Windows a thread
that is blocked on standard input hangs the import of numpy.
"""

import signal
import sys
import threading
import time
from contextlib import redirect_stdout, suppress
from io import TextIOBase
from typing import TextIO

import psutil

from bellmaze.cli.serving import serve_playground

GRACE = 10  # seconds for a page to arrive, or to reload


class FirstLine(TextIOBase):
    """Passes on the line with the address. The script reads no more, so to write more would fail."""

    def __init__(self, stream: TextIO) -> None:
        self.stream: TextIO | None = stream

    def write(self, text: str) -> int:
        if self.stream:
            print(text, end="", file=self.stream, flush=True)
        if "\n" in text:
            self.stream = None
        return len(text)


def is_alive(script: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return script.is_running() and script.status() != psutil.STATUS_ZOMBIE
    return False


def leave_when_unwanted(script: psutil.Process) -> None:
    while is_alive(script):
        time.sleep(0.5)
    from bellmaze.web.homework.relay import relays

    unseen = 0
    while unseen < GRACE:
        time.sleep(1)
        unseen = 0 if any(relay.pages for relay in list(relays.values())) else unseen + 1
    signal.raise_signal(signal.SIGTERM)  # the server shuts down in order, with the processes that it started


if __name__ == "__main__":
    threading.Thread(target=leave_when_unwanted, args=[psutil.Process(int(sys.argv[1]))], daemon=True).start()
    with redirect_stdout(FirstLine(sys.stdout)):
        serve_playground("127.0.0.1", 0, browser=False)
