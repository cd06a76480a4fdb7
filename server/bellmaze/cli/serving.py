"""Starting the server from the command line."""

import socket
import threading
import webbrowser

import uvicorn

from bellmaze.errors import InputError
from bellmaze.web.app import create_app

MAX_MESSAGE = 32 * 2**20


def serve_playground(host: str, port: int, browser: bool) -> None:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise InputError(
            f"cannot listen on {host}, port {port}: {error.strerror}. Try another --port"
        ) from None
    # asyncio turns Nagle's delay off only on sockets that name their protocol, which this one does not.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    shown = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    address = f"http://{shown}:{listener.getsockname()[1]}/"
    print(f"bellmaze is at {address} (Ctrl+C stops it)", flush=True)
    print("Loading the engine. A first start spends some seconds compiling it.", flush=True)
    if browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    config = uvicorn.Config(
        create_app(on_ready=lambda: print("Ready.", flush=True)),
        workers=1,
        log_level="warning",
        ws_max_size=MAX_MESSAGE,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=2,
    )
    uvicorn.Server(config).run([listener])
