import importlib
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numba
import pytest
from numba.core.caching import _CacheLocator

from bellmaze import jit


def double(x):
    return 2 * x


def test_a_kernel_is_cached_where_the_environment_says(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    assert jit.kernel(double)(21) == 42
    assert list(tmp_path.rglob("*double*.nbc"))


def test_a_kernel_still_runs_where_nothing_can_be_written(monkeypatch):
    def refuse(_):
        raise PermissionError

    monkeypatch.setattr(_CacheLocator, "ensure_cache_path", refuse)
    kernel = jit.kernel(double)
    assert (kernel(21), kernel.stats.cache_path) == (42, None)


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
        for memo in jit._fingerprint, jit._read, jit._find:
            memo.cache_clear()
        step = importlib.import_module("kit.inner.rule").step
        result = step(), bool(step.stats.cache_hits)
        for module in [module for module in sys.modules if module.partition(".")[0] == "kit"]:
            del sys.modules[module]
        return result

    (inner / "constants.py").write_text("STEP = 1")
    assert [start_again(), start_again()] == [(1, False), (1, True)]
    (inner / "constants.py").write_text("STEP = 2")
    assert start_again() == (2, False)


def test_threads_that_define_kernels_at_once_each_get_their_own_cache(monkeypatch):
    def slow_njit(function, **_):
        time.sleep(0.01)  # lets the other threads run
        return numba.config.CACHE_DIR

    functions = [lambda: None for _ in range(8)]
    for i, function in enumerate(functions):
        function.__module__ = f"module{i}"
    before = numba.config.CACHE_DIR
    monkeypatch.setattr(numba, "njit", slow_njit)
    with ThreadPoolExecutor(8) as pool:
        directories = list(pool.map(jit.kernel, functions))
    assert all(f"module{i}-" in directory for i, directory in enumerate(directories))
    assert before == numba.config.CACHE_DIR
