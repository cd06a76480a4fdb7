"""numpy's .npy and .npz files. Pickles are never opened."""

import math
import zipfile
from io import BytesIO
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from bellmaze.errors import InputError
from bellmaze.formats.kinds import MAX_UNPACKED, check_unpacked_size, unpacking


def read_npy(content: bytes) -> NDArray[Any]:
    """The grid in an .npy file."""
    grid = _array(content)
    if grid.ndim > 2:
        grid = grid.squeeze()
    if grid.ndim != 2 and not (grid.ndim == 1 and grid.dtype.kind in "SU"):
        raise InputError(f"this array has the shape {grid.shape}, but a maze has rows and columns")
    return grid


def read_npz(content: bytes) -> object:
    """The only array of an .npz file, or the pair that is named P and R."""
    with unpacking(".npz file"):
        check_unpacked_size(content, ".npz file")
        archive = zipfile.ZipFile(BytesIO(content))
        names = archive.namelist()
        if {"P.npy", "R.npy"} <= set(names):
            return _array(archive.read("P.npy")), _array(archive.read("R.npy"))
        if len(names) == 1:
            return read_npy(archive.read(names[0]))
    listed = ", ".join(name.removesuffix(".npy") for name in names)
    raise InputError(f"this .npz file holds the arrays {listed:.100}. Save the maze alone, or P and R")


def _array(content: bytes) -> NDArray[Any]:
    with unpacking(".npy file"):
        file = BytesIO(content)
        read_header = npy.read_array_header_1_0 if npy.read_magic(file)[0] == 1 else npy.read_array_header_2_0
        shape, _, dtype = read_header(file)
        if dtype.hasobject:
            raise InputError(
                "this array holds pickled Python objects, which are never opened since they can run code. "
                "Save an array of numbers or of strings"
            )
        # numpy would set the memory aside before it finds that the file is shorter than its header says.
        if math.prod(shape) * max(dtype.itemsize, 1) > MAX_UNPACKED:
            raise InputError(f"this array has the shape {shape}; the limit is {MAX_UNPACKED // 10**6} MB")
        return np.asarray(np.load(BytesIO(content), allow_pickle=False))
