"""From the arguments of `compare` to a design, and back."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

import numpy as np

from bellmaze.algorithms import find
from bellmaze.errors import InputError, unknown
from bellmaze.runs.exports import literal
from bellmaze.runs.view.study import Design
from bellmaze.studies.plan import Plan
from bellmaze.studies.variants import MAX_CURVES
from bellmaze.world.presets import presets

Json = dict[str, Any]
OPTIONS = ("seeds", "seed", "measure", "action", "points", "smooth")
LENGTHS = ("episodes", "steps", "sweeps")


def read_design(methods: object, options: Json) -> Design:
    """An option that is None takes its default. Any other name is a parameter of the methods that have it."""
    fields = {name: options[name] for name in OPTIONS if options.get(name) is not None}
    lengths = [name for name in LENGTHS if options.get(name) is not None]
    if len(lengths) > 1:
        raise InputError(f"give the length in {' or in '.join(lengths)}, but only one of them")
    if lengths:
        fields |= {"unit": lengths[0].removesuffix("s"), "length": options[lengths[0]]}
    if options.get("vary") is not None:
        fields |= _read_varied(options["vary"])
    shared = {name: value for name, value in options.items() if name not in (*OPTIONS, *LENGTHS, "vary")}
    listed = _read_methods(methods)
    known = [find(method["algorithm"]).schema.model_fields for method in listed]
    for name in shared:
        if not any(name in names for names in known):
            raise unknown("option", name, {*OPTIONS, *LENGTHS, "vary"}.union(*known))
    for method, names in zip(listed, known, strict=True):
        method["parameters"] = {name: shared[name] for name in shared if name in names} | method["parameters"]
    try:
        return Design.read(fields | {"methods": listed})
    except InputError as error:
        raise InputError(str(error).replace("length:", f"{''.join(lengths)}:", 1)) from None


def _listed(items: Iterable[Any]) -> list[Any]:
    """Reads no further than the limit on curves, so that an endless iterator is refused too."""
    listed = list(islice(items, MAX_CURVES + 1))
    if len(listed) > MAX_CURVES:
        raise InputError(f"a study has at most {MAX_CURVES} curves")
    return listed


def _read_varied(vary: object) -> Json:
    match list(vary.items()) if isinstance(vary, Mapping) else [vary]:
        case [[name, Iterable() as values]] if not isinstance(values, str):
            plain = [value.item() if isinstance(value, np.generic) else value for value in _listed(values)]
            return {"vary": name, "values": plain}
    raise InputError(f'vary: give one parameter and its values, as {{"alpha": [0.1, 0.5]}}, not {vary!r:.60}')


def _read_methods(methods: object) -> list[Json]:
    match methods:
        case str() | {"algorithm": _} | [str(), {}] if not _is_list_of_two(methods):
            return [_read_method(methods)]
        case Mapping():
            return [_read_labelled(label, method) for label, method in _listed(methods.items())]
        case Iterable():
            return [_read_method(method) for method in _listed(methods)]
    raise InputError(f'methods: give a list such as ["sarsa", "q-learning"], not {methods!r:.60}')


def _is_list_of_two(methods: Any) -> bool:
    """`["sarsa", {"algorithm": ...}]` looks like a name with its parameters."""
    return not isinstance(methods, str | Mapping) and "algorithm" in methods[1]


def _read_labelled(label: object, method: object) -> Json:
    """Without an algorithm in the value, the key is its name."""
    if isinstance(method, Mapping) and "algorithm" not in method:
        return _read_method((label, method))
    return _read_method(method) | {"label": str(label)}


def _read_method(method: object) -> Json:
    match method:
        case str():
            return {"algorithm": method, "parameters": {}}
        case [name, {**parameters}]:
            return {"algorithm": name, "parameters": parameters}
        case {"algorithm": name, **rest}:
            label = rest.pop("label", None)
            nested = rest.pop("parameters", {})
            if isinstance(nested, Mapping):
                return {"algorithm": name, "parameters": {**nested, **rest}, "label": label}
    raise InputError(
        f'methods: each is a name, (name, parameters) or {{"algorithm": name, ...}}, not {method!r:.60}'
    )


def python_call(plan: Plan) -> str:
    """A program that makes the same study."""
    design = plan.design
    document = plan.world.to_dict()
    world = next((preset.name for preset in presets().values() if preset.world == document), document)
    methods = []
    for method in design.methods:
        label = {"label": method.label} if method.label else {}
        methods.append(f"        { ({'algorithm': method.algorithm} | label | method.parameters)!r},")
    options = {"seeds": plan.seeds, f"{plan.unit}s": plan.length, "measure": plan.measured}
    options |= design.model_dump(include={"seed", "action", "points", "smooth"}, exclude_defaults=True)
    options |= {"vary": {design.vary: design.values}} if design.vary else {}
    return "\n".join(
        [
            "import bellmaze\n",
            f"world = bellmaze.load({literal(world)})",
            "study = bellmaze.compare(\n    world,\n    [",
            *methods,
            "    ],",
            *(f"    {name}={value!r}," for name, value in options.items()),
            ")\nprint(study)\nstudy.plot('study.png')\n",
        ]
    )
