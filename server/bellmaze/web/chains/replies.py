"""The Foundations page's part of a frame. States are slots of the model."""

from pydantic import BaseModel

from bellmaze.algorithms.display.exhibits import Bytes, Float32s


class Entry(BaseModel):
    slot: int
    chance: float
    working: str  # the sum over actions that gives it; empty where there is no choice


class MatrixRow(BaseModel):
    slot: int
    terminal: bool
    action: str | None  # the only one that the policy takes here
    entries: list[Entry]  # those in the window, and the largest others
    reward: float
    working: str


class MatrixWindow(BaseModel):
    states: Bytes  # of all rows, as 32-bit integers
    row: int
    column: int
    columns: list[int]
    rows: list[MatrixRow]
    overview: Bytes  # a square of blocks of the whole matrix: 1 where some entry is above 0


class Share(BaseModel):
    slot: int
    now: float
    stationary: float


class Approach(BaseModel):
    """A path's visit frequencies, or a distribution, beside the stationary distribution."""

    shares: list[Share]  # of the states that matter most
    others: int
    ends: bool  # the world has terminal states
    steps: Float32s
    gaps: Float32s  # total variation distance
    trail: list[int]


class ValueRow(BaseModel):
    slot: int
    value: float
    inverse: list[float]  # in the window's columns
    reward: float


class WeightedReward(BaseModel):
    slot: int  # the state that was left
    reward: float
    weight: float


class Valuation(BaseModel):
    size: int  # states that are not terminal
    rows: list[ValueRow]
    singular: bool
    bellman: str  # the equation of the origin, with its numbers
    payments: list[WeightedReward]  # the first of a sampled episode
    length: int
    ended: bool
    total: float
    expected: float
    trail: list[int]


class TreeNode(BaseModel):
    parent: int
    slot: int
    action: str
    chance: float


class TreeLevel(BaseModel):
    depth: int
    leaves: str  # counts are decimal text, as they outgrow every kind of number on the wire
    states: int


class TreeCounts(BaseModel):
    actions: int
    sequences: str | None  # nᵈ, if the tree really holds that many
    shares: bool  # the board shows each state's share of the leaves, as they are too many to count there
    levels: list[TreeLevel]  # the last is the depth asked for
    twigs: list[TreeNode]  # none where the tree is too large to draw


class Chains(BaseModel):
    """Only the part for the open tab is there. With none, `text` says what stood in the way."""

    origin: int
    text: str
    heat: Float32s | None = None
    policy: Bytes | None = None
    matrix: MatrixWindow | None = None
    approach: Approach | None = None
    valuation: Valuation | None = None
    branching: TreeCounts | None = None
