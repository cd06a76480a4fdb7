"""Turning a session into frames, each with only the documents that the page does not have yet."""

from typing import Literal

from bellmaze.runs.experiment import Edit, Experiment
from bellmaze.runs.stages import Stage
from bellmaze.web import replies, views
from bellmaze.web.chains.page import ChainsPage
from bellmaze.web.fog.page import FogPage
from bellmaze.web.session import Session, world_text

MOMENT = {"step", "update", "reached", "checksum", "view"}


class Framer:
    def __init__(self, session: Session) -> None:
        self.session = session
        self._chains, self._fog = ChainsPage(session), FogPage(session)
        self._stage: Stage | None = None
        self._recipe: Experiment | None = None

    def frame(self, command_id: int) -> replies.Frame:
        session = self.session
        timeline, view = session.timeline, session.view
        updates = [
            session.update if index == session.focus else None for index in range(len(timeline.boards))
        ]
        boards = [
            views.board_view(session.monitor, index, view, update) for index, update in enumerate(updates)
        ]
        exact = None
        if view.source != "run":
            policy, solution = session.exact()
            exact = views.exact_view(solution, policy, session.monitor.evaluator(session.focus).optimum, view)
        chains, fog = self._chains.render(), self._fog.render()
        # Nothing may fail from here on, or what is sent only once would never reach the page.
        messages, session.messages = session.messages, []
        return replies.Frame(
            id=command_id,
            step=timeline.step,
            update=session.update,
            reached=timeline.reached,
            checksum=timeline.checksum(),
            playing=session.motion is not None,
            hurrying=session.motion is not None and not session.paced,
            over=timeline.finished,
            scene=self._new_scene(),
            recipe=self._new_recipe(),
            boards=boards,
            exact=exact,
            chains=chains,
            fog=fog,
            messages=messages,
        )

    def _new_scene(self) -> replies.Scene | None:
        stage, recipe = self.session.timeline.stage, self.session.timeline.recipe
        if stage is self._stage:
            return None
        self._stage = stage
        return replies.Scene(
            world=world_text(stage.world),
            layout=stage.layout,
            states=stage.world.model.graph_names,
            methods=stage.methods,
            seed=recipe.seed,
            same_episodes=recipe.same_episodes,
        )

    def _new_recipe(self) -> replies.Recipe | None:
        old, new = self._recipe, self.session.timeline.recipe
        if new is old:
            return None
        self._recipe = new
        return replies.Recipe(
            document=new.model_dump_json(exclude=MOMENT),
            marks=[replies.EditMark(step=edit.at_step, kind=_kind(edit)) for edit in new.edits],
        )


def _kind(edit: Edit) -> Literal["world", "parameters", "move"]:
    return "world" if edit.world else "parameters" if edit.parameters else "move"
