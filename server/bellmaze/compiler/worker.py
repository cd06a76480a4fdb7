"""The process that a `BackgroundCompiler` starts. It ends with its input, or at its first failure."""

import gc
import pickle
import signal
import sys
from importlib import import_module
from pkgutil import resolve_name

from bellmaze.compiler import Request


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which then ends this process
    gc.set_threshold(100_000)  # numba makes many objects that last
    answers = sys.stdout.buffer
    sys.stdout = sys.stderr
    for head_start in sys.argv[1:]:
        resolve_name(head_start)()
    while True:
        pickle.dump(_code_for(pickle.load(sys.stdin.buffer)), answers)
        answers.flush()


def _code_for(request: Request) -> bytes | None:
    function = getattr(import_module(request.module), request.function)
    signature = pickle.loads(request.signature)
    if function.stored_name(signature) != request.stored_name:
        return None  # the source has changed since the server imported it
    function.compile(signature)
    code: bytes | None = function.code_for(signature)
    return code


if __name__ == "__main__":
    serve()
