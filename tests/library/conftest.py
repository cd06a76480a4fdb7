import socket
import threading

import httpx2
import pytest
import uvicorn

from bellmaze.web.app import create_app
from bellmaze.web.settings import Settings


@pytest.fixture
def serve(tmp_path):
    """Starts a server in this process, on a real socket, and gives a client for it."""
    started = []

    def start(host="127.0.0.1", reached_at="127.0.0.1", **settings):
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, 0), family=family, dualstack_ipv6=host == "::")
        app = create_app(host=host, settings=Settings(**{"library": tmp_path / "library"} | settings))
        server = uvicorn.Server(uvicorn.Config(app, log_config=None))
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        address = f"http://{reached_at}:{listener.getsockname()[1]}/api/"
        client = httpx2.Client(base_url=address, trust_env=False, verify=False, timeout=60)
        started.append((client, server, thread))
        return client

    yield start
    for client, server, thread in started:
        client.close()
        server.should_exit = True
        thread.join()


@pytest.fixture
def client(serve):
    return serve()
