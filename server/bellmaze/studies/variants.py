"""The curves of a study: each method at each value of the varied parameter, ready to run."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from bellmaze.algorithms import find
from bellmaze.errors import Document, InputError, unknown
from bellmaze.runs.evaluator import Evaluator
from bellmaze.runs.stages import make_setting, read_parameters
from bellmaze.runs.view.study import Design, Entrant
from bellmaze.world.document import Probability
from bellmaze.world.model import Model
from bellmaze.world.world import World

MAX_CURVES = 100
MAX_ENTRIES = 20_000_000  # states × actions × curves


class Entry(NamedTuple):
    label: str
    method: str  # the label without the varied parameter
    algorithm: str
    parameters: dict[str, Any]
    varied: dict[str, Any]  # the varied parameter and its value, if the method has it


class _Discount(Document):
    gamma: Probability


class Variant:
    """All that the seeds of one curve share."""

    def __init__(self, entry: Entry, layouts: Callable[[int], Model], kept: int) -> None:
        self.entry = entry
        self.kind = find(entry.algorithm)
        self.parameters = read_parameters(entry.algorithm, entry.parameters)
        self.stride = 16  # steps between two checks of the clock

        @lru_cache(kept)
        def evaluator(layout: int) -> Evaluator:
            """The evaluator of a layout, which also holds its setting. It solves nothing until asked."""
            model = layouts(layout)
            if "gamma" in entry.varied:
                gamma = _Discount.read(entry.varied).gamma
                model = replace(model, dynamics=model.dynamics._replace(gamma=gamma))
            return Evaluator(make_setting(self.kind, model, self.parameters), self.kind.predicts)

        self.evaluator = evaluator
        evaluator(0)


def variants_of(world: World, design: Design) -> list[Variant]:
    _check_varied(design)
    count = sum(len(design.values) if _has(method, design.vary) else 1 for method in design.methods)
    if count > MAX_CURVES:
        raise InputError(f"this study has {count:,} curves; the limit is {MAX_CURVES}")
    entries = count * world.model.allowed.size
    if entries > MAX_ENTRIES:
        raise InputError(
            f"{count} curves on this world make {entries:,} pairs of a state and an action; "
            f"the limit is {MAX_ENTRIES:,}. Use fewer curves"
        )
    # Layouts are compiled once for all seeds, as far as there is room.
    kept = max(1, MAX_ENTRIES // (entries + len(world.model.dynamics.next)))
    layouts = lru_cache(kept)(world.layout)
    variants = []
    for entry in _entries(design):
        try:
            variants.append(Variant(entry, layouts, kept))
        except InputError as error:
            raise InputError(f"{entry.label}: {error}") from None
    return variants


def symbol_of(algorithm: str, name: str) -> str:
    knob = find(algorithm).schema.knobs().get(name)
    return "γ" if knob is None else knob.symbol or knob.label


def _has(method: Entrant, name: str | None) -> bool:
    return name == "gamma" or name in find(method.algorithm).schema.model_fields


def _check_varied(design: Design) -> None:
    if design.vary is not None and not any(_has(method, design.vary) for method in design.methods):
        known = {name: None for m in design.methods for name in find(m.algorithm).schema.model_fields}
        raise InputError(f"vary: {unknown('parameter', design.vary, [*known, 'gamma'])}")
    if (design.vary is None) != (not design.values):
        raise InputError("vary: give both a parameter and the values that it should take")
    for index, value in enumerate(design.values[:MAX_CURVES]):
        if value in design.values[:index]:
            raise InputError(f"vary: {value!r:.60} is listed twice")


def _entries(design: Design) -> Iterator[Entry]:
    """A method that lacks the varied parameter runs once, as a baseline."""
    for method, title in zip(design.methods, _titles(design), strict=True):
        if design.vary is None or not _has(method, design.vary):
            yield Entry(title, title, method.algorithm, method.parameters, {})
            continue
        for value in design.values:
            varied = {design.vary: value}
            parameters = method.parameters | ({} if design.vary == "gamma" else varied)
            label = f"{title}, {_stated(method.algorithm, design.vary, value)}"
            yield Entry(label, title, method.algorithm, parameters, varied)


def _titles(design: Design) -> list[str]:
    """Methods of one algorithm are told apart by the parameters in which they differ, or else by number."""
    methods = design.methods
    titles = []
    given = [{name: v for name, v in m.parameters.items() if name != design.vary} for m in methods]
    whole = [dict(read_parameters(m.algorithm, own)) for m, own in zip(methods, given, strict=True)]
    for method, own in zip(methods, whole, strict=True):
        same_algorithm = [
            other for m, other in zip(methods, whole, strict=True) if m.algorithm == method.algorithm
        ]
        marks = [
            _stated(method.algorithm, name, value)
            for name, value in own.items()
            if any(other[name] != value for other in same_algorithm)
        ]
        titles.append(method.label or ", ".join([find(method.algorithm).title, *marks]))
    return [f"{title} ({i + 1})" if titles.count(title) > 1 else title for i, title in enumerate(titles)]


def _stated(algorithm: str, name: str, value: object) -> str:
    text = f"{value:g}" if isinstance(value, float) else "a table" if isinstance(value, dict) else str(value)
    return f"{symbol_of(algorithm, name)} = {text:.40}"
