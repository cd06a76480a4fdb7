"""One to four algorithms moving through one recipe, forward and back.

Long work is a generator that yields every few milliseconds. Stopping at any yield leaves a sound state.
"""

import copy
import zlib
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from time import perf_counter

import numpy as np

from bellmaze.algorithms import find
from bellmaze.algorithms.core.algorithm import NEVER, Algorithm
from bellmaze.algorithms.core.learner import Learner
from bellmaze.errors import InputError, unknown
from bellmaze.runs.checkpoints import Checkpoint, Checkpoints
from bellmaze.runs.edits import Edit, EditLog
from bellmaze.runs.experiment import MAX_RECIPE, Experiment, Json, Method, named, same_rules
from bellmaze.runs.patches import difference, patched
from bellmaze.runs.stages import changed_parameters, make_stage, read_only_at_start, stated, tuned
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
        self._document = self.recipe.world  # of the world in force
        self._stride = 16
        start_size = len(self.recipe.model_dump_json(exclude={"view", "edits"}).encode())
        self._max_edits_size = max(MAX_RECIPE - start_size, recipe.edits.size)
        self.checkpoints = Checkpoints(self._checkpoint())
        self._arrive()
        self._admit = admit
        if admit:
            admit(self)

    @property
    def finished(self) -> bool:
        """No further step can be made: every board that chooses for itself has converged or diverged."""
        return all(board.finished for board in self.boards[: 1 if self.recipe.same_episodes else None])

    @property
    def pacer(self) -> Algorithm:
        """The board whose episodes or sweeps are counted."""
        return next((board for board in self.boards if not board.finished), self.boards[0])

    def advancing(self, steps: int = NEVER, rounds: int | None = None) -> Work:
        """Goes on for `steps` steps or `rounds` more episodes or sweeps, whichever comes first."""
        stop, pacer = self.step + steps, self.pacer
        goal = NEVER if rounds is None else pacer.rounds + rounds
        while self.step < stop and not self.finished:
            if rounds is not None and (pacer.rounds >= goal or pacer.finished):
                return
            self._slice(stop, goal)
            yield

    def seeking(self, step: int) -> Work:
        nearest = self.checkpoints.before(step)
        if step < self.step or nearest.step > self.step:
            with self._stopping_short():
                self._restore(nearest)
            self.reached = max(self.reached, self.step)
            # One step back is usually followed by another, so a long replay leaves a checkpoint near its end.
            lead_in = max(1, self._stride // 4)
            if step - self.step > 4 * lead_in:
                yield from self.advancing(step - lead_in - self.step)
                self.checkpoints.recent = self._before_edits()
        yield from self.advancing(step - self.step)

    def edit(self, world: World | None = None, parameters: dict[int, Json] | None = None) -> None:
        """Changes the world, or some boards' parameters, from this step on. Later edits are dropped.

        A new name applies to the whole run. If nothing else changes, nothing is dropped.
        """
        world = world or self.stage.world
        methods = self.tuned_methods(parameters or {})
        if methods == self.stage.methods and _act_alike(world, self.stage.world):
            self._rename(world.document.name)
            return
        if self.step == 0:
            self.restart(world, methods)
            return
        here = self._before_edits()
        changes = [_changes_in_a_run(old, new) for old, new in zip(here.methods, methods, strict=True)]
        document = world.to_dict()
        patch = difference(named(here.world, None), named(document, None))
        edit = Edit(at_step=self.step, world=patch, parameters=changes if any(changes) else [])
        recipe = self._ending_with(edit).with_name(world.document.name)
        with self._undone_if_refused(here):
            self.recipe = recipe
            self._remember(document, world)
            self._restore(here)
        self._drop_future(here)

    def tuned_methods(self, changes: dict[int, Json]) -> list[Method]:
        """The methods in force, with changes by board. Every parameter is checked and stated.

        Boards that share their episodes also share the policy that they predict.
        """
        by_board = [changes.get(index, {}) for index in range(len(self.boards))]
        policies = [change["policy"] for change in by_board if "policy" in change]
        if policies and self.recipe.same_episodes:
            for index, board in enumerate(self.boards):
                if board.predicts:
                    by_board[index] = by_board[index] | {"policy": policies[0]}
        return [stated(method) for method in tuned(self.stage.methods, by_board)]

    def drive(self, action: str) -> None:
        """Makes the next step with the given action, on every board whose agent can take it."""
        learners = self._learners
        if not learners:
            raise InputError("a planner has no agent to drive. Choose a method that learns from experience")
        if action not in legal_actions(learners[0]):
            raise InputError(f"drive: {unknown('action', action, legal_actions(learners[0]))}")
        edit = self._edit_here() or Edit(at_step=self.step)
        recipe = self._ending_with(edit.model_copy(update={"move": action}))
        here = self._before_edits()
        with self._undone_if_refused(here):
            self.recipe = recipe
            self._drop_future(here)
            complete(self.advancing(1))

    def revise(self, kept: int, edits: Sequence[Edit], step: int, reached: int) -> None:
        """Keeps the first `kept` edits and puts `edits` after them.

        The run is left at or before `step`, for `seeking` to go on from.
        """
        recipe = self._revised(kept, edits)
        parting = recipe.agrees_until(self.recipe)
        here = self._before_edits()
        if self.step <= min(step, parting):
            self.checkpoints.recent = here
        with self._undone_if_refused(here):
            self.recipe = recipe
            self._restore(self.checkpoints.before(int(min(step, parting))))
        self.checkpoints.forget_after(parting)
        self.reached = max(reached, step)

    def restart(
        self, world: World | None = None, methods: list[Method] | None = None, **fields: object
    ) -> None:
        """Back to step 0 with nothing learned, keeping the world and the parameters as they are now."""
        fresh = {"edits": EditLog(), "reached": 0, **fields}
        recipe = self.recipe.with_methods(methods or self.stage.methods).model_copy(update=fresh)
        anew = Timeline(recipe, world or self.stage.world, self._admit)
        vars(self).update(vars(anew))  # all of it, or if refused, none

    def recast(self, cast: list[int | Method], same_episodes: bool) -> None:
        """Back to step 0 with other boards and the same edits. A number stands for a present board."""
        if any(isinstance(board, int) and board >= len(self.boards) for board in cast):
            raise InputError(f"board: there are only {len(self.boards)}")
        methods = [self.recipe.methods[board] if isinstance(board, int) else board for board in cast]
        edits = [_for_boards(edit, cast) for edit in self.recipe.edits]
        log = EditLog(edit for edit in edits if not edit.is_empty)
        world = World(self.recipe.world)
        self.restart(world, methods, edits=log, same_episodes=same_episodes, reached=self.reached)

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

    def _slice(self, stop: int, rounds: int) -> None:
        edit, pacer = self._edit_here(), self.pacer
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
        with self._stopping_short():
            self._arrive()
        self.reached = max(self.reached, self.step)
        if self.checkpoints.due(self.step, min(perf_counter() - began, 10 * SLICE)):
            self.checkpoints.add(self._before_edits())

    def _fall_back(self, step: int) -> None:
        self._restore(self.checkpoints.before(step))
        complete(self.advancing(step - self.step))

    @contextmanager
    def _stopping_short(self) -> Iterator[None]:
        """If the edit at the step that the block arrives at cannot be made, stops a step before it."""
        try:
            yield
        except InputError as error:
            step = self.step
            self._fall_back(step - 1)
            raise InputError(f"the change at step {step:,} cannot be made: {error}") from None

    def _next_event(self) -> int:
        """The next step at which there is an edit, or the world changes its layout."""
        steps = [at for at in self.stage.world.change_steps if at > self.step]
        if edit := self._edit_from(self.step + 1):
            steps.append(edit.at_step)
        return min(steps, default=NEVER)

    def _edit_from(self, step: int) -> Edit | None:
        """The first edit at or after `step`."""
        edits = self.recipe.edits
        index = edits.count_before(step)
        return edits[index] if index < len(edits) else None

    def _edit_here(self) -> Edit | None:
        edit = self._edit_from(self.step)
        return edit if edit and edit.at_step == self.step else None

    def _arrive(self) -> None:
        """Applies whatever changes at this step."""
        self._unedited: Checkpoint | None = None
        edit = self._edit_here() or Edit(at_step=self.step)
        old = self.stage
        new_layout = self._learners and old.world.layout_at(self.step) != old.layout
        if not (edit.world or edit.parameters or new_layout):
            return
        self._unedited = self._checkpoint()
        document = patched(self._document, edit.world) if edit.world else self._document
        self._enter(document, tuned(old.methods, edit.parameters), self.step)
        new = self.stage
        new_rules = new.world is not old.world and new.world.to_dict() != old.world.to_dict()
        for index, board in enumerate(self.boards):
            changes = _changes_in_a_run(old.methods[index], new.methods[index])
            if changes or new_rules or (new.layout != old.layout and isinstance(board, Learner)):
                board.adapt(new.settings[index])

    def _rename(self, name: str | None) -> None:
        if name != self.stage.world.document.name:
            self.recipe = self.recipe.with_name(name)
            self._restore(self._before_edits())

    def _enter(self, document: Json, methods: list[Method], step: int) -> None:
        """Puts a world and methods in force. The boards are left as they are."""
        world = next((world for known, world in self._worlds if known == document), None) or World(document)
        self._remember(document, world)
        layout = world.layout_at(step) if self._learners else 0
        if (self.stage.world, self.stage.methods, self.stage.layout) != (world, methods, layout):
            self.stage = make_stage(world, methods, step)
        self._document = document

    def _remember(self, document: Json, world: World) -> None:
        """Keeps the three latest compiled worlds: those before and after an edit, and one for scrubbing."""
        self._worlds = [(document, world), *(entry for entry in self._worlds if entry[1] is not world)][:3]

    def _checkpoint(self) -> Checkpoint:
        snapshots = [board.snapshot() for board in self.boards]
        return Checkpoint(self.step, snapshots, self._document, self.stage.methods)

    def _before_edits(self) -> Checkpoint:
        return self._unedited or self._checkpoint()

    def _restore(self, checkpoint: Checkpoint) -> None:
        document = named(checkpoint.world, self.recipe.world.get("name"))
        self._enter(document, checkpoint.methods, max(0, checkpoint.step - 1))
        for board, snapshot, setting in zip(
            self.boards, checkpoint.snapshots, self.stage.settings, strict=True
        ):
            board.restore(snapshot, setting)
        self.step = checkpoint.step
        self._arrive()

    def _ending_with(self, edit: Edit) -> Experiment:
        """The recipe with `edit` in place of the edits from this step on."""
        return self._revised(self.recipe.edits.count_before(self.step), [edit])

    def _revised(self, kept: int, edits: Sequence[Edit]) -> Experiment:
        """The recipe with other edits. It must stay small enough to be opened again."""
        recipe = self.recipe.with_edits(kept, edits)
        if recipe.edits.size > self._max_edits_size:
            raise InputError(
                f"a run's world and edits may take {MAX_RECIPE // 10**6} MB at most. Reset it to go on"
            )
        return recipe

    def _drop_future(self, here: Checkpoint) -> None:
        self.reached = here.step
        self.checkpoints.forget_after(here.step)
        self.checkpoints.recent = here

    @contextmanager
    def _undone_if_refused(self, here: Checkpoint) -> Iterator[None]:
        recipe = self.recipe
        reached = self.reached
        try:
            yield
        except InputError:
            self.recipe = recipe
            self.reached = reached
            self._restore(here)
            raise


def legal_actions(learner: Learner) -> list[str]:
    model = learner.setting.model
    return [model.actions[a] for a in np.flatnonzero(model.allowed[learner.status["true_state"]])]


def _act_alike(world: World, other: World) -> bool:
    """Whether two worlds differ only in their names, and in which defaults they spell out."""
    return world is other or same_rules(world.document.model_dump(), other.document.model_dump())


def _changes_in_a_run(old: Method, new: Method) -> Json:
    changes = changed_parameters(old, new)
    for name in read_only_at_start(new.algorithm, changes):
        raise InputError(f"{name}: it is only read at the start, so it cannot change during a run")
    return changes


def _for_boards(edit: Edit, cast: list[int | Method]) -> Edit:
    """The edit for other boards. Only those that were there already keep their changes of parameters."""
    if not edit.parameters:
        return edit
    by_board = dict(enumerate(edit.parameters))
    changes = [by_board.get(board, {}) if isinstance(board, int) else {} for board in cast]
    return edit.model_copy(update={"parameters": changes if any(changes) else []})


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
