"""One to four algorithms, called boards, that move forward and back through one experiment.

To reach a step, the timeline restores a checkpoint before it and replays from there. Long work is a generator
that yields every few milliseconds, and stopping at any yield leaves a valid state.
"""

import copy
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from time import perf_counter

from bellmaze import memory
from bellmaze.algorithms import find
from bellmaze.algorithms.core.algorithm import NEVER, Algorithm
from bellmaze.algorithms.core.learner import Learner
from bellmaze.errors import InputError, unknown
from bellmaze.progress import Stopped, recovering, take_turns
from bellmaze.runs import driving
from bellmaze.runs.checkpoints import Checkpoint, Checkpoints, RecentCheckpoints
from bellmaze.runs.edits import Edit, EditLog, Renames
from bellmaze.runs.experiment import MAX_RECIPE, Experiment, Json, Method, named, same_rules
from bellmaze.runs.patches import difference, patched
from bellmaze.runs.renames import find_renames, in_former_order, rename_boards, renamed_methods
from bellmaze.runs.stages import changes_during_run, make_stage, stated, tuned
from bellmaze.world.world import World

SLICE = 0.004  # seconds of work between two yields
FIRST_SLICE = 16  # steps
Work = Iterator[None]


def complete(work: Work) -> None:
    for _ in work:
        take_turns()


class Timeline:
    def __init__(self, recipe: Experiment, world: World | None = None) -> None:
        """Stands at step 0. `world` saves reading `recipe.world` again."""
        world = world or World(recipe.world)
        self.stage = make_stage(world, recipe.methods, 0)
        self.boards = [
            find(method.algorithm)(setting, recipe.seed)
            for method, setting in zip(self.stage.methods, self.stage.settings, strict=True)
        ]
        for board in self.boards:
            board.count_memory()
        if recipe.same_episodes:
            driving.share_one_log(self.boards)
        else:
            driving.give_own_logs(self._learners)

        self._document = world.to_dict()  # of the world in force
        self._compiled = [(self._document, world)]
        self.recipe = recipe.with_methods(self.stage.methods).model_copy(update={"world": self._document})
        start_size = len(self.recipe.model_dump_json(exclude={"view", "edits"}).encode())
        self._max_edits_size = max(MAX_RECIPE - start_size, recipe.edits.size)
        self._edits_claim = memory.Claim(recipe.edits.memory)

        self.step = 0
        self.reached = recipe.reached
        self._slice_steps = FIRST_SLICE  # adjusted so that they take about `SLICE`
        self.checkpoints = Checkpoints(self._checkpoint())
        self._recent = RecentCheckpoints()
        self._apply_changes()

    @property
    def finished(self) -> bool:
        """No further step can be made: every board that chooses for itself has converged or diverged."""
        choosing = self.boards[:1] if self.recipe.same_episodes else self.boards
        return all(board.finished for board in choosing)

    def pacer(self, index: int = 0) -> Algorithm:
        """The board whose episodes or sweeps are counted: the given one, or else the first that can go on.

        Boards that share their episodes all follow the first.
        """
        wanted = self.boards[0 if self.recipe.same_episodes else index]
        return next((board for board in [wanted, *self.boards] if not board.finished), self.boards[0])

    def advancing(self, steps: int = NEVER, rounds: int | None = None, board: int = 0) -> Work:
        """Goes on for `steps` steps or `rounds` more episodes or sweeps of `board`, whichever comes first."""
        pacer = self.pacer(board)
        stop = self.step + steps
        last_round = NEVER if rounds is None else pacer.rounds + rounds
        while self.step < stop and not self.finished:
            if rounds is not None and (pacer.rounds >= last_round or pacer.finished):
                return
            with self._rewinding_if_interrupted():
                self._run_slice(stop, self.pacer(board), last_round)
            yield

    def seeking(self, step: int) -> Work:
        nearest = self.nearest_checkpoint(step)
        if step < self.step or nearest.step > self.step:
            with self._rewinding_if_interrupted(), self._stopping_before_a_bad_edit():
                self._restore(nearest)
            self.reached = max(self.reached, self.step)
            # One step back is usually followed by another, so a long replay leaves a checkpoint near its end.
            margin = max(1, self._slice_steps // 4)
            if step - self.step > 4 * margin:
                yield from self.advancing(step - margin - self.step)
                self._keep_recent(self._before_changes())
        yield from self.advancing(step - self.step)

    def edit(
        self,
        world: World | None = None,
        parameters: dict[int, Json] | None = None,
        renames: list[Renames] | None = None,
    ) -> None:
        """Changes the world, or some boards' parameters, from this step on. Later edits are dropped.

        A new name applies to the whole run. If nothing else changes, nothing is dropped.
        Without `renames`, what was renamed in a graph is found by comparing it with the one in force.
        """
        began = perf_counter()
        world = world or self.stage.world
        if renames is None:
            renames = [] if world is self.stage.world else find_renames(self._document, world.to_dict())
        methods = self.tuned_methods(parameters or {}, renames)
        if methods == self.stage.methods and _act_alike(world, self.stage.world):
            self._rename(world.document.name)
            return
        if self.step == 0:
            self.restart(world, methods)
            return
        here = self._before_changes()
        world = in_former_order(world, self._document, renames)
        document = world.to_dict()
        patch = difference(named(here.world, None), named(document, None))
        if patch:  # it takes the place of this step's earlier edit, so it keeps that one's renames
            earlier = self._edit_here()
            patch = patch.model_copy(update={"renames": (earlier.renames if earlier else []) + renames})
        changes = list(map(changes_during_run, here.methods, methods))
        edit = Edit(at_step=self.step, world=patch, parameters=changes if any(changes) else [])
        with self._undone_if_refused(here):
            self.recipe = self._ending_with(edit).with_name(world.document.name)
            self._keep_compiled(document, world)
            self._restore(here)
        self._drop_future(here)
        self.checkpoints.count_work(self.step, perf_counter() - began)

    def tuned_methods(self, changes: dict[int, Json], renames: Sequence[Renames] = ()) -> list[Method]:
        """The methods in force, with changes by board. Every parameter is checked and stated.

        Boards that share their episodes also share the policy that they predict.
        """
        by_board = [changes.get(index, {}) for index in range(len(self.boards))]
        policies = [change["policy"] for change in by_board if "policy" in change]
        if policies and self.recipe.same_episodes:
            for index, board in enumerate(self.boards):
                if board.predicts:
                    by_board[index] = by_board[index] | {"policy": policies[0]}
        return [stated(method) for method in tuned(renamed_methods(self.stage.methods, renames), by_board)]

    def drive(self, action: str) -> None:
        """Makes the next step with the given action, on every board whose agent can take it."""
        if not self._learners:
            raise InputError("a planner has no agent to drive. Choose a method that learns from experience")
        legal = driving.legal_actions(self._learners[0])
        if action not in legal:
            raise InputError(f"drive: {unknown('action', action, legal)}")
        edit = self._edit_here() or Edit(at_step=self.step)
        here = self._before_changes()
        with self._undone_if_refused(here):
            self.recipe = self._ending_with(edit.model_copy(update={"move": action}))
            self._drop_future(here)
            complete(self.advancing(1))

    def revise(self, kept: int, edits: Sequence[Edit], step: int, reached: int) -> None:
        """Keeps the first `kept` edits and puts `edits` after them.

        The run is left at or before `step`, for `seeking` to go on from.
        """
        recipe = self._with_edits(kept, edits)
        parting = recipe.agrees_until(self.recipe)
        last_valid = int(min(step, parting))
        here = self._before_changes()
        with self._undone_if_refused(here):
            self.recipe = recipe
            self._restore(here if here.step <= last_valid else self.nearest_checkpoint(last_valid))
        self._forget_after(parting)
        self.reached = max(reached, step)

    def restart(
        self, world: World | None = None, methods: list[Method] | None = None, **fields: object
    ) -> None:
        """Back to step 0 with nothing learned, keeping the world and the parameters as they are now."""
        recipe = self.recipe.with_methods(methods or self.stage.methods)
        recipe = recipe.model_copy(update={"edits": EditLog(), "reached": 0, **fields})
        # A whole new timeline is made first, so that a refusal leaves this one as it is.
        restarted = Timeline(recipe, world or self.stage.world)
        vars(self).update(vars(restarted))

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
        content = b"".join(table.tobytes() for table in tables)
        return f"{zlib.crc32(content):08x}"

    def experiment(self) -> Experiment:
        """The recipe of this very moment."""
        moment = {"step": self.step, "update": None, "reached": self.reached, "checksum": self.checksum()}
        return self.recipe.model_copy(update=moment)

    def shadow(self) -> "Timeline":
        """A twin that shares the checkpoints, to visit other moments. It is good until the next edit."""
        twin = copy.copy(self)
        twin.boards = [copy.copy(board) for board in self.boards]
        twin._recent = RecentCheckpoints()
        twin._restore(self.checkpoints.before(0))
        return twin

    def nearest_checkpoint(self, step: int) -> Checkpoint:
        """The latest at or before `step`."""
        spaced = self.checkpoints.before(step)
        recent = self._recent.before(step)
        return recent if recent and recent.step > spaced.step else spaced

    @property
    def _learners(self) -> list[Learner]:
        return [board for board in self.boards if isinstance(board, Learner)]

    # Going forward

    def _run_slice(self, stop: int, pacer: Algorithm, last_round: int) -> None:
        """Advances for about `SLICE`, or up to the next change, and makes that change."""
        began = perf_counter()
        steps = min(stop - self.step, self._next_layout_step() - self.step, self._slice_steps)
        actions = self._driven_actions(steps, stop)
        if actions:
            steps = len(actions)
        elif edit := self._edit_from(self.step + 1):
            steps = min(steps, edit.at_step - self.step)
        driving.give_actions(self._learners, actions, self.recipe.same_episodes)
        self._advance_boards(steps, pacer, last_round)

        if self.checkpoints.due(self.step):
            self.checkpoints.add(self._checkpoint())
        if self._edit_here() or self._layout_changes_here():
            edits_left = self._count_edits_until(stop)
            if RecentCheckpoints.next_stop(edits_left + 1) == edits_left:
                self._keep_recent(self._checkpoint())
        with self._stopping_before_a_bad_edit():
            self._apply_changes()
        self.reached = max(self.reached, self.step)
        self.checkpoints.count_work(self.step, perf_counter() - began)

    def _advance_boards(self, steps: int, pacer: Algorithm, last_round: int) -> None:
        began = perf_counter()
        if self.recipe.same_episodes:
            steps = min(steps, driving.SHARED_LOG)
        made = pacer.advance(steps, last_round)
        try:
            for board in self.boards:
                left = 0 if board is pacer else made
                while left and not board.finished:
                    left -= board.advance(left)
        except InputError:  # a board has met a limit, so the others go back to where all stood together
            self._replay_to(self.step)
            raise
        self.step += made
        seconds = perf_counter() - began
        if made == self._slice_steps or seconds > SLICE:
            fitting = int(made * SLICE / seconds)
            self._slice_steps = max(1, min(fitting, 8 * self._slice_steps))

    def _driven_actions(self, steps: int, stop: int) -> list[int]:
        """The user's moves from here on: at most `steps`, and up to the first gap or other change."""
        edit = self._edit_here()
        if not (edit and edit.move and self._learners):
            return []
        edits_left = self._count_edits_until(stop)
        most = min(steps, driving.OWN_LOG, edits_left - RecentCheckpoints.next_stop(edits_left))
        first = self.recipe.edits.count_before(self.step)
        names = self._learners[0].setting.model.actions
        actions: list[int] = []
        for index in range(first, first + most):
            edit = self.recipe.edits[index]
            if edit.at_step != self.step + len(actions) or edit.move not in names:
                break
            if actions and edit.kind != "move":
                break
            actions.append(names.index(edit.move))
        return actions

    def _apply_changes(self) -> None:
        """Makes the edit of this step, and moves to the layout of this step."""
        edit = self._edit_here()
        self._changed_here = self._layout_changes_here() or (edit is not None and edit.kind != "move")
        if not self._changed_here:
            return
        old = self.stage
        document = patched(self._document, edit.world) if edit and edit.world else self._document
        methods = tuned(old.methods, edit.parameters) if edit else old.methods
        self._put_in_force(document, methods, self.step)
        new = self.stage
        if edit and edit.renames:
            old = rename_boards(self.boards, old, edit.renames)
        new_rules = new.world is not old.world and not same_rules(new.world.to_dict(), old.world.to_dict())
        for index, board in enumerate(self.boards):
            new_parameters = changes_during_run(old.methods[index], new.methods[index])
            new_layout = new.layout != old.layout and isinstance(board, Learner)
            renumbered = not new.settings[index].space.same_as(old.settings[index].space)
            if new_rules or new_parameters or new_layout or renumbered:
                board.adapt(new.settings[index])
                board.count_memory()

    def _put_in_force(self, document: Json, methods: list[Method], step: int) -> None:
        """Sets `stage`, and leaves the boards as they are."""
        world = self._find_compiled(document) or World(document)
        self._keep_compiled(document, world)
        layout = world.layout_at(step) if self._learners else 0
        if (self.stage.world, self.stage.methods, self.stage.layout) != (world, methods, layout):
            self.stage = make_stage(world, methods, step)
            self._slice_steps = FIRST_SLICE  # a step may cost much more now
        self._document = document

    def _find_compiled(self, document: Json) -> World | None:
        for known, world in self._compiled:
            if known == document and same_rules(known, document):  # `==` ignores the order of states
                return world
        return None

    def _keep_compiled(self, document: Json, world: World) -> None:
        """Keeps the three latest compiled worlds: those before and after an edit, and one for scrubbing."""
        others = [entry for entry in self._compiled if entry[1] is not world]
        self._compiled = [(document, world), *others[: 0 if memory.is_short() else 2]]

    def _layout_changes_here(self) -> bool:
        return self.stage.world.layout_at(self.step) != self.stage.layout and bool(self._learners)

    def _next_layout_step(self) -> int:
        return min((step for step in self.stage.world.change_steps if step > self.step), default=NEVER)

    def _edit_from(self, step: int) -> Edit | None:
        """The first edit at or after `step`."""
        edits = self.recipe.edits
        index = edits.count_before(step)
        return edits[index] if index < len(edits) else None

    def _edit_here(self) -> Edit | None:
        edit = self._edit_from(self.step)
        return edit if edit and edit.at_step == self.step else None

    def _count_edits_until(self, stop: int) -> int:
        return self.recipe.edits.count_before(stop) - self.recipe.edits.count_before(self.step)

    # Going back

    def _checkpoint(self) -> Checkpoint:
        snapshots = [board.snapshot() for board in self.boards]
        return Checkpoint(self.step, snapshots, self._document, self.stage.methods)

    def _before_changes(self) -> Checkpoint:
        """The state at this step, before its edit was made or its layout took over."""
        if not self._changed_here:
            return self._checkpoint()
        if self.nearest_checkpoint(self.step).step < self.step:
            self._replay_to(self.step)  # a replay that ends at a change leaves a checkpoint there
        return self.nearest_checkpoint(self.step)

    def _keep_recent(self, checkpoint: Checkpoint) -> None:
        self._recent.add(checkpoint, self.recipe.edits.count_before(checkpoint.step))

    def _forget_after(self, step: float) -> None:
        self.checkpoints.forget_after(step)
        self._recent.forget_after(step)

    def _restore(self, checkpoint: Checkpoint) -> None:
        document = named(checkpoint.world, self.recipe.world.get("name"))
        self._put_in_force(document, checkpoint.methods, max(0, checkpoint.step - 1))
        for index, snapshot in enumerate(checkpoint.snapshots):
            self.boards[index].restore(snapshot, self.stage.settings[index])
        with recovering():  # the boards' former arrays are gone
            for board in self.boards:
                board.count_memory()
        self.step = checkpoint.step
        self._apply_changes()

    def _replay_to(self, step: int) -> None:
        with recovering():
            self._restore(self.nearest_checkpoint(step))
        complete(self.advancing(step - self.step))

    @contextmanager
    def _rewinding_if_interrupted(self) -> Iterator[None]:
        """Ctrl+C or a stopped job may leave a step half made, so the run goes back to a checkpoint."""
        step = self.step
        try:
            yield
        except (Stopped, KeyboardInterrupt):
            with recovering():
                self._restore(self.nearest_checkpoint(step))
            raise

    @contextmanager
    def _stopping_before_a_bad_edit(self) -> Iterator[None]:
        """A document may hold an edit that cannot be made. The run then stops at the step before it."""
        try:
            yield
        except InputError as error:
            step = self.step
            self._replay_to(step - 1)
            raise InputError(f"the change at step {step:,} cannot be made: {error}") from None

    # Changing the recipe

    def _rename(self, name: str | None) -> None:
        if name != self.stage.world.document.name:
            here = self._before_changes()
            self.recipe = self.recipe.with_name(name)
            self._restore(here)
            self._keep_recent(here)

    def _ending_with(self, edit: Edit) -> Experiment:
        """The recipe with `edit` in place of the edits from this step on."""
        return self._with_edits(self.recipe.edits.count_before(self.step), [edit])

    def _with_edits(self, kept: int, edits: Sequence[Edit]) -> Experiment:
        """The recipe with other edits. It must stay small enough to be opened again."""
        recipe = self.recipe.with_edits(kept, edits)
        if recipe.edits.size > self._max_edits_size:
            raise InputError(
                f"a run's world and edits may take {MAX_RECIPE // 10**6} MB at most. Reset it to go on"
            )
        self._edits_claim.resize(recipe.edits.memory)
        return recipe

    def _drop_future(self, here: Checkpoint) -> None:
        self.reached = here.step
        self._forget_after(here.step)
        self._keep_recent(here)

    @contextmanager
    def _undone_if_refused(self, here: Checkpoint) -> Iterator[None]:
        recipe = self.recipe
        reached = self.reached
        try:
            yield
        except InputError:
            self.recipe = recipe
            self.reached = reached
            with recovering():
                self._restore(here)
            raise


def _act_alike(world: World, other: World) -> bool:
    """Whether two worlds differ only in their names, and in which defaults they spell out."""
    return world is other or same_rules(world.document.model_dump(), other.document.model_dump())


def _for_boards(edit: Edit, cast: list[int | Method]) -> Edit:
    """The edit for other boards. Only those that were there already keep their changes of parameters."""
    if not edit.parameters:
        return edit
    by_board = dict(enumerate(edit.parameters))
    changes = [by_board.get(board, {}) if isinstance(board, int) else {} for board in cast]
    return edit.model_copy(update={"parameters": changes if any(changes) else []})
