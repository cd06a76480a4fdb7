"""`Run`: one algorithm in one world, as Python programs use it."""

import os
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from bellmaze.algorithms.core.algorithm import Algorithm
from bellmaze.algorithms.core.learner import Learner
from bellmaze.algorithms.display import display_of
from bellmaze.algorithms.display.explanation import Explanation
from bellmaze.errors import Document, InputError, unknown
from bellmaze.formats import load
from bellmaze.runs.edits import Patch
from bellmaze.runs.experiment import (
    MAX_BYTES,
    MAX_FILE,
    Experiment,
    Json,
    check_size,
    parse_experiment,
    parse_link,
)
from bellmaze.runs.monitor import Monitor, Until
from bellmaze.runs.timeline import Timeline, Work, complete
from bellmaze.world.document import Count
from bellmaze.world.drawing.sketch import Sketch
from bellmaze.world.tables import plain_number
from bellmaze.world.tabulated import Tabulated
from bellmaze.world.world import World

REPLAY_DIFFERS = "The replay does not give the numbers that this experiment was saved with."


_LIMITS = ("steps", "episodes", "sweeps", "until_optimal", "until_error")


class _Counts(Document):
    step: Count = 0
    steps: Count | None = None
    episodes: Count | None = None
    sweeps: Count | None = None


class Run(Tabulated):
    """The same world, algorithm, parameters and seed give the same numbers, however steps are grouped."""

    def __init__(
        self,
        world: object,
        algorithm: str,
        seed: int = 0,
        *,
        rivals: Sequence[Json] = (),
        same_episodes: bool = False,
        **parameters: object,
    ) -> None:
        loaded = load(world)
        recipe = {"algorithm": algorithm, "parameters": parameters, "seed": seed}
        other_boards = {"rivals": rivals, "same_episodes": same_episodes}
        self._open(Timeline(Experiment.read({"world": {}} | recipe | other_boards), loaded))

    def _open(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self.monitor = Monitor(timeline)

    def __getstate__(self) -> Timeline:
        return self.timeline

    def __setstate__(self, timeline: Timeline) -> None:
        self._open(timeline)

    @property
    def world(self) -> World:
        """With the edits made up to this step."""
        return self.timeline.stage.world

    @property
    def steps(self) -> int:
        return self.timeline.step

    def advance(self, steps: int | None = None, **limits: Any) -> "Run":
        """Goes on until the first of the limits of `advancing` is met; with none, for one step."""
        for name in limits.keys() - _LIMITS:
            raise unknown("limit", name, _LIMITS)
        complete(self.advancing(steps, **limits))
        return self

    def advancing(
        self,
        steps: int | None = None,
        *,
        episodes: int | None = None,
        sweeps: int | None = None,
        until_optimal: bool = False,
        until_error: float | None = None,
    ) -> Work:
        """Like `advance`, but yields every few milliseconds, for a progress bar."""
        counts = _Counts.read({"steps": steps, "episodes": episodes, "sweeps": sweeps})
        pacer = self.timeline.pacer()
        by_unit = {"episode": counts.episodes, "sweep": counts.sweeps}
        rounds = by_unit.pop(pacer.unit)
        other, count = by_unit.popitem()
        if count is not None:
            raise InputError(f"{other}s: {pacer.name} has no {other}s. Give {pacer.unit}s or steps")
        if steps is None and rounds is None and (until_optimal or until_error is not None):
            raise InputError(
                f"give steps or {pacer.unit}s too, as the most to try: the goal may never be met"
            )
        steps = 1 if steps is None and rounds is None else counts.steps
        until = {"steps": steps, "rounds": rounds, "optimal": until_optimal, "error": until_error}
        return self.monitor.running(Until.read(until))

    def seek(self, step: int) -> "Run":
        """Exactly as it was, or will be, after `step` steps."""
        complete(self.timeline.seeking(_Counts.read({"step": step}).step))
        return self

    def edit(
        self, world: object = None, *, board: int = 0, renames: list[Json] | None = None, **parameters: object
    ) -> "Run":
        """Changes the world or parameters from this step on, keeping what was learned.

        A graph that only has other names is recognised. If more has changed, `renames` tells the names.
        """
        self.algorithm(board)
        given = None if renames is None else Patch.read({"renames": renames}).renames
        self.timeline.edit(None if world is None else load(world), {board: parameters}, given)
        return self

    def drive(self, *actions: str) -> "Run":
        """Makes one step for each action, and the learner learns from them."""
        for action in actions:
            self.timeline.drive(action)
        return self

    def explain(self, update: int = -1, *, board: int = 0) -> dict[str, Any]:
        """An update of the last step; by default its last. `updates` tells how many it held."""
        algorithm = self.algorithm(board)
        explanation = explain(algorithm, _update_index(algorithm, update))
        return explanation.model_dump() | {"updates": algorithm.n_updates}

    def score(self, *, board: int = 0) -> dict[str, Any]:
        """How good the estimates and the policy are. A sampled `greedy_value` comes with its `margin`."""
        algorithm = self.algorithm(board)
        evaluator = self.monitor.evaluator(board)
        evaluation = evaluator.evaluate(algorithm)
        return {
            "rms_error": plain_number(evaluator.rms_error(algorithm)),
            "greedy_value": plain_number(evaluation.start_value),
            "optimal_value": plain_number(evaluator.optimum.start_value),
            "optimal": evaluator.is_optimal(algorithm),
        } | evaluation.sampling_keys()

    def to_dict(self, *, board: int = 0, update: int = -1) -> dict[str, Any]:
        """The tables as they stood after an update of the last step; by default after its last."""
        algorithm = self.algorithm(board)
        with display_of(algorithm).at_update(_update_index(algorithm, update)):
            result = algorithm.to_dict()
        return self.timeline.stage.methods[board].model_dump() | {"seed": self.timeline.recipe.seed} | result

    def experiment(self) -> dict[str, Any]:
        """The experiment document of this moment, which `restore` and the page open."""
        return self.timeline.experiment().model_dump(mode="json")

    def save(self, path: str | os.PathLike[str]) -> None:
        content = self.timeline.experiment().model_dump_json().encode()
        check_size(len(content), MAX_FILE)
        Path(path).write_bytes(content)

    def __repr__(self) -> str:
        return f"<Run {self.timeline.recipe.algorithm} on {self.world.name!r} at step {self.steps:,}>"

    def _sketch(self) -> Sketch:
        board = self.timeline.boards[0]
        evaluator = self.monitor.evaluator(0)
        tables = {"values": evaluator.by_slot(board.values()), "policy": evaluator.policy_of(board)}
        if (q := board.q()) is not None:
            tables["q"] = evaluator.by_slot(q)
        return Sketch(
            f"{self.world.name}: {board.title} after {self.steps:,} steps",
            evaluator.model,
            self.world.maze,
            self.timeline.stage.layout if board.unit == "episode" else 0,
            tables,
            evaluator.by_slot(board.touched()),
            board.finished_episodes()["total"].tolist() if isinstance(board, Learner) else [],
        )

    def algorithm(self, index: int) -> Algorithm:
        """The algorithm at work on a board."""
        if index not in range(len(self.timeline.boards)):
            raise InputError(
                f"board: this run has {len(self.timeline.boards)}, counted from 0, not {index!r}"
            )
        return self.timeline.boards[index]


def _update_index(algorithm: Algorithm, update: object) -> int:
    """The place of an update within the last step. A negative number counts from the end."""
    count = algorithm.n_updates
    if not isinstance(update, int | np.integer) or (update != -1 and not -count <= update < count):
        raise InputError(f"update: the last step held {count} updates, so there is no update {update!r}")
    return int(update) % max(count, 1)


def explain(algorithm: Algorithm, update: int) -> Explanation:
    display = display_of(algorithm)
    if not algorithm.n_updates:
        return display.explain_idle()
    with display.at_update(update):
        explanation = display.explain(update)
    explanation.add_up()
    return explanation


def restore(source: object) -> Run:
    """The run of an experiment document, a saved file or a link, at the step where it was saved."""
    if isinstance(source, str) and "#e=" in source:
        recipe = parse_link(source)
    elif isinstance(source, str | os.PathLike):
        try:
            with open(source, "rb") as file:
                size = os.fstat(file.fileno()).st_size
                check_size(size, MAX_FILE)
                limit = size or MAX_BYTES  # a pipe has no size
                recipe = parse_experiment(file.read(limit + 1), limit)
        except OSError as error:
            raise InputError(f"cannot read {os.fspath(source)!r}: {error.strerror}") from None
    else:
        recipe = Experiment.read(source)
    run = Run.__new__(Run)
    run._open(Timeline(recipe))
    if recipe.checksum not in (run.seek(recipe.step).timeline.checksum(), None):
        warnings.warn(REPLAY_DIFFERS, stacklevel=2)
    return run
