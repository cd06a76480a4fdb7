"""Odd but mostly sound input, drawn from a `random.Random`, and ways to damage it."""

import copy
import os
from typing import get_args

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bellmaze.algorithms import find, registry
from bellmaze.runs.view import ChainsView, FogView, View
from bellmaze.studies.measures import MEASURES
from bellmaze.world.document import Move

EFFORT = int(os.environ.get("FUZZ", 0))
# Each algorithm costs compile time, so the quick run takes one of each shape.
ALGORITHMS = list(registry()) if EFFORT else ["q-learning", "mc-prediction", "value-iteration", "point-based"]
NAMES = ["a", "b", "0", "*", "exit", "up", "<b>", "=1+1", "é'\"\n"]
JUNK = [
    None,
    True,
    -1,
    0,
    0.5,
    2,
    2**53,
    10**30,
    1e308,
    float("nan"),
    "",
    "x",
    "\ud800",
    "\0",
    [],
    [[]],
    {},
    {"": 1},
]
TILES = {
    "E": {"exit_reward": 1},
    "C": {"reward": -100, "send_to": "S"},
    "J": {"jump": {"to": "S", "reward": 10}},
    "W": {"swap": {"left": "right", "up": "stay"}},
    "L": {"reward": [[0.5, 1e12], [0.5, -1e12]]},
    "P": {"reward": 1},
}


def fuzz(examples):
    """Calls a test with one generator after another: always the same ones, unless $FUZZ asks for more."""
    options = settings(
        max_examples=examples * max(EFFORT, 1),
        derandomize=not EFFORT,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    return lambda test: options(given(rng=st.randoms(use_true_random=True))(test))


def some(rng, chance, **choices):
    """Each field with the given chance, holding one of its choices."""
    return {name: rng.choice(options) for name, options in choices.items() if rng.random() < chance}


def damaged(rng, document):
    """A copy with one part replaced, removed or doubled."""
    holder = [copy.deepcopy(document)]
    parent, key = holder, 0
    while (
        isinstance(part := parent[key], dict | list) and part and rng.random() < 0.85 + (parent is holder) / 8
    ):
        parent, key = part, rng.choice(list(part) if isinstance(part, dict) else range(len(part)))
    if parent is holder or rng.random() < 0.8:
        parent[key] = copy.deepcopy(rng.choice(JUNK))
    elif isinstance(parent, list) and rng.random() < 0.5:
        parent.append(parent[key])
    else:
        del parent[key]
    return holder[0]


def rows(rng, height, width):
    tiles = rng.choice(["....#GR", "..#G", "E", "E#", ".", "...#GRECJWLP", "..P#"])
    cells = rng.choices(tiles, k=height * width)
    if rng.random() < 0.7 or {"C", "J"} & set(cells):
        cells[rng.randrange(len(cells))] = "S"
    return ["".join(cells[row * width :][:width]) for row in range(height)]


def maze(rng):
    shape = rng.choice([(1, 1), (1, 2), (3, 1), (2, 3), (2, 3), (4, 4)])
    fog = [{"sight": sight} for sight in ("walls", "none", {"radius": 0}, {"radius": 1})]
    return (
        {"rows": rows(rng, *shape), "tiles": TILES}
        | rng.choice([*fog, {"sight": "walls", "sensor_noise": 0.2}, *[{}] * 6])
        | some(
            rng,
            0.2,
            moves=[rng.sample(get_args(Move), k) for k in (1, 2, 9)],
            step_reward=[0, 1, -1e12],
            slip=[0.2, 1],
            wind=[rng.choices([0, 1, -2], k=shape[1])],
            gusts=[True],
            changes=[[{"at_step": at, "rows": rows(rng, *shape)} for at in rng.sample(range(1, 30), 2)]],
        )
    )


def graph(rng):
    names, actions = rng.sample(NAMES, rng.randint(1, 4)), rng.sample(NAMES, rng.randint(1, 3))

    def outcomes():
        chances = rng.choice([[1], [1], [0.5, 0.5], [1, 0], [1e-9, 1 - 1e-9]])
        return [[p, rng.choice(names), rng.choice([0, 0, 1, -1, 1e12])] for p in chances]

    states = {
        name: {action: outcomes() for action in rng.sample(actions, rng.randint(index == 0, len(actions)))}
        for index, name in enumerate(names)
    }
    sightings = [{"dark": 1}, {"lit": 1}, {"dark": 0.5, "lit": 0.5}]
    seen = {a: {name: rng.choice(sightings) for name in names} for own in states.values() for a in own}
    return {"states": states} | some(rng, 0.4, start=names[:1], observations=[seen])


def world(rng):
    common = some(rng, 0.5, gamma=[0, 0.5, 1, 1, 1], step_limit=[1, 3, 50], name=NAMES)
    return rng.choice([maze, maze, graph])(rng) | common


def policy(rng):
    actions = ["up", "left", "exit", "a", "b"]
    return {state: {rng.choice(actions): 1} for state in rng.sample(["0,0", "0,1", "1,0", "a", "b", "*"], 3)}


def values(rng, algorithm, name):
    """What a parameter might be set to."""
    schema = find(algorithm).schema
    knob = schema.knobs()[name]
    special = {
        "policy": ["random", "optimal", policy(rng) | {"*": "random"}],
        "hidden": [[1], [3, 2], []],
        "memory": [0, 1, 3],
    }
    default = schema.model_fields[name].default
    usual = [not default] if isinstance(default, bool) else [default, *(knob.slider or (0, 1))[:2], 1]
    usual += [1e-9, 1e12] * isinstance(knob.slider and knob.slider[2], float)
    return special.get(name) or schema.choices(name) or usual + [None] * bool(knob.none)


def parameters(rng, algorithm):
    return some(rng, 0.2, **{name: values(rng, algorithm, name) for name in find(algorithm).schema.knobs()})


def method(rng):
    algorithm = rng.choice(ALGORITHMS)
    return {"algorithm": algorithm, "parameters": parameters(rng, algorithm)}


def view(rng, layers=()):
    def literals(schema, *names):
        return {name: get_args(schema.model_fields[name].annotation) for name in names}

    counts, flag = [0, 1, 2, 5, 2**53], [True]
    chains = literals(ChainsView, "tab", "policy") | {"action": NAMES, "restart": flag}
    chains |= {"row": counts, "column": counts, "seed": counts}
    chains |= {"length": [1, 1000], "time": [1, 45], "depth": [0, 5, 200]}
    moves = rng.choices(["up", "left", "right", "exit", "a", "b"], k=rng.randrange(5))
    return some(
        rng,
        0.6,
        **literals(View, "page", "source", "chart", "panel"),
        heat=["error", "model", *layers],
        index=counts,
        behaviour=flag,
        wedges=flag,
        mistakes=flag,
        board=[0, 1, 3],
        selected=counts,
        painted=[policy(rng)],
        chains=[some(rng, 0.7, **chains)],
        fog=[some(rng, 0.8, **literals(FogView, "tab"), seed=counts, moves=[moves])],
    )


def fields(rng):
    """An edit to a world, which may not suit it."""
    other = world(rng)
    return {name: rng.choice([other[name]] * 4 + [None]) for name in rng.sample(list(other), 1)}


def experiment(rng):
    first = method(rng)
    edits = [
        {"at_step": at}
        | some(
            rng,
            0.4,
            world=[{"fields": fields(rng)}, {"cells": [[0, 0, rng.choice(".#GS?")]]}],
            parameters=[[parameters(rng, first["algorithm"])]],
            move=["up", "exit", "a"],
        )
        for at in sorted(rng.sample(range(12), 2))
    ]
    rivals = [method(rng) for _ in range(rng.randint(1, 3))]
    rare = some(rng, 0.25, rivals=[rivals], edits=[edits]) | some(rng, 0.1, same_episodes=[True])
    return {"world": world(rng), **first, **rare} | some(
        rng, 0.5, step=[1, 7, 60], update=[0, 9], view=[view(rng)]
    )


def design(rng):
    methods = [method(rng) | some(rng, 0.2, label=NAMES) for _ in range(rng.randint(1, 2))]
    algorithm = methods[0]["algorithm"]
    name = rng.choice(list(find(algorithm).schema.knobs()))
    varied = [{"vary": "gamma", "values": [0, 1]}, {"vary": name, "values": values(rng, algorithm, name)[:2]}]
    return (
        {"methods": methods, "seeds": rng.randint(1, 3), "length": rng.choice([1, 2, 9])}
        | rng.choice([*varied, {}, {}])
        | some(rng, 0.5, unit=["step"], measure=list(MEASURES), points=[1, 4], smooth=[3, 1000], seed=[2**53])
    )
