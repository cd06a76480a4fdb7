"""The server of a watched script. It ends once the script has, and no page is watching."""

import os
import sys
import threading
import time

from bellmaze.cli.serving import serve_playground

GRACE = 10  # seconds for a page to arrive, or to reload


def leave_when_unwanted() -> None:
    sys.stdin.read()  # until the script's end closes the pipe
    from bellmaze.web.homework.relay import relays

    unseen = 0
    while unseen < GRACE:
        time.sleep(1)
        unseen = 0 if any(relay.pages for relay in list(relays.values())) else unseen + 1
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=leave_when_unwanted, daemon=True).start()
    serve_playground("127.0.0.1", 0, browser=False)
