"""What there is to draw of a world, a solution or a run."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bellmaze.algorithms.core.learner import Learner
from bellmaze.errors import InputError, unknown
from bellmaze.exact import Solution
from bellmaze.homework import looks
from bellmaze.homework.numbering import action_names, occupied, performed, state_slots
from bellmaze.homework.rendering import rows_of
from bellmaze.homework.tables import KINDS, Kind
from bellmaze.runs.run import Run
from bellmaze.world.document import Maze
from bellmaze.world.model import Flags, Floats, Model
from bellmaze.world.world import World


@dataclass
class Sketch:
    title: str
    model: Model
    world: World | None
    layout: int = 0
    tables: dict[Kind, Floats] = field(default_factory=dict)  # by slot
    touched: Flags | None = None  # [S] where there are arrows; by default everywhere
    returns: list[float] = field(default_factory=list)

    @property
    def maze(self) -> Maze | None:
        return self.world.document if self.world and isinstance(self.world.document, Maze) else None

    def colours(self) -> looks.Colours:
        """[S, 3]"""
        model = self.model
        colours = np.where(model.is_state[:, None], looks.GOAL, looks.WALL).astype(np.uint8)
        colours[model.acting] = looks.FLOOR
        if self.maze:
            colours[:-1] = looks.cell_colours(self.maze, rows_of(self.maze, self.layout))
        if self.tables:
            colours[model.acting] = looks.heat(self.tables["values"])[model.acting]
        return colours

    def letters(self) -> list[str]:
        """[S] A graph's names, or the characters of the tiles that are neither floor nor wall."""
        if not self.maze:
            return self.model.graph_names or [""] * self.model.n_slots
        plain = {"."} | {character for character, tile in self.maze.palette.items() if tile.wall}
        return [*("" if c in plain else c for c in "".join(rows_of(self.maze, self.layout))), ""]

    def arrows(self) -> Flags:
        """[S, A]"""
        taken = self.tables["policy"] > 0.05 if self.tables else np.zeros_like(self.model.allowed)
        return taken if self.touched is None else taken & self.touched[:, None]

    def array(self, kind: Kind, grid: bool) -> NDArray[Any]:
        if kind not in KINDS:
            raise unknown("table", kind, KINDS)
        if kind not in self.tables:
            raise InputError("q: this method has no action values")
        model, table = self.model, self.tables[kind]
        if kind != "values":
            if kind == "q":
                table = np.take_along_axis(table, performed(model), axis=1)
            elif model.shape and "exit" in model.actions:
                table = table + table[:, -1:] / (len(model.actions) - 1)
            table = table[:, [model.actions.index(action) for action in action_names(model)]]
        table = np.where(model.acting, table.T, 0).T
        if not grid:
            return table[state_slots(self.world) if self.world else occupied(model)]
        if not model.shape:
            raise InputError("grid: a graph has no rows and columns")
        return np.where(model.is_state, table.T, np.nan).T[:-1].reshape(*model.shape, *table.shape[1:])


def sketch(subject: object) -> Sketch:
    if isinstance(subject, World):
        return Sketch(subject.name, subject.model, subject)
    if isinstance(subject, Solution):
        tables: dict[Kind, Floats] = {"values": subject.values, "q": subject.q, "policy": subject.policy}
        title = f"{subject.world.name}: exact values" if subject.world else "Exact values"
        return Sketch(title, subject.model, subject.world, tables=tables)
    assert isinstance(subject, Run)
    board, truth = subject.timeline.boards[0], subject.judge.truth(0)
    tables = {"values": truth.by_slot(board.values()), "policy": truth.policy_of(board)}
    if (q := board.q()) is not None:
        tables["q"] = truth.by_slot(q)
    return Sketch(
        f"{subject.world.name}: {board.title} after {subject.steps:,} steps",
        truth.model,
        subject.world,
        subject.timeline.stage.layout if board.unit == "episode" else 0,
        tables,
        truth.by_slot(board.touched()),
        board.history()["total"].tolist() if isinstance(board, Learner) else [],
    )
