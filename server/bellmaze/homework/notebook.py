"""`show`: the live page in a notebook's cell."""

import base64
import json
import zlib
from dataclasses import replace
from math import inf

from bellmaze.errors import InputError
from bellmaze.formats import load
from bellmaze.homework.cells import HEIGHT, LivePage, live_page
from bellmaze.homework.hosting import address_of
from bellmaze.homework.watching import Watched
from bellmaze.runs.run import Run


def show(subject: object = "lecture-maze", *, server: str | None = None, height: float = HEIGHT) -> LivePage:
    """The page on a world, on a run at its present step, or on a watched environment."""
    if not isinstance(height, int | float) or not 1 <= height < inf:
        raise InputError(f"height: should be a number of pixels, not {height!r:.60}")
    if isinstance(subject, Watched):
        return replace(subject.page, height=height)
    recipe = subject.experiment() if isinstance(subject, Run) else {"world": load(subject).to_dict()}
    packed = base64.urlsafe_b64encode(zlib.compress(json.dumps(recipe).encode())).decode().rstrip("=")
    return live_page(address_of(server), f"e={packed}", height)
