"""A change after 90,000 edits beside the same change after ten, and opening those 90,000."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle
from time import perf_counter
from typing import Any

import bellmaze
from bellmaze.runs.timeline import complete
from bellmaze.web import commands, replies
from bellmaze.web.frames import Framer
from bellmaze.web.session import Session
from bench.common import Row, best_times

FEW = 10
MANY = 90_000
ROOM = {"rows": ["S" + "." * 9, *["." * 10] * 8, "." * 9 + "G"]}
EDITS: dict[str, Callable[[int], dict[str, Any]]] = {
    "moves": lambda step: {"move": ["up", "right", "down", "left"][7 * step % 11 % 4]},
    "walls": lambda step: {"world": {"cells": [[5, step % 8, "#."[step // 8 % 2]]]}},
    "tunings": lambda step: {"parameters": [{"alpha": 0.1 + step / 1e6}]},
}


class Page:
    """All that the server does for a page, from a command's JSON to the frame's bytes."""

    def __init__(self, kind: str, count: int) -> None:
        edits = [{"at_step": step} | EDITS[kind](step) for step in range(MANY - count, MANY)]
        text = json.dumps({"world": ROOM, "edits": edits, "step": MANY})
        began = perf_counter()
        self.session = Session(text)
        self.framer = Framer(self.session)
        self.draw()
        self.opening_time = perf_counter() - began
        self.run = bellmaze.Run.__new__(bellmaze.Run)
        self.run.__setstate__(self.session.timeline)
        self.chances = cycle([0.1, 0.2, 0.3])

    def draw(self) -> None:
        complete(self.session.replay or iter(()))
        self.session.replay = None
        replies.encode(self.framer.frame(0))

    def ask(self, name: str, **fields: object) -> None:
        self.session.obey(commands.Command.model_validate_json(json.dumps({"type": name, **fields})).root)
        self.draw()

    def undo(self) -> None:
        edits = self.session.timeline.recipe.edits
        step = edits[-1].at_step
        self.ask("revise", kept=len(edits) - 1, edits=[], step=step, reached=step)


CHANGES: dict[str, Callable[[Page], object]] = {
    "socket: step back": lambda page: page.ask("step", back=True),
    "socket: drive": lambda page: page.ask("drive", action="up"),
    "socket: undo": Page.undo,
    "socket: edit": lambda page: page.ask("edit", fields={"slip": next(page.chances)}),
    "socket: tune": lambda page: page.ask("tune", parameters={"epsilon": next(page.chances)}),
    "Python: drive": lambda page: page.run.drive("up"),
    "Python: edit": lambda page: page.run.edit(page.run.world.replace(slip=next(page.chances))),
}


def measure() -> Iterator[Row]:
    for kind in EDITS:
        few = Page(kind, FEW)
        many = Page(kind, MANY)
        yield Row(f"open {MANY:,} {kind}", many.opening_time, "s")
        for name, change in CHANGES.items():
            ours, peer = best_times(partial(change, many), partial(change, few))
            what = f"{name}, after {MANY:,} {kind}"
            yield Row(what, 1000 * ours, "ms", 1000 * peer, f"after {FEW}", target=0.5)
