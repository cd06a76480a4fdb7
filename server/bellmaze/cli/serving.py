"""Starting the server from the command line."""

import os
import socket
import sys
import threading
import webbrowser

import uvicorn

from bellmaze.errors import InputError
from bellmaze.web.app import create_app
from bellmaze.web.settings import Settings

MAX_MESSAGE = 32 * 2**20
OPEN_FILES = 10_240  # each follower of a room is one, and many systems start a process with 256 or 1,024


def serve_playground(host: str, port: int, browser: bool) -> None:
    settings = Settings.from_environment()
    allow_many_sockets()
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server(
            (host, port), family=family, backlog=2048, dualstack_ipv6=host == "::"
        )
    except OSError as error:
        raise InputError(
            f"cannot listen on {host}, port {port}: {error.strerror}. Try another --port"
        ) from None
    # asyncio turns Nagle's delay off only on sockets that name their protocol, which this one does not.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    bound, port = listener.getsockname()[:2]
    shown = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    address = f"http://{shown}:{port}/"
    print(f"bellmaze is at {address} (Ctrl+C stops it)", flush=True)
    print("Loading the engine. A first start spends some seconds compiling it.", flush=True)
    if browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    failed = False

    def give_up() -> None:
        nonlocal failed
        failed = server.should_exit = True

    config = uvicorn.Config(
        create_app(lambda: print("Ready.", flush=True), give_up, bound, settings),
        workers=1,
        log_level="warning",
        ws_max_size=MAX_MESSAGE,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=2,
    )
    server = uvicorn.Server(config)
    sys.setswitchinterval(0.001)  # so that a step soon gets the GIL back from longer work in Python
    try:
        server.run([listener])
    finally:
        # Python waits for its threads before it ends, and one may be inside a long call to a library.
        deadline = threading.Timer(1, os._exit, [int(failed)])
        deadline.daemon = True
        deadline.start()
    if failed:
        sys.exit(1)


def allow_many_sockets() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < OPEN_FILES:
            wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, OPEN_FILES)
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
