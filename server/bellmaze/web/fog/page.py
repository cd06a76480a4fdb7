"""The fog page's view of a session."""

import numpy as np

from bellmaze.algorithms.core.learner import Learner
from bellmaze.algorithms.core.memory import HistorySpace
from bellmaze.algorithms.display.exhibits import chances, float32s
from bellmaze.algorithms.hidden_state.planning import BeliefPlanner
from bellmaze.algorithms.hidden_state.signals import signals_of
from bellmaze.fog.comparison import aliased_comparison
from bellmaze.fog.walk import Walk
from bellmaze.runs.evaluation import Evaluation
from bellmaze.runs.view.fog import MAX_MOVES
from bellmaze.web.fog.looks import Looks
from bellmaze.web.fog.replies import Counsel, Fog, Mind, Plan, Story, Trial, Wandering, Worth
from bellmaze.web.session import Session

MAX_SLOTS = 50_000  # of a world that can be walked here: a link replays each move over them all
MAX_OUTCOMES = 4_000_000  # likewise
TOLD = 40  # sightings of a story, which is more than any memory


class FogPage:
    def __init__(self, session: Session) -> None:
        self.session = session
        self._looks: Looks | None = None
        self._walk: Walk | None = None
        self._evaluated_at: object = None
        self._evaluations: dict[int, Evaluation] = {}

    def render(self) -> Fog | None:
        session = self.session
        if session.view.page != "fog":
            return None
        tab, board = session.view.fog.tab, session.timeline.boards[session.focus]
        model = session.timeline.stage.world.model if tab == "walk" else board.setting.model
        if self._looks is None or self._looks.model is not model:
            self._looks = Looks(model)
        looks = self._looks
        fog = Fog(tab=tab, foggy=bool(looks.names), looks=looks.by_slot, marks=looks.marks)
        if tab == "walk" and (model.n_slots > MAX_SLOTS or len(model.dynamics.next) > MAX_OUTCOMES):
            fog.obstacle = (
                "This world is too large to walk here. "
                f"The limit is {MAX_SLOTS:,} cells and {MAX_OUTCOMES:,} outcomes."
            )
        elif tab == "walk":
            fog.walk = self._wandering(looks)
        elif tab == "state":
            fog.mind = _mind(board, looks) if isinstance(board, Learner) else None
        else:
            fog.comparison = aliased_comparison().model_dump_json(exclude={"view"})
            boards = range(len(session.timeline.boards))
            if len(boards) > 1 and not session.motion:
                fog.trials = [_trial(self._evaluation(index)) for index in boards]
        return fog

    def _walked(self) -> Walk:
        """The walk of the view. One more move costs one more update."""
        view, world, walk = self.session.view.fog, self.session.timeline.stage.world, self._walk
        made = [stride.action for stride in walk.strides[1:]] if walk else []
        if not walk or (walk.model, walk.seed, made) != (world.model, view.seed, view.moves[: len(made)]):
            walk = self._walk = Walk(world, view.seed)
        for action in view.moves[walk.steps :]:
            if action not in walk.actions:
                break
            walk.step(action)
        return walk

    def _wandering(self, looks: Looks) -> Wandering:
        walk, board = self._walked(), self.session.timeline.boards[self.session.focus]
        size, seen, strides = walk.model.n_slots, signals_of(walk.model).observation, walk.strides[-TOLD:]
        actions, plan = walk.actions if walk.steps < MAX_MOVES else [], None
        if isinstance(board, BeliefPlanner):
            advice = walk.advice(board) if actions else None
            counsel = Counsel(q=list(advice.q.items()), action=advice.action) if advice else None
            plan = Plan(start_value=board.start_value, earned=self._earned(), counsel=counsel)
        story = Story(
            begin=len(walk.strides) - len(strides),
            sightings=[looks.sighting(a, r, None if z is None else seen[z]) for a, r, _, z in strides],
            slot=strides[-1].slot,
        )
        belief = float32s(walk.held.spread(size) if walk.held else np.zeros(size))
        return Wandering(
            story=story, actions=actions, total=walk.total, belief=belief, update=walk.update(), plan=plan
        )

    def _earned(self) -> Worth | None:
        if self.session.motion:
            return None
        evaluation = self._evaluation(self.session.focus)
        return Worth(start_value=evaluation.start_value, sampling=evaluation.sampling)

    def _evaluation(self, index: int) -> Evaluation:
        """A board's evaluation, which is kept until the run moves."""
        timeline = self.session.timeline
        moment = timeline.recipe, timeline.step
        if moment != self._evaluated_at:
            self._evaluated_at = moment
            self._evaluations = {}
        if index not in self._evaluations:
            self._evaluations[index] = self.session.monitor.evaluator(index).evaluate(timeline.boards[index])
        return self._evaluations[index]


def _trial(evaluation: Evaluation) -> Trial:
    moves = evaluation.moves
    return Trial(
        start_value=evaluation.start_value,
        sampling=evaluation.sampling,
        continuing=evaluation.continuing,
        stuck=evaluation.stuck,
        values=float32s(evaluation.values),
        moves=chances(np.where(moves < 0.05, 0, moves)),
    )


def _mind(learner: Learner, looks: Looks) -> Mind:
    space, now, memory = learner.setting.space, learner.status, learner.setting.parameters.memory
    remembered = space if isinstance(space, HistorySpace) else None
    steps = learner.episode()[1][1 - TOLD :][: now["t"]]
    states = np.append(steps["s"], now["s"])
    seen = learner.state.histories[states, -1] if remembered else states
    actions = [None, *(space.actions[a] for a in steps["a"])]
    story = Story(
        begin=now["t"] - len(steps),
        sightings=list(map(looks.sighting, actions, [0, *steps["r"]], seen.tolist())),
        slot=now["true_state"],
    )
    sights = int((remembered.base if remembered else space).acting.sum())
    limit = remembered.limit if remembered else None
    return Mind(
        story=story,
        name=learner.state_name,
        memory=memory,
        states_met=learner.states_met,
        entries=learner.states_met * (len(space.actions) if learner.learns_q else 1),
        possible=sum(sights * float(sights * len(space.actions)) ** k for k in range(memory + 1)),
        limit=limit,
        full=remembered is not None and limit is not None and remembered.count > limit,
    )
