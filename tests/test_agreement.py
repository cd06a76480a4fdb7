"""Every interface gives the same numbers for the same run."""

import json

import numpy as np
import pytest
from typer.testing import CliRunner

import bellmaze
from bellmaze import Run
from bellmaze.cli import app
from bellmaze.fog import freeze
from bellmaze.lessons.moment import Moment
from bellmaze.lessons.placeholders import fill, read
from bellmaze.runs.timeline import complete
from bellmaze.web import commands, views
from bellmaze.web.fog.page import FogPage
from bellmaze.web.late_layers import LateLayers
from bellmaze.web.session import Session
from bellmaze.world.presets import presets

STEPS = 32  # a chart has a point at each step up to here
METHODS = [
    {"algorithm": "q-learning", "parameters": {}},
    {"algorithm": "sarsa", "parameters": {"memory": 1}},
    {"algorithm": "actor-critic", "parameters": {}},
    {"algorithm": "point-based", "parameters": {}},
]
SAMPLED = [
    {"algorithm": "q-learning", "parameters": {"memory": 3}},
    {"algorithm": "qmdp", "parameters": {}},
]


def run_of(world, methods, steps):
    first, *rivals = methods
    return Run(world, first["algorithm"], rivals=rivals, **first["parameters"]).advance(steps=steps)


def session_of(run, **view):
    session = Session(json.dumps(run.experiment() | {"view": view}))
    complete(session.replay)
    return session


def values_everywhere(world, methods, steps):
    """For each board: the value and the margin that each interface gives."""
    run = run_of(world, methods, steps)
    session = session_of(run, page="fog", fog={"tab": "compare"}, chart="value")
    complete(session.monitor.sampling("value"))
    trials = FogPage(session).render().trials
    moment = Moment(run.timeline.experiment())
    study = bellmaze.compare(world, methods, seeds=1, steps=steps, measure="value", points=1, cores=1)
    for index, curve in enumerate(study.to_dict()["curves"]):
        score = run.score(board=index)
        chart = views.board_view(session.monitor, index, session.view, None, LateLayers(session)).curve
        frozen = freeze(run, board=index).to_dict()
        found = {
            "score": (score["greedy_value"], score.get("margin")),
            "freeze": (frozen["start_value"], frozen.get("margin")),
            "chart": (np.frombuffer(chart.y, "<f4")[steps], chart.sampling and chart.sampling.margin),
            "fog": (trials[index].start_value, trials[index].sampling and trials[index].sampling.margin),
        }
        for word in "greedy-value", "frozen-value":
            worth = read(f"{{{word} @{index + 1}}}", moment)
            found[word] = worth, worth.evaluation.sampling and worth.evaluation.sampling.margin
        if np.isfinite(float(score["greedy_value"])):  # a study leaves out what is unbounded
            found["study"] = curve["mean"][-1], curve["sampling_margin"]
        yield found


@pytest.mark.parametrize("preset", presets())
def test_all_interfaces_agree_on_what_a_policy_is_worth(preset):
    for found in values_everywhere(preset, METHODS, STEPS):
        value = pytest.approx(float(found["score"][0]), rel=1e-6)
        assert {name: float(pair[0]) for name, pair in found.items()} == dict.fromkeys(found, value)


def test_all_interfaces_say_when_a_value_is_sampled():
    for found in values_everywhere("foggy-lecture-maze", SAMPLED, 1):
        value, margin = found["score"]
        assert all(pair[0] == pytest.approx(value, rel=1e-6) for pair in found.values())
        # A curve has the widest margin of its points.
        assert all(margin <= pair[1] < 2 * margin for pair in found.values())
    run = run_of("foggy-lecture-maze", SAMPLED, 1)
    assert fill("{greedy-value}", Moment(run.timeline.experiment())).endswith("(sampled)")
    study = bellmaze.compare(run.world, SAMPLED, seeds=1, steps=1, measure="value")
    assert "were sampled, each to within ±" in study.summary()
    assert study.to_csv().splitlines()[0].endswith("sampling_margin")
    words = ["train", "foggy-lecture-maze", "--algorithm", "qmdp", "--steps", "1"]
    assert "(sampled" in CliRunner().invoke(app, words).output


@pytest.mark.parametrize("preset", presets())
def test_all_interfaces_agree_on_what_is_optimal(preset):
    for algorithm in "value-iteration", "actor-critic":
        run = Run(preset, algorithm).advance(steps=3000)
        optimal = run.score()["optimal"]
        study = bellmaze.compare(preset, algorithm, seeds=1, steps=3000, measure="optimal", points=1, cores=1)
        assert study.to_dict()["curves"][0]["mean"][-1] == optimal
        assert session_of(run).monitor.met(commands.Until(optimal=True)) == optimal
        if not run.timeline.stage.layout:  # `check` grades the first layout
            assert bellmaze.check(preset, policy=run.to_dict()["policy"]).optimal == optimal


def shared_values(session):
    names = {}
    exec(session.export(commands.Export(type="export", what="python")), names)
    return names["result"]["values"]


def shown_values(session):
    return json.loads(session.export(commands.Export(type="export", what="values")))["values"]


@pytest.mark.parametrize("algorithm", ["dyna-q", "mc-control", "mc-prediction", "gradient-mc", "reinforce"])
@pytest.mark.parametrize("board", [0, 1])
def test_the_shared_program_gives_the_board_within_a_step(algorithm, board):
    steps = Run("lecture-maze", algorithm).advance(episodes=2).steps
    methods = [{"algorithm": "sarsa", "parameters": {}}] * board + [
        {"algorithm": algorithm, "parameters": {}}
    ]
    session = session_of(run_of("lecture-maze", methods, steps), board=board)
    seen = []
    for update in 0, 1, None, 10**6:
        session.obey(commands.Seek(type="seek", step=steps, update=update))
        complete(session.replay)
        seen.append(shown_values(session))
        assert shared_values(session) == seen[-1]
    assert seen[0] != seen[2] == seen[3]


@pytest.mark.parametrize("source", ["exact", "painted"])
def test_the_shared_program_solves_the_layout_on_the_board(source):
    session = session_of(Run("blocking-maze", "q-learning").advance(steps=1500), source=source)
    assert shared_values(session) == shown_values(session)


@pytest.mark.parametrize("board", range(3))
def test_episodes_are_counted_on_the_selected_board(board):
    methods = [
        {"algorithm": name, "parameters": {}} for name in ("q-learning", "mc-control", "value-iteration")
    ]
    session = session_of(run_of("lecture-maze", methods, 0), board=board)
    selected = session.timeline.boards[board]
    for until, rounds in ({"rounds": 1}, 1), ({"rounds": 2}, 3), ({"rounds": 1, "error": 1e-9}, 4):
        session.obey(commands.Play(type="play", until=until))
        complete(session.motion)
        assert selected.rounds == rounds
    step = session.timeline.step
    complete(session.timeline.seeking(step - 1))
    assert selected.rounds == 3
