"""The instructions behind `lanes.py` do what its Python says."""

import numpy as np
import pytest
from numba import njit

from bellmaze.jit.lanes import add_times, add_times_fused, filled, largest, load, prefetch, store


@pytest.mark.parametrize("count", [4, 32])
def test_a_kernel_gets_what_python_gets(count):
    def work(table, index, out):
        prefetch(table, index - 10**9)
        lanes = add_times(filled(0.1, count), 0.3, load(table, index, count))
        store(out, 1, lanes)
        store(out, 1 + count, add_times_fused(lanes, 2.0, lanes))
        return largest(lanes)

    table = np.random.default_rng(0).normal(size=(2, count))
    kernel = njit(work)
    for index in range(count + 1):
        expected, found = np.zeros((2, 2 * count + 2))
        assert kernel(table, index, found) == work(table, index, expected)
        assert found.tolist() == expected.tolist()
