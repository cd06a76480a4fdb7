"""Worlds, solutions and runs as matplotlib figures. Users' names are never read as mathematics."""

import base64
import io
from html import escape
from typing import Any

import matplotlib.figure
import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.patches import FancyArrowPatch

from bellmaze.notation import number
from bellmaze.world.drawing import looks
from bellmaze.world.drawing.sketch import Sketch
from bellmaze.world.maze import OFFSETS

INK = np.divide(looks.INK, 255).tolist()
WITH_NUMBERS = 16  # the longest side of a maze whose cells have room for numbers
WITH_ARROWS = 60  # and for arrows
WITH_NAMES = 24  # the most states of a graph that is drawn with names


class Figure(matplotlib.figure.Figure):
    """Shows in a notebook without pyplot, and so shows once."""

    def _repr_png_(self) -> bytes:
        return png(self)


def html_image(figure: matplotlib.figure.Figure, description: str) -> str:
    data = base64.b64encode(png(figure)).decode()
    return f'<img src="data:image/png;base64,{data}" alt="{escape(description)}">'


def png(figure: matplotlib.figure.Figure) -> bytes:
    output = io.BytesIO()
    figure.savefig(output, format="png", dpi=100)
    return output.getvalue()


def figure_of(drawn: Sketch) -> Figure:
    rows, columns = drawn.model.shape or (7, 8)
    cell = min(0.8, 8 / columns, 6 / rows)
    widths = [max(4.5, cell * columns + 1.4), *([4] if drawn.returns else [])]
    figure = Figure(figsize=(sum(widths), max(2.6, cell * rows + 0.8)), layout="compressed")
    axes = figure.subplots(1, len(widths), width_ratios=widths, squeeze=False)[0]
    figure.suptitle(drawn.title, parse_math=False, fontsize=11)
    if drawn.model.shape:
        _maze(axes[0], drawn, drawn.model.shape, 72 * cell)
    else:
        _graph(axes[0], drawn)
    if drawn.tables:
        reach = looks.reach(drawn.tables["values"])
        shades = LinearSegmentedColormap.from_list("", np.divide([looks.LOW, looks.FLOOR, looks.HIGH], 255))
        figure.colorbar(ScalarMappable(Normalize(-reach, reach), shades), ax=axes[0], label="value")
    if drawn.returns:
        axes[1].plot(np.arange(len(drawn.returns)) + 1, drawn.returns, color="#1f68b5", linewidth=1)
        axes[1].set(xlabel="episode", ylabel="total reward")
        axes[1].spines[["top", "right"]].set_visible(False)
    return figure


def _write(ax: Axes, x: float, y: float, text: str, size: float) -> None:
    ax.text(x, y, text, size=size, color=INK, ha="center", va="center", parse_math=False)


def _maze(ax: Axes, drawn: Sketch, shape: tuple[int, int], points: float) -> None:
    model = drawn.model
    rows, columns = shape
    ax.imshow(drawn.colours()[:-1].reshape(rows, columns, 3), interpolation="nearest")
    ax.tick_params(length=0, labelsize=8)
    ax.locator_params(integer=True, min_n_ticks=1)
    ax.spines[:].set_visible(False)
    if max(shape) > WITH_ARROWS:
        return
    line = np.divide(looks.LINE, 255).tolist()
    ax.hlines(np.arange(rows + 1) - 0.5, -0.5, columns - 0.5, colors=line, linewidth=points / 50)
    ax.vlines(np.arange(columns + 1) - 0.5, -0.5, rows - 0.5, colors=line, linewidth=points / 50)
    numbers = bool(drawn.tables) and max(shape) <= WITH_NUMBERS
    for s, letter in enumerate(drawn.letters()[:-1]):
        y, x = divmod(s, columns)
        valued = bool(drawn.tables) and model.acting[s]
        if valued and numbers:
            value = drawn.tables["values"][s]
            _write(ax, x, y, number(float(f"{value:.{2 if abs(value) < 1 else 3}g}")), points / 5.5)
        if letter:
            _write(ax, x - 0.34 * valued, y - 0.32 * valued, letter, points / (6 if valued else 2.6))
    for action, taken in zip(model.actions, drawn.arrows().T, strict=True):
        ys, xs = np.divmod(np.flatnonzero(taken), columns)
        down, across = OFFSETS.get(action, (0, 0))
        moving = bool(down or across)
        away = 0.39 if numbers else 0.27
        marker = (
            (3, 0, np.degrees(np.arctan2(-across, -down))) if moving else "x" if action == "exit" else "o"
        )
        spot = xs + away * across, ys + away * (down if moving else numbers * 0.6)
        ax.plot(*spot, marker=marker, markersize=points / (8 if numbers else 4.5), color=INK, linestyle="")
    ax.set(xlim=(-0.52, columns - 0.48), ylim=(rows - 0.48, -0.52))


def _graph(ax: Axes, drawn: Sketch) -> None:
    """States on a ring, with the moves of the policy darker. Too many for that are bars of their values."""
    model = drawn.model
    n = drawn.model.n_slots
    if n > WITH_NAMES:
        heights = drawn.tables["values"] if drawn.tables else model.dynamics.n_legal
        ax.stairs(np.where(np.isfinite(heights), heights, np.nan), fill=True, color="#1f68b5")
        ax.set(xlabel="state", ylabel="value" if drawn.tables else "actions")
        return
    angles = 2 * np.pi * np.arange(n) / n
    spots = np.column_stack([-np.cos(angles), np.sin(angles)])
    size = min(52, 640 / n)
    taken = drawn.arrows() if drawn.tables else model.allowed
    pairs = np.argwhere(model.allowed).tolist()
    edges = sorted({(bool(taken[s, a]), s, to) for s, a in pairs for _, to, _ in model.outcomes(s, a)})
    for strong, s, to in edges:
        colour = INK if strong else "#b9c0cf"
        if s == to:
            ax.plot(*spots[s] * (1 + size / 250), "o", markersize=size / 2, mfc="none", mec=colour, zorder=1)
            continue
        shape: dict[str, Any] = {
            "connectionstyle": "arc3,rad=0.12",
            "shrinkA": size / 2,
            "shrinkB": size / 2 + 1,
        }
        ax.add_patch(
            FancyArrowPatch(*spots[[s, to]], arrowstyle="-|>", mutation_scale=12, color=colour, **shape)
        )
    ax.scatter(spots[:, 0], spots[:, 1], s=size**2, c=drawn.colours() / 255, edgecolors=[INK], zorder=2)
    for s, name in enumerate(drawn.letters()):
        value = f"\n{number(drawn.tables['values'][s])}" if drawn.tables else ""
        _write(
            ax,
            spots[s, 0],
            spots[s, 1],
            (name if len(name) < 12 else f"{name[:10]}…") + value,
            max(6, size / 6),
        )
    ax.set(xlim=(-1.4, 1.4), ylim=(-1.4, 1.4), aspect="equal")
    ax.axis("off")
