"""Compiling in other processes."""

import importlib
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from math import inf
from threading import Event
from time import sleep

import psutil
import pytest

from bellmaze import compiler
from bellmaze.compiler import BackgroundCompiler, Request
from bellmaze.progress import Job, Stopped

SOURCE = "from bellmaze.jit import kernel\n@kernel\ndef triple(x):\n    return 3 * x\n"


@pytest.fixture
def triple(tmp_path, monkeypatch):
    """A kernel that has never been compiled, and that other processes can import."""
    (tmp_path / "tripling.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    yield importlib.import_module("tripling").triple
    del sys.modules["tripling"]


def workers():
    return [child for child in psutil.Process().children() if "bellmaze.compiler.worker" in child.cmdline()]


def test_another_process_compiles_at_low_priority_even_where_nothing_can_be_stored(triple, tmp_path):
    (tmp_path / "cache").touch()  # a file in the folder's place
    with BackgroundCompiler():
        assert (triple(2), dict(triple._cache_misses)) == (6, {})
        assert {worker.nice() for worker in workers()} == {compiler.LOW_PRIORITY}


def test_a_kernel_whose_file_has_changed_since_it_was_imported_keeps_its_own_source(triple, tmp_path):
    (tmp_path / "tripling.py").write_text(SOURCE.replace("3 *", "400 *"))
    with BackgroundCompiler():
        assert triple(2) == 6


def test_a_kernel_is_compiled_here_if_no_process_can_be_started(triple, monkeypatch):
    monkeypatch.setattr(sys, "executable", "no-such-python")
    with BackgroundCompiler():
        assert triple(2) == 6


def test_what_somebody_waits_for_goes_first_and_what_nobody_waits_for_is_dropped(monkeypatch):
    compiled = []
    go_on = Event()

    def compile(_, request):
        compiled.append(request.stored_name)
        go_on.wait(20)
        return b"code"

    monkeypatch.setattr(compiler, "PROCESSES", 1)
    monkeypatch.setattr(compiler._Process, "start", lambda _: None)
    monkeypatch.setattr(compiler._Process, "compile", compile)
    jobs = {name: Job() for name in ("under way", "rehearsed", "left", "asked")}
    jobs["rehearsed"].asked_at = inf
    with BackgroundCompiler() as background, ThreadPoolExecutor(4) as pool:
        answers = {}
        for name, job in jobs.items():
            request = Request(name, "", "", b"")
            answers[name] = pool.submit(job.run, lambda request=request: background.compile(request))
            while not (job.doing and compiled):
                sleep(0.001)
        jobs["left"].stopped = True
        assert isinstance(answers["left"].exception(20), Stopped)
        go_on.set()
    assert compiled == ["under way", "asked", "rehearsed"]


NOTHING_LEFT = """
import bellmaze
from bellmaze.algorithms import registry
from bellmaze.cli.compiling import compile_everything
from bellmaze.jit.dispatcher import StoredDispatcher
from bellmaze.web.frames import Framer
from bellmaze.web.session import Session

compile_everything()
StoredDispatcher.compile = lambda self, _: print(self.py_func.__qualname__) or exit(1)
for name in registry():
    for world in "cliff", "lecture-maze":
        for step in 0, 1, 2500:
            run = bellmaze.Run(world, name).advance(steps=step)
            run.score()
            Framer(Session(run.timeline.experiment().model_dump_json())).frame(0)
"""


def test_after_the_rehearsals_no_method_needs_another_kernel():
    done = subprocess.run([sys.executable, "-c", NOTHING_LEFT], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
