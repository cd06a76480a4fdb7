"""HTML for a notebook's cell. Users' names stay text."""

import base64
from html import escape
from itertools import compress
from typing import TYPE_CHECKING

from bellmaze.notation import number
from bellmaze.world.drawing.looks import ARROWS
from bellmaze.world.drawing.sketch import Sketch

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_CELLS = 900
MOST_STATES = 40
CELL = "text-align:center;min-width:2.6em;height:2.6em;padding:2px 4px;border:1px solid #dde1e9;color:#1b2130"


def image(figure: "Figure", description: str) -> str:
    from bellmaze.world.drawing.figures import png

    data = base64.b64encode(png(figure)).decode()
    return f'<img src="data:image/png;base64,{data}" alt="{escape(description)}">'


def preformatted(text: str) -> str:
    return f"<pre>{escape(text)}</pre>"


def table(drawn: Sketch) -> str | None:
    """A table of coloured cells, for where there is no matplotlib. None if the world is too large."""
    model = drawn.model
    colours = drawn.colours()
    letters = drawn.letters()
    arrows = drawn.arrows()
    if model.n_slots > (MOST_CELLS + 1 if model.shape else MOST_STATES):
        return None

    def cell(s: int) -> str:
        lines = [letters[s]]
        if drawn.tables and model.acting[s]:
            lines.append(number(drawn.tables["values"][s]))
        actions = compress(model.actions, arrows[s] if drawn.tables or model.shape else model.allowed[s])
        lines.append("".join(ARROWS[action] for action in actions) if model.shape else ", ".join(actions))
        text = "<br>".join(escape(line) for line in lines if line)
        return f'<td style="{CELL};background:#{colours[s].tobytes().hex()}">{text}</td>'

    cells = list(map(cell, range(model.n_slots - bool(model.shape))))
    width = (model.shape or (0, 8))[1]
    rows = "".join(f"<tr>{''.join(cells[i : i + width])}</tr>" for i in range(0, len(cells), width))
    return f'<table style="border-collapse:collapse"><caption>{escape(drawn.title)}</caption>{rows}</table>'
