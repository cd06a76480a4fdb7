import errno
import importlib
import sys
from pathlib import Path

import numpy as np
import pytest

from bellmaze import jit
from bellmaze.jit import fingerprint
from bellmaze.progress import Job, Stopped, report


def double(x):
    return 2 * x


def test_a_kernel_is_cached_where_the_environment_says(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    assert jit.kernel(double)(21) == 42
    assert list(tmp_path.rglob("*double*.nbc"))


@pytest.mark.parametrize("damage", [lambda _: b"", lambda code: code[:-9], lambda code: code[::-1]])
def test_a_damaged_file_is_compiled_again_and_mended(damage, tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    jit.kernel(double)(1)
    (file,) = tmp_path.glob("*/*")
    file.write_bytes(damage(file.read_bytes()))
    for from_the_store in False, True:
        kernel = jit.kernel(double)
        assert (kernel(21), bool(kernel._cache_hits)) == (42, from_the_store)


def test_a_kernel_still_runs_on_a_full_disk_and_leaves_no_half_file(tmp_path, monkeypatch):
    def fill_up(path, _):
        path.touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(Path, "write_bytes", fill_up)
    assert (jit.kernel(double)(21), list(tmp_path.glob("*/*"))) == (42, [])


def test_each_type_of_argument_has_its_own_code(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    assert [jit.kernel(double)(x) for x in (2, 0.25, 2, 0.25)] == [4, 0.5, 4, 0.5]
    assert len(list(tmp_path.glob("*/*"))) == 2


@jit.kernel
def count(counted):
    for _ in range(10):
        report("Counting")
        counted[0] += 1


def test_a_kernel_reports_its_progress_and_can_be_called_off():
    class Impatient(Job):
        def offer_turn(self):
            self.stopped = counted[0] >= 3

    counted = np.zeros(1)
    with Impatient() as job, pytest.raises(Stopped):
        count(counted)
    assert (counted[0], job.doing) == (4, "Counting")


@pytest.mark.parametrize(
    ("statement", "name"),
    [
        ("from .constants import STEP", "STEP"),
        ("from ..inner.constants import STEP", "STEP"),
        ("from . import constants", "constants.STEP"),
        ("from . import STEP", "STEP"),
        ("import kit.inner.constants", "kit.inner.constants.STEP"),
        ("from kit.inner import constants as c  # (aliased)", "c.STEP"),
        ("try:\n    from kit.inner.constants import \\\n STEP\nexcept ImportError:\n    pass", "STEP"),
    ],
)
def test_an_edit_to_an_imported_constant_reaches_a_cached_kernel(statement, name, tmp_path, monkeypatch):
    inner = tmp_path / "kit/inner"
    inner.mkdir(parents=True)
    (inner.parent / "__init__.py").touch()
    (inner / "__init__.py").write_text("from .constants import STEP")
    (inner / "rule.py").write_text(
        f"from bellmaze.jit import kernel\n{statement}\n@kernel\ndef step():\n    return {name}"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def start_again():
        """As a new process would. Gives the kernel's result, and whether it came from the cache."""
        for memo in fingerprint.fingerprint, fingerprint._read, fingerprint._find:
            memo.cache_clear()
        step = importlib.import_module("kit.inner.rule").step
        result = step(), bool(step._cache_hits)
        for module in [module for module in sys.modules if module.partition(".")[0] == "kit"]:
            del sys.modules[module]
        return result

    (inner / "constants.py").write_text("STEP = 1")
    assert [start_again(), start_again()] == [(1, False), (1, True)]
    (inner / "constants.py").write_text("STEP = 2")
    assert start_again() == (2, False)


def test_a_kernel_does_not_depend_on_what_is_imported_only_for_types(monkeypatch):
    read = []
    original = fingerprint._read
    monkeypatch.setattr(fingerprint, "_read", lambda module: read.append(module) or original(module))
    fingerprint.fingerprint.__wrapped__("bellmaze.world.maze")
    assert "bellmaze.world.limits" in read
    assert not [
        module for module in read if module.startswith(("bellmaze.homework.grading", "bellmaze.runs"))
    ]
