"""Compiles in other processes, so that a server stays quick meanwhile. `worker.py` is the other side."""

import pickle
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Condition, Event, Thread
from typing import ClassVar, NamedTuple, Self

import psutil

from bellmaze.compiler import store
from bellmaze.progress import CORES, Job, Stopped, present_job, wait_until

COMPILING = "Compiling. This takes a few seconds, the first time only"
PROCESSES = min(CORES, 4)
IDLE_TIME = 10  # seconds without work after which a process ends, to give back its memory
LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 5)  # on Windows, or else as a niceness


class Request(NamedTuple):
    stored_name: str
    module: str
    function: str
    signature: bytes  # pickled


@dataclass
class _Order:
    request: Request
    waiting: list[Job] = field(default_factory=list)
    taken: bool = False
    done: Event = field(default_factory=Event)
    code: bytes | None = None


class BackgroundCompiler:
    """Within its `with` block, a kernel that has no code yet waits for it, and holds up no other thread."""

    active: ClassVar[list["BackgroundCompiler"]] = []  # one for each server in this process

    def __init__(self, head_start: str = "") -> None:
        """`head_start` names a function as "module:name". If nothing is stored, a process runs it at once.

        There is one process until `use_all_processes`, since more would slow the first visit down.
        """
        self._head_start = head_start
        self._orders: dict[str, _Order] = {}
        self._changed = Condition()
        self._closed = False
        self._processes = [_Process() for _ in range(PROCESSES)]

    def __enter__(self) -> Self:
        self.active.append(self)
        first = self._processes[0]
        if self._head_start and store.is_empty():
            first.start(self._head_start)
        self._employ(first)
        return self

    def use_all_processes(self) -> None:
        for process in self._processes[1:]:
            self._employ(process)

    def _employ(self, process: "_Process") -> None:
        Thread(target=self._serve, args=[process], name="bellmaze-compiler", daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.active.remove(self)
        with self._changed:
            self._closed = True
            self._changed.notify_all()
            for order in self._orders.values():
                order.done.set()
            for process in self._processes:
                process.kill()

    def compile(self, request: Request) -> bytes | None:
        """The code, or None if no other process could make it. Compiling it here then shows the reason."""
        job = present_job() or Job()
        with self._changed:
            if self._closed:
                raise Stopped
            order = self._orders.setdefault(request.stored_name, _Order(request))
            order.waiting.append(job)
            self._changed.notify()
        try:
            wait_until(order.done.wait, COMPILING)
        finally:
            with self._changed:
                order.waiting.remove(job)
        if self._closed:
            raise Stopped
        return order.code

    def _serve(self, process: "_Process") -> None:
        while order := self._take_order(process):
            order.code = process.compile(order.request)
            with self._changed:
                del self._orders[order.request.stored_name]
            order.done.set()
        process.end()

    def _take_order(self, process: "_Process") -> _Order | None:
        """Waits for the order whose job was asked for first. Gives None once the compiler is closed."""
        with self._changed:
            while not self._closed:
                wanted = [order for order in self._orders.values() if order.waiting and not order.taken]
                if wanted:
                    order = min(wanted, key=lambda order: min(job.asked_at for job in order.waiting))
                    order.taken = True
                    process.start()
                    return order
                if not self._changed.wait(IDLE_TIME if process.running else None):
                    process.end()
        return None


class _Process:
    """One worker. It gets pickles on its standard input, and ends when that closes."""

    def __init__(self) -> None:
        self._worker: subprocess.Popen[bytes] | None = None

    @property
    def running(self) -> bool:
        return self._worker is not None

    def start(self, *arguments: str) -> None:
        if self._worker is None:
            with suppress(OSError):
                # -P keeps the files of the working folder from standing in for modules.
                command = [sys.executable, "-P", "-m", "bellmaze.compiler.worker", *arguments]
                pipe = subprocess.PIPE
                self._worker = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)

    def compile(self, request: Request) -> bytes | None:
        worker = self._worker
        if not (worker and worker.stdin and worker.stdout):
            return None
        with suppress(psutil.Error):  # only now, since a head start has nobody to hold up
            psutil.Process(worker.pid).nice(LOW_PRIORITY)
        try:
            pickle.dump(request, worker.stdin)
            worker.stdin.flush()
            code: bytes | None = pickle.load(worker.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.end()
            return None
        return code

    def kill(self) -> None:
        """From any thread."""
        if worker := self._worker:
            worker.kill()

    def end(self) -> None:
        if worker := self._worker:
            self._worker = None
            with suppress(OSError), worker:  # which closes the pipes
                worker.kill()
