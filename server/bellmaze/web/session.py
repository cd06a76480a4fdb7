"""One open experiment: what each command does to it. Nothing here knows of sockets or threads."""

import json
from contextlib import nullcontext
from math import inf
from time import perf_counter

from bellmaze.algorithms.core.algorithm import NEVER
from bellmaze.algorithms.display import display_of
from bellmaze.errors import InputError
from bellmaze.exact import Solution, evaluate_model
from bellmaze.formats import read
from bellmaze.runs import exports
from bellmaze.runs.diagnostics import why_not_optimal
from bellmaze.runs.edits import Patch
from bellmaze.runs.experiment import Experiment, Json, parse_edits, parse_experiment
from bellmaze.runs.monitor import Monitor, Until
from bellmaze.runs.patches import patched
from bellmaze.runs.run import REPLAY_DIFFERS
from bellmaze.runs.stages import changed_parameters, read_only_at_start
from bellmaze.runs.timeline import Timeline, Work
from bellmaze.runs.view import View
from bellmaze.web import commands, parking
from bellmaze.web.capacity import Seat
from bellmaze.world.model import Floats, Model
from bellmaze.world.tables import read_policy
from bellmaze.world.world import World

PERSEVERANCE = 4  # seconds of running toward a goal before the user is told that it may be out of reach


class Session:
    def __init__(self, text: str, seat: Seat | None = None) -> None:
        recipe = parse_experiment(text)
        self.timeline = Timeline(recipe, admit=seat.take if seat else None)
        self._seat = seat
        parking.collect(self.timeline, recipe.step)
        self.monitor = Monitor(self.timeline)
        self.view: View = recipe.view
        self.update: int | None = None  # within the step; None is its last
        self.messages: list[str] = []
        self.motion: Work | None = None  # playing, which goes on through edits
        self.paced = False
        self.heading = recipe.step
        self.replay: Work | None = self._reopening(recipe)  # to `heading`; nothing can be shown meanwhile
        self._painted: tuple[Model, Json, Floats, Solution] | None = None

    @property
    def focus(self) -> int:
        """The board whose updates are explained and walked through."""
        return min(self.view.board, len(self.timeline.boards) - 1)

    def obey(self, command: commands.AnyCommand) -> None:
        timeline = self.timeline
        match command:
            case commands.Revise():
                timeline.revise(command.kept, parse_edits(command.edits), command.step, command.reached)
                self._seek(command.step, command.update)
            case commands.Step(back=True):
                self._step_back()
            case commands.Step():
                self._step()
            case commands.Seek():
                self._seek(command.step, command.update)
            case commands.Play():
                if command.until:
                    self.monitor.prepare(command.until)
                self.update, self.paced = None, command.until is None
                self.motion = self._playing() if command.until is None else self._running(command.until)
            case commands.Pause():
                self.motion = self.replay = None
            case commands.EditWorld():
                world = self._edited(command)
                with self._seat.moving(timeline, world) if self._seat else nullcontext():
                    timeline.edit(world)
            case commands.Tune():
                self._tune(command.board, command.parameters)
            case commands.Drive():
                timeline.drive(command.action)
                self.motion = self.update = None
            case commands.Restart():
                seed = timeline.recipe.seed if command.seed is None else command.seed
                timeline.restart(None, command.methods, seed=seed)
                self.motion = self.replay = self.update = None
            case commands.Recast():
                step = timeline.step
                timeline.recast(command.cast, command.same_episodes)
                self._seek(step, None)

    def export(self, command: commands.Export) -> str:
        if command.what == "python":
            view = self.view.model_copy(update={"board": self.focus})
            return exports.snippet(self.timeline.experiment().model_copy(update={"view": view}))
        board, what = self.timeline.boards[self.focus], command.what
        with display_of(board).at_update(board.n_updates if self.update is None else self.update):
            source = board if self.view.source == "run" or what == "episodes" else self.exact()[1]
            result: Json = source.to_dict() if what == "episodes" else {what: source.table(what)}
        return (exports.table_csv if command.format == "csv" else exports.table_json)(result, command.what)

    def exact(self) -> tuple[Floats, Solution]:
        """The policy that the view asks for, optimal or painted, and its exact values."""
        evaluator, painted = self.monitor.evaluator(self.focus), self.view.painted
        if self.view.source == "exact":
            return evaluator.optimum.policy, evaluator.optimum
        if self._painted is None or self._painted[:2] != (evaluator.model, painted):
            policy = read_policy(evaluator.model, {**painted, "*": "random"})
            self._painted = evaluator.model, painted, policy, evaluate_model(evaluator.model, policy)
        return self._painted[2:]

    def _reopening(self, recipe: Experiment) -> Work:
        yield from self.timeline.seeking(recipe.step)
        self.update = recipe.update
        if recipe.checksum not in (None, self.timeline.checksum()):
            self.messages.append(REPLAY_DIFFERS)

    def _seek(self, step: int, update: int | None) -> None:
        self.motion, self.update, self.heading = None, update, step
        self.replay = self.timeline.seeking(step)

    def _step(self) -> None:
        last = self.timeline.boards[self.focus].n_updates - 1
        if self.update is not None and self.update < last:
            self.motion, self.update = None, self.update + 1
        elif not self.timeline.finished:
            self._seek(self.timeline.step + 1, 0)

    def _step_back(self) -> None:
        last = self.timeline.boards[self.focus].n_updates - 1
        update = last if self.update is None else min(self.update, last)
        if update > 0:
            self.motion, self.update = None, update - 1
        else:
            self._seek(max(0, self.timeline.step - 1), None)

    def _playing(self) -> Work:
        owed, before = 1.0, perf_counter()
        while not self.timeline.finished:
            speed, now = self.view.speed, perf_counter()
            # A machine that cannot keep the pace runs up no debt of steps.
            owed, before = min(owed + speed * (now - before), 1 + speed / 10), now
            steps, step = int(owed) if speed else NEVER, self.timeline.step
            next(self.timeline.advancing(steps), None)
            owed = max(0, owed - (self.timeline.step - step))
            yield

    def _running(self, until: Until) -> Work:
        judged = until.optimal or until.error is not None
        doubt_at = perf_counter() + PERSEVERANCE if judged else inf
        for _ in self.monitor.running(until):
            if perf_counter() > doubt_at:
                doubt_at = inf
                cause = (
                    max(map(why_not_optimal, self.timeline.boards)) or "Its estimates may keep on wandering."
                )
                self.messages.append(f"Not there yet, and it may never be. {cause} Pause ends the search.")
            yield
        if judged and self.monitor.met(until):
            reason = (
                "the greedy path from the start is optimal"
                if until.optimal
                else f"the error is within {until.error:g}"
            )
            self.messages.append(f"Stopped at step {self.timeline.step:,}: {reason}.")

    def _edited(self, command: commands.EditWorld) -> World:
        if command.document is not None:
            return read(command.document, format="json")
        return World(patched(self.timeline.stage.world.to_dict(), Patch(fields=command.fields)))

    def _tune(self, index: int, changes: Json) -> None:
        timeline = self.timeline
        if index >= len(timeline.boards):
            raise InputError(f"board: there are only {len(timeline.boards)}")
        methods = timeline.tuned_methods({index: changes})
        changed = changed_parameters(timeline.stage.methods[index], methods[index])
        if read_only_at_start(methods[index].algorithm, changed):
            self.obey(commands.Restart(type="restart", methods=methods))
        else:
            timeline.edit(parameters={index: changes})


def world_text(world: World) -> str:
    return json.dumps(world.to_dict())
