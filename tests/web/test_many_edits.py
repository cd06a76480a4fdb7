"""A change costs the same after very many edits as after ten. Work is counted in calls and in bytes."""

import cProfile
import json
import pstats
import tracemalloc

import pytest

import bellmaze
from bellmaze.runs.checkpoints import Checkpoints
from bellmaze.runs.timeline import complete
from bellmaze.web import commands, replies
from bellmaze.web.frames import Framer
from bellmaze.web.session import Session

ROOM = {"rows": ["S...", "....", "...G"]}
EDITS = {
    "moves": lambda step: {"move": ["up", "right", "left"][step % 3]},
    "walls": lambda step: {"world": {"cells": [[2, 0, ".#"[step % 2]]]}},
    "parameters": lambda step: {"parameters": [{"alpha": 0.1 + step / 1e6}]},
}
SIZES = [("moves", 90_000), ("walls", 2000), ("parameters", 4000)]


@pytest.fixture(autouse=True)
def no_timed_checkpoints(monkeypatch):
    """They would make the counts depend on the machine, and hide a replay of some hundred edits."""
    monkeypatch.setattr(Checkpoints, "due", lambda self, step: False)


def document(kind, count, steps):
    edits = [{"at_step": step} | EDITS[kind](step) for step in range(steps - count, steps)]
    return {"world": ROOM, "edits": edits, "step": steps}


def cost(work, *arguments, **fields):
    """The function calls that it makes, and the most memory that it takes, which shows up any copy."""
    tracemalloc.start()
    with cProfile.Profile() as profile:
        work(*arguments, **fields)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return pstats.Stats(profile).total_calls, peak


def costs_on_the_socket(experiment):
    session = Session(json.dumps(experiment))
    complete(session.replay)
    framer = Framer(session)
    framer.frame(0)
    count, step = len(experiment["edits"]), experiment["step"]

    def ask(type, **fields):
        session.obey(commands.Command.model_validate({"type": type, **fields}).root)
        if type == "revise":
            framer.revised(0)
        complete(session.replay or iter(()))
        session.replay = None
        assert len(replies.encode(framer.frame(0))) < 20_000

    last = json.dumps(experiment["edits"][-1])
    return {
        "step back": cost(ask, "step", back=True),
        "step": cost(ask, "step"),
        "undo": cost(ask, "revise", kept=count - 1, edits=[], step=step - 1, reached=step),
        "redo": cost(ask, "revise", kept=count - 1, edits=[last], step=step, reached=step),
        "edit": cost(ask, "edit", fields={"slip": 0.1}),
        "tune": cost(ask, "tune", parameters={"epsilon": 0.3}),
        "drive": cost(ask, "drive", action="up"),
        "eight steps back": cost(lambda: [ask("step", back=True) for _ in range(8)]),
        "drive after a rewind": cost(ask, "drive", action="down"),
    }


def costs_in_python(experiment):
    run = bellmaze.restore(experiment)
    return {
        "drive": cost(run.drive, "up"),
        "edit": cost(run.edit, run.world.replace(slip=0.1)),
        "tune": cost(run.edit, epsilon=0.3),
        "step back": cost(run.seek, run.steps - 1),
    }


@pytest.mark.parametrize("costs", [costs_on_the_socket, costs_in_python])
@pytest.mark.parametrize(("kind", "count"), SIZES)
def test_a_change_costs_the_same_after_many_edits_as_after_ten(costs, kind, count):
    costs(document(kind, 10, count))  # compiles
    few = costs(document(kind, 10, count))
    for change, (calls, memory) in costs(document(kind, count, count)).items():
        assert calls < 1.5 * few[change][0], change
        assert memory < few[change][1] + 60_000, change


def test_stepping_back_through_driven_moves_replays_few_of_them():
    run = bellmaze.Run(ROOM, "q-learning")
    checksums = [run.drive("right", "left").timeline.checksum() for _ in range(1000)]
    for back in range(1, 200):
        step = run.steps - 2
        assert step - run.timeline.nearest_checkpoint(step).step <= 8 * back
        assert run.seek(step).timeline.checksum() == checksums[-1 - back]


def test_driven_moves_replay_in_batches():
    timeline = Session(json.dumps(document("moves", 5000, 5000))).timeline
    timeline._slice_steps = 1000
    next(timeline.advancing(5000))
    assert timeline.step > 500


def test_an_edit_in_the_middle_of_an_interrupted_replay_replaces_that_steps_edit():
    experiment = document("walls", 30, 30)
    run = bellmaze.restore(experiment | {"step": 0})
    for _ in run.timeline.seeking(30):
        if run.steps == 7:
            break
    direct = bellmaze.restore(experiment | {"step": 7})
    for each in (run, direct):
        each.edit(each.world.replace(rows=["S...", ".#..", "...G"])).advance(steps=50)
    assert run.experiment() == direct.experiment()
