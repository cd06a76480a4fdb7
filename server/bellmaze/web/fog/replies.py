"""The fog page's part of a frame. Only the open tab's part is filled in."""

from pydantic import BaseModel

from bellmaze.algorithms.display.exhibits import Bytes, Float32s
from bellmaze.fog.bayes import BayesUpdate
from bellmaze.runs.evaluation import Sampling
from bellmaze.runs.view.fog import FogTab


class Percept(BaseModel):
    """An observation, with the action and the reward that led to it."""

    action: str | None
    reward: float | None
    observation: str | None  # None at the end of an episode
    mark: str  # of the cells that look so


class History(BaseModel):
    """The latest part of an episode's history."""

    begin: int  # the step of the first percept
    sightings: list[Percept]
    slot: int  # where the agent really is


class Advice(BaseModel):
    q: list[tuple[str, float]]
    action: str


class PolicyValue(BaseModel):
    """What a policy earns from the start."""

    start_value: float
    sampling: Sampling | None  # None if the value is exact


class Plan(BaseModel):
    start_value: float  # as the planner itself estimates it
    earned: PolicyValue | None  # None while it is planning
    counsel: Advice | None  # None once the walk is over


class WalkState(BaseModel):
    story: History
    actions: list[str]  # on offer; none once the walk is over
    total: float
    belief: Float32s  # [S]
    update: BayesUpdate | None
    plan: Plan | None  # if the run is one of a planner over beliefs


class AgentState(BaseModel):
    """A learner's state, and the table that it indexes."""

    story: History
    name: str
    memory: int
    states_met: int
    entries: int
    possible: float  # states that could be told apart
    limit: int | None  # of a table of histories
    full: bool


class FrozenPolicy(PolicyValue):
    """A frozen policy."""

    continuing: bool  # no episode can end in this world
    stuck: float
    values: Float32s  # [S]
    moves: Bytes  # [S, A] in 255ths


class Fog(BaseModel):
    tab: FogTab
    foggy: bool  # the agent does not see its state
    looks: Float32s  # [S] the number of the observation that is typical of each state, or NaN
    marks: list[str]  # of the first of those numbers
    obstacle: str | None = None  # why the open tab has nothing to show
    walk: WalkState | None = None
    mind: AgentState | None = None
    trials: list[FrozenPolicy] | None = None  # by board; None while they are in training
    comparison: str | None = None  # the experiment of the aliased gridworld, as JSON
