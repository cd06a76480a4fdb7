from numba.core.caching import _CacheLocator

from bellmaze import jit


def double(x):
    return 2 * x


def test_a_kernel_is_cached_where_the_environment_says(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    jit._cache_directory.cache_clear()
    assert jit.kernel(double)(21) == 42
    jit._cache_directory.cache_clear()
    assert list(tmp_path.rglob("*double*.nbc"))


def test_a_kernel_still_runs_where_nothing_can_be_written(monkeypatch):
    def refuse(_):
        raise PermissionError

    monkeypatch.setattr(_CacheLocator, "ensure_cache_path", refuse)
    kernel = jit.kernel(double)
    assert (kernel(21), kernel.stats.cache_path) == (42, None)
