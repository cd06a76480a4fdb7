"""What the server sends over a socket, as MessagePack, which has binary arrays and infinities."""

from typing import Literal

import msgpack
from pydantic import BaseModel, RootModel

from bellmaze.algorithms.display.exhibits import Bytes, Exhibit, Float32s
from bellmaze.algorithms.display.explanation import Explanation
from bellmaze.runs.evaluation import Sampling
from bellmaze.runs.experiment import Method
from bellmaze.web.chains.replies import Chains
from bellmaze.web.fog.replies import Fog


class Scene(BaseModel):
    """The world and the methods in force."""

    world: str  # the document, as JSON
    layout: int
    states: list[str] | None  # of a graph, by slot
    methods: list[Method]
    seed: int
    same_episodes: bool


class Start(BaseModel):
    """The recipe at step 0."""

    world: str  # the document, as JSON
    methods: list[Method]  # with every parameter stated
    seed: int
    same_episodes: bool


class EditText(BaseModel):
    step: int
    kind: Literal["world", "parameters", "move"]
    text: str  # the edit as JSON, as an experiment document holds it


class Recipe(BaseModel):
    """How the recipe differs from the one that was sent before."""

    start: Start | None  # None if it is the same
    kept: int  # how many of the earlier edits stay
    edits: list[EditText]  # the ones that follow them


class Notice(BaseModel):
    kind: str
    text: str
    slots: list[int]


class Moment(BaseModel):
    """One step of an episode."""

    state: str
    action: str
    reward: float
    weight: float | None  # γ^k in the return that is being built
    counted: bool


class Strip(BaseModel):
    begin: int  # the place of the first moment in its episode
    origin: int  # where the return starts
    length: int
    moments: list[Moment]
    reached: str
    end: Literal["going-on", "terminal", "cut"]
    total: float


class Walker(BaseModel):
    slot: int
    trail: list[int]  # slots, oldest first
    next_slot: int  # where the next step starts: elsewhere once an episode has ended
    actions: list[str]  # legal there
    epsilon: float | None
    cuts: int
    strip: Strip | None


class ActionFacts(BaseModel):
    action: str
    q: float | None
    exact: float | None
    policy: float
    behaviour: float | None
    outcomes: list[tuple[float, str, float]]


class Inspection(BaseModel):
    state: str
    seen_as: str | None
    value: float
    exact: float | None
    visits: int | None
    actions: list[ActionFacts]


class Curve(BaseModel):
    x: Float32s
    y: Float32s
    goal: float | None  # the level that it should reach
    sampling: Sampling | None = None  # if any values on it are sampled: the one with the widest margin


class LayerName(BaseModel):
    name: str
    title: str
    help: str
    kind: Literal["signed", "amount", "category"]
    indices: int  # how many features or hidden units it can show, one at a time


class Tables(BaseModel):
    """By slot of the model, then by action."""

    actions: list[str]
    values: Float32s  # NaN where there is no state
    heat: Float32s | None  # a layer other than the values
    q: Float32s | None
    policy: Bytes  # chances, out of 255
    mistakes: Bytes | None
    guessed: Bytes | None  # states never visited, whose value is generalised from others


class Board(BaseModel):
    steps: int
    rounds: int
    finished: Literal["converged", "diverged"] | None
    update: int
    updates: int
    tables: Tables
    layers: list[LayerName]
    has_behaviour: bool
    has_q: bool
    edges: Bytes | None  # of the learned model: pairs of slots, as 32-bit integers
    has_exhibits: bool
    exhibits: list[Exhibit]  # only while the view has them open
    explanation: Explanation
    walker: Walker | None
    curve: Curve
    yardstick: str
    inspection: Inspection | None
    notices: list[Notice]


class Exact(BaseModel):
    """The optimal solution, or the value of the painted policy."""

    tables: Tables
    start_value: float
    optimal_value: float
    inspection: Inspection | None
    notices: list[Notice]


class Frame(BaseModel):
    type: Literal["frame"] = "frame"
    id: int
    opening: int  # the id of the `open` or `revise` that the run comes from; 0 for a watched script
    step: int
    update: int | None
    reached: int
    checksum: str
    playing: bool
    hurrying: bool  # playing toward a goal, such as the end of an episode
    over: bool  # no further step can be made
    scene: Scene | None  # these two only when they have changed
    recipe: Recipe | None
    boards: list[Board]
    exact: Exact | None
    chains: Chains | None
    fog: Fog | None
    messages: list[str]


Reason = Literal["replay", "command", "export", "view"]  # kinds of work that can be called off


class Busy(BaseModel):
    type: Literal["busy"] = "busy"
    text: str
    share: float | None = None
    reason: Reason | None = None


class Refusal(BaseModel):
    type: Literal["refusal"] = "refusal"
    id: int  # 0 where no command is to blame
    text: str


class File(BaseModel):
    type: Literal["file"] = "file"
    id: int
    text: str


class Reply(RootModel[Frame | Busy | Refusal | File]):
    pass


def encode(reply: BaseModel) -> bytes:
    return msgpack.packb(reply.model_dump(), unicode_errors="replace")  # type: ignore[no-any-return]
