"""One to four algorithms moving through one recipe, forward and back.

Long work is a generator that yields every few milliseconds. Stopping at any yield leaves a sound state.
"""

import copy
import zlib
from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from operator import attrgetter
from time import perf_counter

import numpy as np

from bellmaze.algorithms import find
from bellmaze.algorithms.core.algorithm import NEVER, Algorithm
from bellmaze.algorithms.core.learner import Learner
from bellmaze.errors import InputError, unknown
from bellmaze.runs.checkpoints import Checkpoint, Checkpoints
from bellmaze.runs.experiment import MAX_EDITS, MAX_RECIPE, Edit, Experiment, Json, Method
from bellmaze.runs.patches import difference
from bellmaze.runs.stages import Stage, edits_before, make_stage, revised
from bellmaze.world.world import World

SLICE = 0.004  # seconds
TAPE = 2**16
Work = Iterator[None]
Admit = Callable[["Timeline"], None]


def complete(work: Work) -> None:
    deque(work, maxlen=0)


class Timeline:
    def __init__(self, recipe: Experiment, world: World | None = None, admit: Admit | None = None) -> None:
        """Stands at step 0. `world` saves compiling `recipe.world` again. `admit` can refuse any start."""
        world = world or World(recipe.world)
        stage = make_stage(world, recipe.methods, 0)
        pairs = zip(stage.methods, stage.settings, strict=True)
        boards = [find(method.algorithm)(setting, recipe.seed) for method, setting in pairs]
        if recipe.same_episodes:
            _share_episodes(boards)
        self.recipe = recipe.with_methods(stage.methods).model_copy(update={"world": world.to_dict()})
        self.stage, self.boards = stage, boards
        self.step, self.reached = 0, recipe.reached
        self._worlds = [(self.recipe.world, world)]
        self._stride = 16
        self._spare_bytes = 0  # that edits may add before the recipe must be measured
        self.checkpoints = Checkpoints(self._checkpoint())
        self._arrive()
        self._admit = admit
        if admit:
            admit(self)

    @property
    def finished(self) -> bool:
        """No further step can be made: every board that chooses for itself has converged or diverged."""
        return all(board.finished for board in self.boards[: 1 if self.recipe.same_episodes else None])

    def pacer(self, index: int = 0) -> Algorithm:
        """The board whose episodes or sweeps are counted: the given one, or else the first that can go on.

        Boards that share their episodes all follow the first.
        """
        wanted = self.boards[0 if self.recipe.same_episodes else index]
        return next((board for board in [wanted, *self.boards] if not board.finished), self.boards[0])

    def advancing(self, steps: int = NEVER, rounds: int | None = None, board: int = 0) -> Work:
        """Goes on for `steps` steps or `rounds` more episodes or sweeps of `board`, whichever comes first."""
        stop = self.step + steps
        pacer = self.pacer(board)
        goal = NEVER if rounds is None else pacer.rounds + rounds
        while self.step < stop and not self.finished:
            if rounds is not None and (pacer.rounds >= goal or pacer.finished):
                return
            self._slice(stop, goal, self.pacer(board))
            yield

    def seeking(self, step: int) -> Work:
        nearest = self.checkpoints.before(step)
        if step < self.step or nearest.step > self.step:
            self._restore(nearest)
            # One step back is usually followed by another, so a long replay leaves a checkpoint near its end.
            lead_in = max(1, self._stride // 4)
            if step - self.step > 4 * lead_in:
                yield from self.advancing(step - lead_in - self.step)
                self.checkpoints.recent = self._before_edits()
        yield from self.advancing(step - self.step)

    def edit(self, world: World | None = None, parameters: dict[int, Json] | None = None) -> None:
        """Changes the world, or some boards' parameters, from this step on. Later edits are dropped."""
        world, changes = world or self.stage.world, parameters or {}
        _, methods = revised({}, self.stage.methods, [self._parameter_edit(changes)])
        if self.step == 0:
            return self.restart(world, methods)
        stage = make_stage(world, methods, self.step)
        earlier = edits_before(self.recipe, self.step)
        old_world, old_methods = revised(self.recipe.world, self.recipe.methods, earlier)
        tuned = [self._tuned(old, new) for old, new in zip(old_methods, stage.methods, strict=True)]
        document = world.to_dict()
        patch = difference(old_world, document)
        edit = Edit(at_step=self.step, world=patch, parameters=tuned if any(tuned) else [])
        with self._branching(edit) as here:
            self._remember(document, world)
            return self._restore(here)

    def drive(self, action: str) -> None:
        """Makes the next step with the given action, on every board whose agent can take it."""
        learners = self._learners
        if not learners:
            raise InputError("a planner has no agent to drive. Choose a method that learns from experience")
        if action not in legal_actions(learners[0]):
            raise InputError(f"drive: {unknown('action', action, legal_actions(learners[0]))}")
        edit = self._edit_here() or Edit(at_step=self.step)
        with self._branching(edit.model_copy(update={"move": action})):
            complete(self.advancing(1))

    def restart(
        self, world: World | None = None, methods: list[Method] | None = None, **fields: object
    ) -> None:
        """Back to step 0 with nothing learned, keeping the world and the parameters as they are now."""
        fresh = {"edits": [], "reached": 0, **fields}
        recipe = self.recipe.with_methods(methods or self.stage.methods).model_copy(update=fresh)
        anew = Timeline(recipe, world or self.stage.world, self._admit)
        vars(self).update(vars(anew))  # all of it, or if refused, none

    def recast(self, cast: list[int | Method], same_episodes: bool) -> None:
        """Back to step 0 with other boards and the same edits. A number stands for a present board."""
        if any(isinstance(board, int) and board >= len(self.boards) for board in cast):
            raise InputError(f"board: there are only {len(self.boards)}")
        methods = [self.recipe.methods[board] if isinstance(board, int) else board for board in cast]
        edits = []
        for edit in self.recipe.edits:
            changes = dict(enumerate(edit.parameters))
            tuned = [changes.get(board, {}) if isinstance(board, int) else {} for board in cast]
            edits.append(edit.model_copy(update={"parameters": tuned if any(tuned) else []}))
        self.restart(World(self.recipe.world), methods, edits=edits, same_episodes=same_episodes)

    def checksum(self) -> str:
        tables = (board.values() if board.has_values else board.policy() for board in self.boards)
        return f"{zlib.crc32(b''.join(table.tobytes() for table in tables)):08x}"

    def experiment(self) -> Experiment:
        """The recipe of this very moment."""
        moment = {"step": self.step, "update": None, "reached": self.reached, "checksum": self.checksum()}
        return self.recipe.model_copy(update=moment)

    def shadow(self) -> "Timeline":
        """A twin that shares the checkpoints, to visit other moments. It is good until the next edit."""
        twin = copy.copy(self)
        twin.boards = [copy.copy(board) for board in self.boards]
        twin._restore(self.checkpoints.before(0))
        return twin

    @property
    def _learners(self) -> list[Learner]:
        return [board for board in self.boards if isinstance(board, Learner)]

    def _slice(self, stop: int, rounds: int, pacer: Algorithm) -> None:
        edit = self._edit_here()
        move = edit.move if edit else None
        steps = 1 if move else min(stop - self.step, self._next_event() - self.step, self._stride)
        for index, learner in enumerate(self._learners):
            learner.following = self.recipe.same_episodes and index > 0
            if move and move in legal_actions(learner):
                learner.following = True
                learner.action_log[learner.steps % len(learner.action_log)] = (
                    learner.setting.model.actions.index(move)
                )
        began = perf_counter()
        made = pacer.advance(min(steps, TAPE) if self.recipe.same_episodes else steps, rounds)
        try:
            for board in self.boards:
                left = 0 if board is pacer else made
                while left and not board.finished:
                    left -= board.advance(left)
        except InputError:  # a board has met a limit, so the others go back to where all stood together
            self._fall_back(self.step)
            raise
        seconds = perf_counter() - began
        if made == self._stride or seconds > SLICE:
            self._stride = max(1, min(int(made * SLICE / seconds), 8 * self._stride))
        self.step += made
        try:
            self._arrive()
        except InputError as error:
            step = self.step
            self._fall_back(step - 1)
            raise InputError(f"the change at step {step:,} cannot be made: {error}") from None
        self.reached = max(self.reached, self.step)
        if self.checkpoints.due(self.step, min(perf_counter() - began, 10 * SLICE)):
            self.checkpoints.add(self._before_edits())

    def _fall_back(self, step: int) -> None:
        self._restore(self.checkpoints.before(step))
        complete(self.advancing(step - self.step))

    def _next_event(self) -> int:
        index = self._edit_index(self.step + 1)
        edits = [edit.at_step for edit in self.recipe.edits[index : index + 1]]
        return min([NEVER, *edits, *(at for at in self.stage.world.change_steps if at > self.step)])

    def _edit_index(self, step: int) -> int:
        return bisect_left(self.recipe.edits, step, key=attrgetter("at_step"))

    def _edit_here(self) -> Edit | None:
        index = self._edit_index(self.step)
        return next(
            (edit for edit in self.recipe.edits[index : index + 1] if edit.at_step == self.step), None
        )

    def _arrive(self) -> None:
        """Applies whatever changes at this step."""
        self._unedited: Checkpoint | None = None
        edit, stage = self._edit_here(), self.stage
        edits = [edit] if edit and (edit.world or edit.parameters) else []
        if edits or (self._learners and stage.world.layout_at(self.step) != stage.layout):
            self._unedited = self._checkpoint()
            self.stage = self._stage_of(*revised(stage.world.to_dict(), stage.methods, edits), self.step)
            for index, board in enumerate(self.boards):
                tuned = self._tuned(stage.methods[index], self.stage.methods[index])
                if tuned or _rules(self.stage, board) != _rules(stage, board):
                    board.adapt(self.stage.settings[index])

    def _stage_of(self, document: Json, methods: list[Method], step: int) -> Stage:
        world = next((world for known, world in self._worlds if known == document), None) or World(document)
        self._remember(document, world)
        stage = self.stage
        layout = world.layout_at(step) if self._learners else 0
        unchanged = (stage.world, stage.methods, stage.layout) == (world, methods, layout)
        return stage if unchanged else make_stage(world, methods, step)

    def _remember(self, document: Json, world: World) -> None:
        """Keeps the three latest compiled worlds: those before and after an edit, and one for scrubbing."""
        self._worlds = [(document, world), *(entry for entry in self._worlds if entry[1] is not world)][:3]

    def _checkpoint(self) -> Checkpoint:
        return Checkpoint(self.step, [board.snapshot() for board in self.boards])

    def _before_edits(self) -> Checkpoint:
        return self._unedited or self._checkpoint()

    def _restore(self, checkpoint: Checkpoint) -> None:
        edits = edits_before(self.recipe, checkpoint.step)
        revision = revised(self.recipe.world, self.recipe.methods, edits)
        self.stage = self._stage_of(*revision, max(0, checkpoint.step - 1))
        for board, snapshot, setting in zip(
            self.boards, checkpoint.snapshots, self.stage.settings, strict=True
        ):
            board.restore(snapshot, setting)
        self.step = checkpoint.step
        self._arrive()

    @contextmanager
    def _branching(self, edit: Edit) -> Iterator[Checkpoint]:
        """Makes `edit` the last of the recipe, unless the block refuses it. Gives the state before it."""
        edits = edits_before(self.recipe, self.step)
        if len(edits) >= MAX_EDITS:
            raise InputError(f"a run holds at most {MAX_EDITS:,} edits and moves. Reset it to go on")
        here = self._before_edits()
        if edit.world or edit.parameters or edit.move:
            edits.append(edit)
        recipe, before = self.recipe.model_copy(update={"edits": edits}), (self.recipe, self.reached)
        self._make_room(recipe, edit)
        self.recipe, self.reached = recipe, self.step
        self.checkpoints.branch(here)
        try:
            yield here
        except InputError:
            self.recipe, self.reached = before
            self._spare_bytes = 0
            self._restore(here)
            raise

    def _make_room(self, recipe: Experiment, edit: Edit) -> None:
        """A recipe must stay small enough to be opened again."""
        spare = self._spare_bytes - len(edit.model_dump_json().encode()) - 1
        if spare < 0:
            spare = MAX_RECIPE - len(recipe.model_dump_json(exclude={"view"}).encode())
        if spare < 0:
            raise InputError(
                f"a run's world and edits may take {MAX_RECIPE // 10**6} MB at most. Reset it to go on"
            )
        self._spare_bytes = spare

    def _parameter_edit(self, changes: dict[int, Json]) -> Edit:
        """Boards that share their episodes also share the policy that they predict."""
        by_board = [changes.get(index, {}) for index in range(len(self.boards))]
        shared = [change["policy"] for change in by_board if "policy" in change and self.recipe.same_episodes]
        for index, board in enumerate(self.boards):
            if shared and board.predicts:
                by_board[index] = by_board[index] | {"policy": shared[0]}
        return Edit(at_step=self.step, parameters=by_board)

    @staticmethod
    def _tuned(old: Method, new: Method) -> Json:
        changed = {name: value for name, value in new.parameters.items() if value != old.parameters[name]}
        for name in changed:
            if find(new.algorithm).schema.knobs()[name].restarts:
                raise InputError(f"{name}: it is only read at the start, so it cannot change during a run")
        return changed


def legal_actions(learner: Learner) -> list[str]:
    model = learner.setting.model
    return [model.actions[a] for a in np.flatnonzero(model.allowed[learner.status["true_state"]])]


def _rules(stage: Stage, board: Algorithm) -> object:
    """All of a stage's world that matters to a board: renaming it disturbs nobody."""
    return stage.world.to_dict() | {"name": None}, stage.layout if isinstance(board, Learner) else 0


def _share_episodes(boards: list[Algorithm]) -> None:
    leader, tape = boards[0], np.zeros(TAPE, np.int16)
    for board in boards:
        if not isinstance(leader, Learner) or not isinstance(board, Learner):
            raise InputError(f"same_episodes: {board.title} plans with the model, so it has no episodes")
        if board is not leader and not board.can_follow(leader):
            raise InputError(
                f"same_episodes: {board.title} cannot learn from the episodes of {leader.title}. "
                "Only off-policy methods can, and methods that predict the same policy"
            )
        board.action_log = tape
