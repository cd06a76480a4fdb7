"""Whatever a page asks for, it gets a frame or a refusal, and a refusal changes nothing."""

import contextlib
import json
import math
from itertools import islice

import pytest

import bellmaze
from bellmaze import InputError
from bellmaze.algorithms.display import display_of
from bellmaze.runs.timeline import complete
from bellmaze.runs.view import View
from bellmaze.web import commands, replies
from bellmaze.web.frames import Framer
from bellmaze.web.session import Session
from tests.fuzz import inputs

pytestmark = pytest.mark.filterwarnings("error")


def command(rng, session):
    timeline = session.timeline
    board = rng.randrange(len(timeline.boards))
    display = display_of(timeline.boards[board])
    layers = [*display.layers(), *display.focus_range]
    look = {"type": "view", "view": inputs.view(rng, layers)}
    until = {"steps": rng.choice([0, 3, 150, 600])} | inputs.some(
        rng, 0.2, rounds=[1], optimal=[True], error=[1]
    )
    tuned = inputs.parameters(rng, timeline.stage.methods[board].algorithm)
    table = rng.choice(["values", "q", "policy", "episodes", "python"])
    change = rng.choice([{"world": {"fields": inputs.fields(rng)}}, {"parameters": [tuned]}, {"move": "up"}])
    edits = [json.dumps({"at_step": rng.randrange(40)} | change)]
    return rng.choice(
        [
            *[look] * 4,
            *[{"type": "play", "until": until}] * 2,
            {"type": "step", "back": rng.random() < 0.5},
            {"type": "seek", "step": rng.randrange(40), "update": rng.choice([None, 0, 99])},
            {"type": "edit", "fields": inputs.fields(rng)},
            {"type": "edit", "document": json.dumps(inputs.world(rng))},
            {"type": "tune", "board": board, "parameters": tuned},
            {"type": "drive", "action": rng.choice(["up", "left", "exit", "a"])},
            {"type": "restart"} | inputs.some(rng, 0.5, methods=[[inputs.method(rng)]], seed=[2**53]),
            {"type": "recast", "cast": [board, inputs.method(rng)], "same_episodes": rng.random() < 0.3},
            {
                "type": "revise",
                "kept": rng.randrange(3),
                "edits": edits,
                "step": rng.randrange(40),
                "reached": 0,
            },
            {"type": "export", "what": table, "format": rng.choice(["csv", "json"])},
        ]
    )


def obey(session, message):
    asked, before = commands.Command.model_validate(message).root, session.timeline.experiment()
    try:
        if isinstance(asked, commands.Look):
            session.view = asked.view
        elif isinstance(asked, commands.Export):
            assert "NaN" not in session.export(asked)
        else:
            session.obey(asked)
    except InputError:
        assert session.timeline.experiment() == before


def has_nan(part):
    if isinstance(part, dict | list | tuple):
        return any(map(has_nan, part.values() if isinstance(part, dict) else part))
    return isinstance(part, float) and math.isnan(part)


def show(framer):
    """Does all that the socket does between two commands."""
    session = framer.session
    for work in (session.replay, session.motion):
        with contextlib.suppress(InputError):
            complete(work or iter(()))
    session.replay = session.motion = None
    if session.view.chart in ("error", "value"):
        complete(islice(session.monitor.sampling(session.view.chart), 8))
    for index in range(len(session.timeline.boards)):
        if session.monitor.evaluator(index).reference is None:
            session.monitor.evaluator(index).solve_reference()
    frame = framer.frame(0)
    assert replies.encode(frame)
    for board in frame.boards:
        assert board.finished == "diverged" or not has_nan(board.model_dump(exclude={"curve"}))


@inputs.fuzz(50)
def test_any_commands_leave_a_run_that_its_link_reproduces(rng):
    try:
        framer = Framer(session := Session(json.dumps(inputs.experiment(rng))))
    except InputError:
        return
    for _ in range(12):
        show(framer)
        obey(session, command(rng, session))
    session.view = View()
    show(framer)
    saved = session.timeline.experiment()
    again = bellmaze.restore(json.loads(saved.model_dump_json()))
    assert (again.steps, again.timeline.checksum()) == (saved.step, saved.checksum)
