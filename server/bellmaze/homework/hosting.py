"""A server of the script's own, on loopback. As another process, it takes no time from training."""

import re
import subprocess
import sys
from urllib.parse import urlsplit

from bellmaze.errors import InputError

_started: list[tuple[subprocess.Popen[str], str]] = []


def address_of(server: str | None) -> str:
    """The address of the given server, or of this process's own, which starts when it is first needed."""
    if server is None:
        if not _started or _started[-1][0].poll() is not None:
            _started.append(_start())
        return _started[-1][1]
    try:
        parts = urlsplit(server if "://" in server else f"http://{server}")
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/')}/"
    except (TypeError, ValueError):
        pass
    raise InputError(f"server: should be an address such as http://localhost:8000, not {server!r:.100}")


def _start() -> tuple[subprocess.Popen[str], str]:
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", "bellmaze.cli.companion"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
        start_new_session=True,  # so that interrupting a notebook's cell does not stop it
    )
    assert process.stdout
    found = re.search(r"http://\S+/", process.stdout.readline())
    if not found:
        raise OSError("bellmaze could not start its server. Run `bellmaze serve` to see why")
    return process, found[0]
