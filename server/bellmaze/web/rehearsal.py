"""Small runs of everything, so that each kernel is compiled and loaded before somebody needs it."""

import json
from collections.abc import Callable
from functools import partial

from bellmaze.algorithms import registry
from bellmaze.exact import evaluate, solve
from bellmaze.runs.timeline import complete
from bellmaze.runs.view.study import Design
from bellmaze.studies import Study
from bellmaze.web import replies
from bellmaze.web.frames import Framer
from bellmaze.web.session import Session
from bellmaze.world.generators import generate
from bellmaze.world.presets import presets
from bellmaze.world.world import World

Rehearsal = Callable[[], object]
FIRST_WORLD = "lecture-maze"
STEPS = 600
CHAIN_TABS = ("path", "distribution", "values", "tree")


def first_visit() -> None:
    """What the page needs when it opens, and for its first step."""
    session = _session(FIRST_WORLD, "q-learning", None, {})
    complete(session.timeline.advancing(1))
    replies.encode(Framer(session).frame(0))


def the_rest() -> list[Rehearsal]:
    """What most people need soonest comes first."""
    methods = registry()
    with_traces = [name for name, method in methods.items() if "lam" in method.schema.model_fields]
    return [
        partial(solve, FIRST_WORLD),
        *(partial(_play, FIRST_WORLD, name) for name in methods),
        *(partial(_play, FIRST_WORLD, name, lam=0.5) for name in with_traces),
        *(partial(solve, name) for name in presets()),
        lambda: evaluate(generate("perfect", 99, 99)),  # which is large enough to be solved by blocks
        _study,
        *(partial(_play, FIRST_WORLD, view={"page": "chains", "chains": {"tab": tab}}) for tab in CHAIN_TABS),
        *(partial(_play, "tiger", name, view={"chart": "value"}) for name in ("point-based", "qmdp")),
        partial(_play, "tiger", view={"chart": "value"}, memory=1),
    ]


def _session(world: str, algorithm: str, view: object, parameters: dict[str, object]) -> Session:
    method = {"algorithm": algorithm, "parameters": parameters}
    return Session(json.dumps({"world": presets()[world].world, **method, "view": view or {}}))


def _play(world: str, algorithm: str = "q-learning", *, view: object = None, **parameters: object) -> None:
    """Shows a run at its start, and at the first and the last update of an episode's last step."""
    session = _session(world, algorithm, view, parameters)
    framer = Framer(session)
    replies.encode(framer.frame(0))
    complete(session.timeline.advancing(STEPS))
    complete(session.timeline.advancing(STEPS, rounds=1))
    session.monitor.evaluator(0).solve_reference()
    if session.view.chart == "value":
        session.monitor.measure("value")
    session.view = session.view.model_copy(update={"behaviour": True, "wedges": True, "panel": "inside"})
    for update in 0, None:
        session.update = update
        framer.frame(0)


def _study() -> None:
    design = Design.read({"methods": [{"algorithm": "q-learning"}], "seeds": 2, "length": 10})
    study = Study(World(presets()[FIRST_WORLD].world), design)
    complete(study.worker())
    study.report()
