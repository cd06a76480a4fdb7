"""Other people's servers, for the length of a test."""

import socket
import subprocess
import time
from contextlib import contextmanager, suppress


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def listening(command, port, **options):
    """Runs a command, and waits until it listens on the port."""
    with subprocess.Popen(command, **options) as process:
        try:
            while not _answers(port):
                assert process.poll() is None, f"{command[0]} has stopped"
                time.sleep(0.05)
            yield
        finally:
            process.terminate()


def _answers(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False
