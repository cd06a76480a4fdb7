"""A study as a matplotlib figure. pyplot is left alone, so no window opens and any thread may draw."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from bellmaze.errors import InputError, unknown
from bellmaze.studies.report import Line, Report
from bellmaze.studies.summary import heading

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

DASHES = ("-", "--", ":", "-.")


def blank_figure(path: str | os.PathLike[str] | None = None) -> "Figure":
    """Fails if matplotlib cannot write a file of that name."""
    from bellmaze.world.drawing.figures import Figure  # one that a notebook draws

    figure = Figure((8, 4.8), dpi=150, layout="constrained")
    kinds = figure.canvas.get_supported_filetypes()
    if path is not None and (kind := Path(path).suffix[1:].lower()) not in kinds:
        raise InputError(f"{os.fspath(path)}: {unknown('kind of picture', kind, kinds)}")
    return figure


def draw(report: Report, path: str | os.PathLike[str] | None) -> "Figure":
    figure = blank_figure(path)
    response = report.response
    figure.suptitle(heading(report), parse_math=False)
    axes = figure.add_subplot(1, 2 if response else 1, 1)
    _draw_lines(axes, report.x, report.curves, report.unit, report.title)
    for step in report.changes:
        axes.axvline(step, color="0.5", linestyle="--", linewidth=0.8)
    if report.window:
        axes.set_ylim(report.window)
    if response:
        figure.set_figwidth(12)
        axes = figure.add_subplot(1, 2, 2, xscale="log" if response.logarithmic else "linear")
        x = response.values if response.numeric else range(len(response.values))
        _draw_lines(axes, x, response.overall, response.symbol, f"{report.title}, on average", marker="o")
        if not response.numeric:
            axes.set_xticks(x, [f"{value!s:.20}" for value in response.values], parse_math=False)
    if path is not None:
        figure.savefig(path)
    return figure


def _draw_lines(
    axes: "Axes", x: Sequence[float], lines: Sequence[Line], across: str, up: str, marker: str = ""
) -> None:
    drawn = []
    for index, line in enumerate(lines):
        mean, low, high = np.array([line.mean, line.low, line.high], np.float64)
        drawn += axes.plot(x, mean, linestyle=DASHES[index % 4], marker="o" if len(x) == 1 else marker)
        axes.fill_between(x, low, high, color=drawn[-1].get_color(), alpha=0.18, linewidth=0)
    axes.set_xlabel(across)
    axes.set_ylabel(up, parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", color="0.9")
    size = "medium" if len(lines) <= 8 else "xx-small"
    labels = [line.label for line in lines]
    legend = axes.legend(drawn, labels, frameon=False, fontsize=size, ncols=1 + len(lines) // 25)
    for text in legend.get_texts():
        text.set_parse_math(False)
