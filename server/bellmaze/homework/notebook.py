"""`show`: the live page in a notebook's cell."""

import base64
import json
import zlib
from html import escape
from math import inf
from typing import NamedTuple

from bellmaze.errors import InputError
from bellmaze.formats import load
from bellmaze.homework.hosting import address_of
from bellmaze.homework.watching import Watched
from bellmaze.runs.run import Run


class LivePage(NamedTuple):
    url: str
    height: float

    def _repr_html_(self) -> str:
        size = f'width="100%" height="{self.height:.0f}" style="border:1px solid #dde1e9;border-radius:8px"'
        return f'<iframe src="{escape(self.url)}" title="bellmaze" {size} allow="clipboard-write"></iframe>'


def show(subject: object = "lecture-maze", *, server: str | None = None, height: float = 680) -> LivePage:
    """The page on a world, on a run at its present step, or on a watched environment."""
    if not isinstance(height, int | float) or not 1 <= height < inf:
        raise InputError(f"height: should be a number of pixels, not {height!r:.60}")
    if isinstance(subject, Watched):
        return LivePage(subject.url, height)
    recipe = subject.experiment() if isinstance(subject, Run) else {"world": load(subject).to_dict()}
    packed = base64.urlsafe_b64encode(zlib.compress(json.dumps(recipe).encode())).decode().rstrip("=")
    return LivePage(f"{address_of(server)}#e={packed}", height)
