"""The products that pass over zeros give what BLAS gives, so saved runs keep their numbers."""

import platform

import numpy as np
import pytest
from numba import njit

from bellmaze.algorithms.approximation.products import product, transposed_product
from bellmaze.algorithms.approximation.threads import one_thread

ROUNDING = 0 if platform.machine() == "x86_64" and platform.system() == "Linux" else 1e-12


@njit
def blas(one, other):
    return np.dot(one, other)


@pytest.mark.parametrize("ins", [1, 2, 7, 30, 64, 128, 300])
@pytest.mark.parametrize("outs", [1, 4, 32, 48, 64, 256])
def test_they_match_blas_to_the_last_bit(ins, outs):
    rng = np.random.default_rng(0)
    weights = rng.normal(size=(ins, outs))
    for n in [*range(1, 66), 127, 128, 129, 256]:
        h = rng.normal(size=(n, ins)).clip(0)
        above = rng.normal(size=(n, outs))
        z = np.full((n, outs), np.nan)
        gradient = np.full((ins, outs), np.nan)
        with one_thread:
            product(h, weights, z)
            transposed_product(h, above, gradient)
            np.testing.assert_allclose(z, blas(h, weights), rtol=0, atol=ROUNDING, err_msg=f"{n} states")
            np.testing.assert_allclose(
                gradient, blas(h.T, above), rtol=0, atol=ROUNDING, err_msg=f"{n} states"
            )
