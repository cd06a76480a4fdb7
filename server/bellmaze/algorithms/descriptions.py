"""Each algorithm's declaration as plain data, for the page, the command line and the reference."""

from typing import Any, Literal, get_args

from pydantic import BaseModel

from bellmaze.algorithms import family_of, registry
from bellmaze.algorithms.core.algorithm import Algorithm
from bellmaze.algorithms.core.learner import Learner


class Control(BaseModel):
    """One parameter. The fields from `symbol` on are those of its `Knob`."""

    name: str
    default: Any
    choices: list[str]
    whole: bool  # its numbers are whole ones
    symbol: str
    label: str
    help: str
    slider: tuple[float, float, float] | None
    main: bool
    when: tuple[str, str] | None
    none: str | None
    restarts: bool


class Description(BaseModel):
    name: str
    title: str
    family: str
    tag: str
    summary: str
    unit: Literal["episode", "sweep"]
    predicts: bool
    follows: bool  # can learn from another method's episodes
    parameters: list[Control]


def descriptions() -> list[Description]:
    return [_describe(algorithm) for algorithm in registry().values()]


def _holds_integers(annotation: object) -> bool:
    return annotation is int or any(map(_holds_integers, get_args(annotation)))


def _describe(algorithm: type[Algorithm]) -> Description:
    schema = algorithm.schema
    controls = [
        Control(
            name=name,
            default=schema.model_fields[name].default,
            choices=list(schema.choices(name)),
            whole=_holds_integers(schema.model_fields[name].annotation),
            **knob._asdict(),
        )
        for name, knob in schema.knobs().items()
    ]
    return Description(
        name=algorithm.name,
        title=algorithm.title,
        family=family_of(algorithm),
        tag=algorithm.tag,
        summary=algorithm.summary,
        unit=algorithm.unit,
        predicts=algorithm.predicts,
        follows=issubclass(algorithm, Learner) and (algorithm.off_policy or algorithm.follows_anyone),
        parameters=sorted(controls, key=lambda control: control.name != "alpha"),
    )
