"""The part of an experiment that says what the page shows."""

from typing import Annotated, Any, Literal

from pydantic import Field

from bellmaze.errors import Document
from bellmaze.runs.view.chains import ChainsView
from bellmaze.runs.view.fog import FogView
from bellmaze.runs.view.study import StudyView
from bellmaze.world.document import Count, Distribution, Many, Name, Named

MAX_BOARDS = 4
MAX_UNFINISHED = 10_000  # actions, and outcomes of each


class Camera(Document):
    zoom: Annotated[float, Field(ge=1, le=1000)] = 1
    x: Annotated[float, Field(ge=0, le=1)] = 0.5  # the point in the middle, as a share of the board
    y: Annotated[float, Field(ge=0, le=1)] = 0.5


class UnfinishedAction(Document):
    """An action in the graph editor whose chances do not add up to 1 yet, so no world can hold it."""

    state: Name
    action: Name
    outcomes: Annotated[Many[tuple[float, Name, float]], Field(max_length=MAX_UNFINISHED)]


class Method(Document):
    algorithm: str
    parameters: dict[str, Any] = {}


class View(Document):
    """What the page shows. It has no effect on any number."""

    page: Literal["board", "study", "chains", "fog"] = "board"
    source: Literal["run", "exact", "painted"] = "run"
    heat: str = "values"
    index: Count = 0  # of the feature or hidden unit that the heat map shows
    numbers: bool = True
    arrows: bool = True
    behaviour: bool = False  # arrows of the policy followed, not of the one learned
    wedges: bool = False
    mistakes: bool = False
    chart: Literal["returns", "lengths", "error", "value"] = "returns"
    panel: Literal["equation", "backup", "inside"] = "equation"
    board: Annotated[int, Field(ge=0, lt=MAX_BOARDS)] = 0
    set_aside: Many[Method] = []  # the boards that Board has put away, for Compare to bring back
    selected: Count | None = None  # a slot of the model
    speed: Annotated[float, Field(ge=0)] = 30  # steps a second; 0 is full speed
    camera: Camera = Camera()
    painted: Named[Distribution] = {}  # a policy; states left out act at random
    unfinished: Annotated[Many[UnfinishedAction], Field(max_length=MAX_UNFINISHED)] = []
    chains: ChainsView = ChainsView()
    fog: FogView = FogView()
    study: StudyView = StudyView()
