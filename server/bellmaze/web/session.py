"""One open experiment: what each command does to it. Nothing here knows of sockets or threads."""

import json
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
from bellmaze.runs.experiment import Experiment, Json, Method, parse_edits, parse_experiment
from bellmaze.runs.monitor import Monitor, Until
from bellmaze.runs.patches import patched
from bellmaze.runs.run import REPLAY_DIFFERS
from bellmaze.runs.stages import changed_parameters, read_only_at_start
from bellmaze.runs.timeline import Timeline, Work, complete
from bellmaze.runs.view import View
from bellmaze.web import checkpoint_cache, commands
from bellmaze.world.model import Floats, Model
from bellmaze.world.tables import read_policy
from bellmaze.world.world import World

DOUBT_AFTER = 4  # seconds of running toward a goal before the user is told that it may be out of reach


class Session:
    def __init__(self, text: str) -> None:
        recipe = parse_experiment(text)
        self.timeline = Timeline(recipe)
        checkpoint_cache.load_into(self.timeline, recipe.step)
        self.monitor = Monitor(self.timeline)
        self.view: View = recipe.view
        self.update: int | None = None  # within the step; None is its last
        self.messages: list[str] = []  # for the next frame
        self.motion: Work | None = None  # the work of playing, which goes on through edits
        self.paced = False  # it plays at the view's speed, and not toward a goal
        self.replay: Work | None = self._reopening(recipe)  # the work of a seek; nothing is shown meanwhile
        self.target_step = recipe.step  # where the replay ends
        self._painted: tuple[Model, Json, Floats, Solution] | None = None

    @property
    def focus(self) -> int:
        """The board whose updates are explained and walked through."""
        return min(self.view.board, len(self.timeline.boards) - 1)

    def obey(self, command: commands.AnyCommand) -> None:
        """If the command cuts off a part of the run, a checkpoint of that is cached for an undo."""
        entry = checkpoint_cache.entry_for(self.timeline)
        self._carry_out(command)
        if self.timeline.checkpoints.before(entry.checkpoint.step) is not entry.checkpoint:
            checkpoint_cache.store(entry)

    def stop(self) -> None:
        self.motion = None
        self.replay = None

    def return_to(self, step: int) -> None:
        """Stops at `step`. A step that was interrupted has left the run at an earlier checkpoint."""
        self.stop()
        self.update = None
        complete(self.timeline.seeking(step))

    def export(self, command: commands.Export) -> str:
        if command.what == "python":
            view = self.view.model_copy(update={"board": self.focus})
            last = self.timeline.boards[self.focus].n_updates - 1
            update = self.update if self.update is not None and self.update < last else None
            moment = {"view": view, "update": update}
            return exports.snippet(self.timeline.experiment().model_copy(update=moment))
        board = self.timeline.boards[self.focus]
        what = command.what
        source = board if self.view.source == "run" or what == "episodes" else self.exact()[1]
        update = board.n_updates if self.update is None else self.update
        write = exports.table_csv if command.format == "csv" else exports.table_json
        with exports.room_to_write(board.setting.model), display_of(board).at_update(update):
            return write(source.to_dict() if what == "episodes" else {what: source.table(what)}, what)

    def exact(self) -> tuple[Floats, Solution]:
        """The policy that the view asks for, optimal or painted, and its exact values."""
        evaluator = self.monitor.evaluator(self.focus)
        painted = self.view.painted
        if self.view.source == "exact":
            return evaluator.optimum.policy, evaluator.optimum
        if self._painted is None or self._painted[:2] != (evaluator.model, painted):
            policy = read_policy(evaluator.model, {**painted, "*": "random"})
            self._painted = evaluator.model, painted, policy, evaluate_model(evaluator.model, policy)
        return self._painted[2:]

    def _carry_out(self, command: commands.AnyCommand) -> None:
        timeline = self.timeline
        match command:
            case commands.Revise():
                timeline.revise(command.kept, parse_edits(command.edits), command.step, command.reached)
                checkpoint_cache.load_into(timeline, command.step)
                self._seek(command.step, command.update)
            case commands.Step(back=True):
                self._step_back()
            case commands.Step():
                self._step()
            case commands.Seek():
                self._seek(command.step, command.update)
            case commands.Play():
                self._play(command.until)
            case commands.Pause():
                self.stop()
            case commands.EditWorld():
                self._edit(command)
            case commands.Tune():
                self._tune(command.board, command.parameters)
            case commands.Drive():
                timeline.drive(command.action)
                self._show_update(None)
            case commands.Restart():
                self._restart(command.methods, command.seed)
            case commands.Recast():
                step = timeline.step
                timeline.recast(command.cast, command.same_episodes)
                checkpoint_cache.load_into(timeline, step)
                self._seek(step, None)

    def _reopening(self, recipe: Experiment) -> Work:
        timeline = self.timeline
        try:
            yield from timeline.seeking(recipe.step)
        except InputError as error:
            timeline.reached = max(timeline.reached, recipe.step)
            raise InputError(f"the run stops at step {timeline.step:,} of {recipe.step:,}: {error}") from None
        self.update = recipe.update
        if recipe.checksum not in (None, timeline.checksum()):
            self.messages.append(REPLAY_DIFFERS)

    def _show_update(self, update: int | None) -> None:
        """Stops playing, at an update of the present step."""
        self.motion = None
        self.update = update

    def _seek(self, step: int, update: int | None) -> None:
        self._show_update(update)
        self.target_step = step
        self.replay = self.timeline.seeking(step)

    def _step(self) -> None:
        last = self.timeline.boards[self.focus].n_updates - 1
        if self.update is not None and self.update < last:
            self._show_update(self.update + 1)
        elif not self.timeline.finished:
            self._seek(self.timeline.step + 1, 0)

    def _step_back(self) -> None:
        last = self.timeline.boards[self.focus].n_updates - 1
        update = last if self.update is None else min(self.update, last)
        if update > 0:
            self._show_update(update - 1)
        else:
            self._seek(max(0, self.timeline.step - 1), None)

    def _restart(self, methods: list[Method] | None, seed: int | None) -> None:
        self.timeline.restart(None, methods, seed=self.timeline.recipe.seed if seed is None else seed)
        self.stop()
        self.update = None

    def _play(self, until: Until | None) -> None:
        if until:
            self.monitor.prepare(until)
        self.update = None
        self.paced = until is None
        self.motion = self._playing() if until is None else self._running(until)

    def _playing(self) -> Work:
        """Advances at the view's speed."""
        steps_due = 1.0
        counted_at = perf_counter()
        while not self.timeline.finished:
            speed = self.view.speed
            now = perf_counter()
            # A machine that cannot keep the pace falls behind by a tenth of a second at most.
            steps_due = min(steps_due + speed * (now - counted_at), 1 + speed / 10)
            counted_at = now
            step = self.timeline.step
            next(self.timeline.advancing(int(steps_due) if speed else NEVER), None)
            steps_due = max(0, steps_due - (self.timeline.step - step))
            yield

    def _running(self, until: Until) -> Work:
        judged = until.optimal or until.error is not None
        doubt_at = perf_counter() + DOUBT_AFTER if judged else inf
        for _ in self.monitor.running(until, self.focus):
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

    def _edit(self, command: commands.EditWorld) -> None:
        timeline = self.timeline
        if command.document is None:
            world = World(patched(timeline.stage.world.to_dict(), Patch(fields=command.fields)))
        else:
            world = read(command.document, format="json")
        timeline.edit(world)

    def _tune(self, index: int, changes: Json) -> None:
        timeline = self.timeline
        if index >= len(timeline.boards):
            raise InputError(f"board: there are only {len(timeline.boards)}")
        methods = timeline.tuned_methods({index: changes})
        changed = changed_parameters(timeline.stage.methods[index], methods[index])
        if read_only_at_start(methods[index].algorithm, changed):
            self._restart(methods, None)
        else:
            timeline.edit(parameters={index: changes})


def world_text(world: World) -> str:
    return json.dumps(world.to_dict())
