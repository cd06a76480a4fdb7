"""Compiled code on disk, with one file for each function and its argument types.

numba's own cache stops at a damaged file or a full disk, and two processes that share it can overwrite each
other's entries. Here a file that cannot be read counts as missing, and one that cannot be written is skipped.
"""

import os
import sys
import zlib
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from uuid import uuid4

from platformdirs import user_cache_path

_RELEASE = f"bellmaze-{version('bellmaze')}-{sys.implementation.cache_tag}"


def read(name: str) -> bytes | None:
    try:
        return zlib.decompress(_path(name).read_bytes())  # which checks the length and a checksum
    except (OSError, zlib.error):
        return None


def write(name: str, code: bytes) -> None:
    path = _path(name)
    partial = path.with_suffix(f".{uuid4().hex[:8]}")
    with suppress(OSError):
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            partial.write_bytes(zlib.compress(code, 1))
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


def is_empty() -> bool:
    return not os.path.isdir(_folder())


def _folder() -> Path:
    return Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("bellmaze"), _RELEASE)


def _path(name: str) -> Path:
    return _folder() / f"{name}.nbc"
