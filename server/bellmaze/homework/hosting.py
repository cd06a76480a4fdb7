"""A server of the script's own, on loopback. As another process, it takes no time from training."""

import os
import re
import secrets
import subprocess
import sys
from typing import NamedTuple
from urllib.parse import urlsplit

from bellmaze.errors import InputError
from bellmaze.homework.proxies import in_colab, jupyter_base


class Address(NamedTuple):
    """Where a server is."""

    direct: str  # for this process
    page: str  # for the browser. Colab makes up its own, in the browser
    proxy: str | None = None  # "colab" or "jupyter"


_started: list[tuple[subprocess.Popen[bytes], Address]] = []


def address_of(server: str | None) -> Address:
    """The address of the given server, or of this process's own, which starts when it is first needed."""
    if server is None:
        if not _started or _started[-1][0].poll() is not None:
            _started.append(_start())
        return _started[-1][1]
    try:
        parts = urlsplit(server if "://" in server else f"http://{server}")
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            url = f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/')}/"
            return Address(url, url)
    except (TypeError, ValueError):
        pass
    raise InputError(f"server: should be an address such as http://localhost:8000, not {server!r:.100}")


def _start() -> tuple[subprocess.Popen[bytes], Address]:
    base = jupyter_base()
    if base is None and not in_colab():
        process, port = _start_companion()
        url = f"http://127.0.0.1:{port}/"
        return process, Address(url, url)

    # The kernel is not told by which name the browser reaches the proxy, so a secret vouches for the page.
    # Other people may share this computer, and even the account, so the server has no library folder.
    secret = secrets.token_hex(16)
    process, port = _start_companion(BELLMAZE_SECRET_PATH=secret, BELLMAZE_LIBRARY="off")
    url = f"http://127.0.0.1:{port}/{secret}/"
    if in_colab():
        return process, Address(url, url, "colab")
    return process, Address(url, f"{base}proxy/{port}/{secret}/", "jupyter")


def _start_companion(**settings: str) -> tuple[subprocess.Popen[bytes], int]:
    # Apart from our terminal, so that interrupting a notebook's cell or a script does not stop it.
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", "bellmaze.cli.companion", str(os.getpid())],
        env=os.environ | settings,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=flags,
    )
    assert process.stdout
    with process.stdout:
        found = re.search(rb"http://\S+:(\d+)/", process.stdout.readline())
    if not found:
        raise OSError("bellmaze could not start its server. Run `bellmaze serve` to see why")
    return process, int(found[1])
