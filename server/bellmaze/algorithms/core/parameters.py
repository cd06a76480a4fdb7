"""Parameters are declared once. Checks, sliders, `--set` and the reference all follow from here."""

from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin

import numpy as np
from pydantic import BeforeValidator, Field

from bellmaze.algorithms.core.arrays import Record
from bellmaze.errors import Document, InputError
from bellmaze.exact import solve_model
from bellmaze.world.document import Numeric, Probability, Reward
from bellmaze.world.model import Floats, Model
from bellmaze.world.tables import PolicyTable, read_policy, uniform


class Knob(NamedTuple):
    """How a parameter is shown. The slider may cover less than the values that are allowed."""

    symbol: str
    label: str
    help: str
    slider: tuple[float, float, float] | None = None  # lowest, highest, step; a step of 0 is a log scale
    main: bool = False  # in view from the start, not folded away
    when: tuple[str, str] | None = None  # only matters while that parameter has that value
    none: str | None = None  # what None means, where it is allowed
    restarts: bool = False  # only read at the start, so it cannot change during a run


class Parameters(Document):
    def pack(self) -> Record:
        """The parameters as a kernel reads them: all floats. A choice is its index, and None is NaN."""
        dtype, choices = _layout(type(self))
        row = []
        for name, options in choices.items():
            value = getattr(self, name)
            row.append(options.index(value) if options else value)
        return np.array([(0, *row)], dtype)[0]

    @classmethod
    def knobs(cls) -> dict[str, Knob]:
        knobs = {n: m for n, field in cls.model_fields.items() for m in field.metadata if isinstance(m, Knob)}
        for name in cls.model_fields.keys() - knobs:
            raise TypeError(f"{cls.__module__}: the parameter {name} needs a Knob in its annotation")
        return knobs

    @classmethod
    def choices(cls, name: str) -> tuple[str, ...]:
        annotation = cls.model_fields[name].annotation
        return get_args(annotation) if get_origin(annotation) is Literal else ()


@cache
def _layout(schema: type[Parameters]) -> tuple[np.dtype[Any], dict[str, tuple[str, ...]]]:
    choices = {name: schema.choices(name) for name in schema.model_fields if name != "policy"}
    # numba treats a record as a subtype of any whose fields are its first ones. A first field that is named
    # after the class keeps it from running one algorithm's compiled code on another's parameters.
    own = f"{schema.__module__}.{schema.__qualname__}".replace(".", "_")
    return np.dtype([(name, np.float64) for name in (own, *choices)]), choices


def _policy_of(value: Any) -> Any:
    """A run or a solution stands for its policy."""
    if hasattr(value, "to_dict"):
        value = value.to_dict().get("policy")
    if isinstance(value, Mapping) or (isinstance(value, str) and value in ("random", "optimal")):
        return value
    raise InputError(
        f'should be "random", "optimal" or {{state: {{action: probability}}}}, not {value!r:.60}'
    )


def resolve_policy(model: Model, policy: str | PolicyTable) -> Floats:
    """[S, A] The probabilities that a `policy` parameter stands for."""
    if not isinstance(policy, str):
        return read_policy(model, policy)
    return uniform(model.allowed) if policy == "random" else solve_model(model).policy


Policy = Annotated[
    str | dict[str, dict[str, float] | Literal["random"]],
    BeforeValidator(_policy_of),
    Knob("π", "policy", 'The policy to follow: "random", "optimal" or a table.', main=True),
]
Alpha = Annotated[
    float,
    Field(gt=0, le=1),
    Numeric,
    Knob("α", "step size", "How far an update moves toward its target.", (0.01, 1, 0.01), main=True),
]
AlphaOrMean = Annotated[
    Alpha | None,
    Knob(
        "α",
        "step size",
        "How far an update moves toward its target. None keeps the mean of all targets.",
        (0.01, 1, 0.01),
        main=True,
        none="sample mean",
    ),
]
InitialValue = Annotated[
    Reward,
    Knob(
        "",
        "initial value",
        "What every estimate starts at. A high one drives exploration.",
        (-20, 20, 0.5),
        restarts=True,
    ),
]
Threshold = Annotated[float, Field(ge=0), Numeric]
THRESHOLD = Knob(
    "θ", "threshold", "Stop when a whole sweep changes no value by more than this.", (1e-12, 1, 0)
)
_GREEDY = ("exploration", "epsilon-greedy")

Epsilon = Annotated[
    Probability,
    Knob("ε", "exploration", "The chance of a random action.", (0, 1, 0.01), main=True, when=_GREEDY),
]


class Exploring(Parameters):
    """The parameters of `select_action`."""

    exploration: Annotated[
        Literal["epsilon-greedy", "softmax"], Knob("", "exploration", "How actions are chosen.")
    ] = "epsilon-greedy"
    epsilon: Epsilon = 0.1
    epsilon_decay: Annotated[
        Probability,
        Knob("", "ε decay", "ε is multiplied by this after each episode.", (0.9, 1, 0.001), when=_GREEDY),
    ] = 1
    epsilon_min: Annotated[
        Probability, Knob("", "lowest ε", "Decay stops here.", (0, 0.5, 0.01), when=_GREEDY)
    ] = 0
    temperature: Annotated[
        float,
        Field(ge=1e-9, le=1e12),
        Numeric,
        Knob(
            "τ",
            "temperature",
            "Softmax is nearly greedy when cold, and nearly random when hot.",
            (0.01, 100, 0),
            main=True,
            when=("exploration", "softmax"),
        ),
    ] = 1

    def exploring(self) -> Record:
        """Only the parameters of exploration, packed. A kernel that takes these is compiled once for all."""
        own = {name: getattr(self, name) for name in Exploring.model_fields}
        return Exploring.model_construct(**own).pack()
