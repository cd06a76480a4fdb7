"""The parameters that methods with weights share."""

from typing import Annotated, Literal

from pydantic import Field

from bellmaze.algorithms.core.arrays import Record
from bellmaze.algorithms.core.parameters import Knob, Parameters
from bellmaze.world.document import Numeric

MAX_LAYERS = 4
MAX_UNITS = 256
MAX_BATCH = 1024
MAX_CAPACITY = 1_000_000

FeatureKind = Annotated[
    Literal[
        "one-hot",
        "coordinates",
        "two-weights",
        "aggregation",
        "tiles",
        "radial",
        "fourier",
        "sight",
        "baird",
        "auto",
    ],
    Knob("x(s)", "features", "What the weights get to know about a state.", main=True, restarts=True),
]
Width = Annotated[
    int,
    Field(ge=1, le=500),
    Numeric,
    Knob("", "feature width", "Cells across a group or a tile, or between bumps.", (1, 10, 1), restarts=True),
]
APPROXIMATOR = Knob("", "approximator", "What turns features into estimates.", main=True, restarts=True)
Differentiable = Annotated[Literal["linear", "network"], APPROXIMATOR]
Hidden = Annotated[
    list[Annotated[int, Field(ge=1, le=MAX_UNITS), Numeric]],
    Field(min_length=1, max_length=MAX_LAYERS),
    Knob("", "hidden layers", "The units in each layer.", when=("approximator", "network"), restarts=True),
]
SmallStep = Annotated[float, Field(gt=0, le=1), Numeric]
Step = Annotated[
    SmallStep,
    Knob(
        "α", "step size", "The most of the way to its target that an estimate moves.", (1e-4, 1, 0), main=True
    ),
]
BatchSize = Annotated[
    int,
    Field(ge=1, le=MAX_BATCH),
    Numeric,
    Knob("", "batch size", "Samples drawn from memory at a time.", (1, 128, 1), restarts=True),
]
TrainEvery = Annotated[
    int,
    Field(ge=1, le=10**9),
    Numeric,
    Knob("", "train every", "Steps from one round of learning to the next.", (1, 500, 1)),
]
Capacity = Annotated[
    int,
    Field(ge=1, le=MAX_CAPACITY),
    Numeric,
    Knob("", "replay memory", "How many of the latest steps are kept.", (100, 50_000, 100), restarts=True),
]


class Featured(Parameters):
    features: FeatureKind = "tiles"
    width: Width = 3
    tilings: Annotated[
        int,
        Field(ge=1, le=32),
        Numeric,
        Knob("", "tilings", "Shifted grids of tiles.", (1, 16, 1), when=("features", "tiles"), restarts=True),
    ] = 4
    order: Annotated[
        int,
        Field(ge=1, le=31),
        Numeric,
        Knob(
            "",
            "order",
            "The most half waves along a side.",
            (1, 12, 1),
            when=("features", "fourier"),
            restarts=True,
        ),
    ] = 3


class Layered(Featured):
    approximator: Differentiable = "linear"
    hidden: Hidden = [32]

    def pack(self) -> Record:
        """A list cannot be packed, and kernels read the widths from the `Net`."""
        return Parameters.pack(self.model_copy(update={"hidden": len(self.hidden)}))
