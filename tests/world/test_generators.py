"""Generated mazes: their shape, their connections and their seeds."""

import hashlib
from itertools import product

import numpy as np
import pytest
from scipy import ndimage

from bellmaze import InputError, generate
from bellmaze.world.generators import KINDS

SIZES = [*product(range(2, 10), repeat=2), (2, 41), (30, 3), (20, 31), (51, 51)]


def cells(*request, **options):
    return np.array([list(row) for row in generate(*request, **options).document.rows])


def open_sides(floor):
    return ndimage.convolve(floor.astype(int), [[0, 1, 0], [1, 0, 1], [0, 1, 0]], mode="constant")[floor]


@pytest.mark.parametrize("kind", KINDS)
def test_all_floor_is_reached_without_passing_the_goal(kind):
    for size, seed in product(SIZES, range(3)):
        grid = cells(kind, *size, seed, density=(0.2, 0.5, 1)[seed])
        assert (grid.shape, grid[0, 0], grid[-1, -1]) == (size, "S", "G")
        assert ndimage.label(np.isin(grid, ["S", "."]))[1] == ndimage.label(grid != "#")[1] == 1


def test_a_perfect_maze_is_a_tree():
    for size, seed in product(SIZES, range(3)):
        floor = cells("perfect", *size, seed) != "#"
        assert open_sides(floor).sum() == 2 * (floor.sum() - 1)


def test_a_braided_maze_has_no_dead_end():
    for size, seed in product(SIZES, range(3)):
        if min(size) > 2:
            assert open_sides(cells("braided", *size, seed) != "#").min() >= 2


@pytest.mark.parametrize("density", [0, 0.2, 0.4])
def test_obstacles_have_their_density(density):
    assert (cells("obstacles", 20, 30, density=density) == "#").mean() == pytest.approx(density)


@pytest.mark.parametrize(
    ("kind", "digest"),
    [("perfect", "056419a0"), ("braided", "a2b24dc8"), ("rooms", "2e55d07b"), ("obstacles", "ad3dba34")],
)
def test_a_seed_keeps_its_maze(kind, digest):
    """Course notes name mazes by seed, so a change to any of these breaks them."""
    assert hashlib.sha256("".join(generate(kind, 20, 21, 7).document.rows).encode()).hexdigest()[:8] == digest
    assert (cells(kind, 20, 21, 7) != cells(kind, 20, 21, 8)).any()


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        (("room", 5, 5), "Did you mean 'rooms'"),
        (("rooms", 1, 5), "height: .*2"),
        (("rooms", 5, 513), "width: .*512"),
        (("rooms", 5, 5, -1), "seed"),
        (("obstacles", 5, 5, 0, 1.5), "density"),
    ],
)
def test_bad_requests(request_, message):
    with pytest.raises(InputError, match=message):
        generate(*request_)
