"""How long the Foundations page waits for its part of a frame on a 200×200 maze."""

import json
from collections.abc import Iterator
from itertools import count
from typing import Any

from bellmaze.runs.view import View
from bellmaze.web.chains.page import ChainsPage
from bellmaze.web.replies import encode
from bellmaze.web.session import Session
from bench.common import Row, best_times, random_maze

# Each view, the field that a user keeps changing in it, and that field's first value.
VIEWS = {
    "matrix": ({"tab": "matrix"}, "row", 15_000),
    "path of 1,000,000 steps": ({"tab": "path", "restart": True}, "length", 999_900),
    "distribution at step 900": ({"tab": "distribution"}, "time", 900),
    "values": ({"tab": "values"}, "seed", 0),
    "tree of depth 20": ({"tab": "tree"}, "depth", 20),
    "tree of depth 190": ({"tab": "tree"}, "depth", 190),
}


def time_view(session: Session, fields: dict[str, Any], changing: str, first: int) -> list[float]:
    """Seconds to open the view with nothing kept, and to follow one change in it."""
    kept, values = ChainsPage(session), count(first)

    def look(page: ChainsPage, value: int) -> None:
        session.view = View.read({"page": "chains", "chains": fields | {changing: value}})
        reply = page.render()
        assert reply
        encode(reply)

    return best_times(lambda: look(ChainsPage(session), first), lambda: look(kept, next(values)), repeats=3)


def measure() -> Iterator[Row]:
    session = Session(json.dumps({"world": random_maze(200), "algorithm": "value-iteration"}))
    for name, view in VIEWS.items():
        opening, changing = time_view(session, *view)
        yield Row(f"{name}: open", opening * 1e3)
        yield Row(f"{name}: change", changing * 1e3)


if __name__ == "__main__":
    for result in measure():
        print(result)
