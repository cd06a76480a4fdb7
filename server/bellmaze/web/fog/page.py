"""Builds the Fog page's part of each frame."""

import numpy as np

from bellmaze.algorithms.core.learner import Learner
from bellmaze.algorithms.core.memory import HistorySpace
from bellmaze.algorithms.display.exhibits import chances, float32s
from bellmaze.algorithms.display.learner import states_met
from bellmaze.algorithms.hidden_state.planning import BeliefPlanner
from bellmaze.algorithms.hidden_state.signals import signals_of
from bellmaze.fog.comparison import aliased_comparison
from bellmaze.fog.walk import Walk
from bellmaze.runs.evaluation import Evaluation
from bellmaze.runs.view.fog import MAX_MOVES
from bellmaze.web.fog.labels import ObservationLabels
from bellmaze.web.fog.replies import (
    Advice,
    AgentState,
    Fog,
    FrozenPolicy,
    History,
    Plan,
    PolicyValue,
    WalkState,
)
from bellmaze.web.session import Session

MAX_SLOTS = 50_000  # of a world that can be walked on the page, where a link replays every move
MAX_OUTCOMES = 4_000_000  # likewise
SHOWN_STEPS = 40  # of a history, which is more than any memory holds


class FogPage:
    def __init__(self, session: Session) -> None:
        self.session = session
        self._labels: ObservationLabels | None = None
        self._walk: Walk | None = None
        self._evaluated_at: object = None
        self._evaluations: dict[int, Evaluation] = {}

    def render(self) -> Fog | None:
        session = self.session
        if session.view.page != "fog":
            return None
        tab = session.view.fog.tab
        board = session.timeline.boards[session.focus]
        model = session.timeline.stage.world.model if tab == "walk" else board.setting.model
        if self._labels is None or self._labels.model is not model:
            self._labels = ObservationLabels(model)
        labels = self._labels
        fog = Fog(tab=tab, foggy=bool(labels.names), looks=labels.by_slot, marks=labels.marks)
        if tab == "walk" and (model.n_slots > MAX_SLOTS or len(model.dynamics.next) > MAX_OUTCOMES):
            fog.obstacle = (
                "This world is too large to walk here. "
                f"The limit is {MAX_SLOTS:,} cells and {MAX_OUTCOMES:,} outcomes."
            )
        elif tab == "walk":
            fog.walk = self._walk_view(labels)
        elif tab == "state":
            fog.mind = _agent_state(board, labels) if isinstance(board, Learner) else None
        else:
            fog.comparison = aliased_comparison().model_dump_json(exclude={"view"})
            boards = range(len(session.timeline.boards))
            if len(boards) > 1 and not session.motion:
                fog.trials = [_frozen_policy(self._evaluation(index)) for index in boards]
        return fog

    def _current_walk(self) -> Walk:
        """The walk that the view describes. It is kept, so one more move takes only one more update."""
        view = self.session.view.fog
        world = self.session.timeline.stage.world
        walk = self._walk
        made = [arrival.action for arrival in walk.arrivals[1:]] if walk else []
        if not walk or (walk.model, walk.seed, made) != (world.model, view.seed, view.moves[: len(made)]):
            walk = self._walk = Walk(world, view.seed)
        for action in view.moves[walk.steps :]:
            if action not in walk.actions:
                break
            walk.step(action)
        return walk

    def _walk_view(self, labels: ObservationLabels) -> WalkState:
        walk = self._current_walk()
        board = self.session.timeline.boards[self.session.focus]
        size = walk.model.n_slots
        seen = signals_of(walk.model).observation
        arrivals = walk.arrivals[-SHOWN_STEPS:]
        actions = walk.actions if walk.steps < MAX_MOVES else []
        plan = None
        if isinstance(board, BeliefPlanner):
            advice = walk.advice(board) if actions else None
            counsel = Advice(q=list(advice.q.items()), action=advice.action) if advice else None
            plan = Plan(start_value=board.start_value, earned=self._earned(), counsel=counsel)
        story = History(
            begin=len(walk.arrivals) - len(arrivals),
            sightings=[labels.percept(a, r, None if z is None else seen[z]) for a, r, _, z in arrivals],
            slot=arrivals[-1].slot,
        )
        belief = float32s(walk.current.spread(size) if walk.current else np.zeros(size))
        return WalkState(
            story=story, actions=actions, total=walk.total, belief=belief, update=walk.update(), plan=plan
        )

    def _earned(self) -> PolicyValue | None:
        if self.session.motion:
            return None
        evaluation = self._evaluation(self.session.focus)
        return PolicyValue(start_value=evaluation.start_value, sampling=evaluation.sampling)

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


def _frozen_policy(evaluation: Evaluation) -> FrozenPolicy:
    moves = evaluation.moves
    return FrozenPolicy(
        start_value=evaluation.start_value,
        sampling=evaluation.sampling,
        continuing=evaluation.continuing,
        stuck=evaluation.stuck,
        values=float32s(evaluation.values),
        moves=chances(np.where(moves < 0.05, 0, moves)),
    )


def _agent_state(learner: Learner, labels: ObservationLabels) -> AgentState:
    space = learner.setting.space
    now = learner.status
    memory = learner.setting.parameters.memory
    remembered = space if isinstance(space, HistorySpace) else None
    steps = learner.episode()[1][1 - SHOWN_STEPS :][: now["t"]]
    states = np.append(steps["s"], now["s"])
    seen = learner.state.histories[states, -1] if remembered else states
    actions = [None, *(space.actions[a] for a in steps["a"])]
    story = History(
        begin=now["t"] - len(steps),
        sightings=list(map(labels.percept, actions, [0, *steps["r"]], seen.tolist())),
        slot=now["true_state"],
    )
    sights = int((remembered.base if remembered else space).acting.sum())
    limit = remembered.limit if remembered else None
    return AgentState(
        story=story,
        name=learner.space.name(learner.status["s"]),
        memory=memory,
        states_met=states_met(learner),
        entries=states_met(learner) * (len(space.actions) if learner.learns_q else 1),
        possible=sum(sights * float(sights * len(space.actions)) ** k for k in range(memory + 1)),
        limit=limit,
        full=remembered is not None and limit is not None and remembered.count > limit,
    )
