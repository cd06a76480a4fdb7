"""Building frames, each with only the documents that the page does not have yet."""

import json

from bellmaze.runs.edits import EditLog
from bellmaze.runs.experiment import Experiment
from bellmaze.runs.stages import Stage
from bellmaze.web import replies, views
from bellmaze.web.chains.page import ChainsPage
from bellmaze.web.fog.page import FogPage
from bellmaze.web.late_layers import LateLayers
from bellmaze.web.session import Session, world_text


class SceneTracker:
    """Knows which stage one page has been sent, so that a frame describes it only when it is new."""

    def __init__(self) -> None:
        self._sent: Stage | None = None

    def scene_if_new(self, stage: Stage, seed: int = 0, same_episodes: bool = False) -> replies.Scene | None:
        if stage is self._sent:
            return None
        self._sent = stage
        return replies.Scene(
            world=world_text(stage.world),
            layout=stage.layout,
            states=stage.world.model.graph_names,
            methods=stage.methods,
            seed=seed,
            same_episodes=same_episodes,
        )


class Framer:
    """Builds the frames of a session. `opening` is the id of the command that opened it."""

    def __init__(self, session: Session, opening: int = 0) -> None:
        self.session = session
        self.late = LateLayers(session)
        self._opening = opening
        self._chains = ChainsPage(session)
        self._fog = FogPage(session)
        self._scenes = SceneTracker()
        self._recipe: Experiment | None = None  # as the page knows it

    def revised(self, opening: int) -> None:
        """The page has sent the present edits itself, in the command with this id."""
        self._opening = opening
        if self._recipe:
            self._recipe = self._recipe.model_copy(update={"edits": self.session.timeline.recipe.edits})

    def frame(self, command_id: int) -> replies.Frame:
        session = self.session
        timeline = session.timeline
        view = session.view
        boards = [
            views.board_view(
                session.monitor, index, view, session.update if index == session.focus else None, self.late
            )
            for index in range(len(timeline.boards))
        ]
        exact = None
        if view.source != "run":
            policy, solution = session.exact()
            exact = views.exact_view(solution, policy, session.monitor.evaluator(session.focus).optimum, view)
        chains = self._chains.render()
        fog = self._fog.render()
        # Nothing may fail from here on, or what is sent only once would never reach the page.
        messages = session.messages
        session.messages = []
        return replies.Frame(
            id=command_id,
            opening=self._opening,
            step=timeline.step,
            update=session.update,
            reached=timeline.reached,
            checksum=timeline.checksum(),
            playing=session.motion is not None,
            hurrying=session.motion is not None and not session.paced,
            over=timeline.finished,
            scene=self._scenes.scene_if_new(
                timeline.stage, timeline.recipe.seed, timeline.recipe.same_episodes
            ),
            recipe=self._new_recipe(),
            boards=boards,
            exact=exact,
            chains=chains,
            fog=fog,
            messages=messages,
        )

    def _new_recipe(self) -> replies.Recipe | None:
        old = self._recipe
        new = self._recipe = self.session.timeline.recipe
        if new is old:
            return None
        same_start = old is not None and _same_start(old, new)
        kept = new.edits.count_common(old.edits) if old else 0
        if old and same_start and kept == len(old.edits) == len(new.edits):
            return None
        edits = [_edit_text(new.edits, index) for index in range(kept, len(new.edits))]
        return replies.Recipe(start=None if same_start else _start(new), kept=kept, edits=edits)


def _same_start(old: Experiment, new: Experiment) -> bool:
    return old.world.get("name") == new.world.get("name") and old.starts_like(new)


def _start(recipe: Experiment) -> replies.Start:
    return replies.Start(
        world=json.dumps(recipe.world),
        methods=recipe.methods,
        seed=recipe.seed,
        same_episodes=recipe.same_episodes,
    )


def _edit_text(edits: EditLog, index: int) -> replies.EditText:
    edit = edits[index]
    return replies.EditText(step=edit.at_step, kind=edit.kind, text=edits.text(index))
