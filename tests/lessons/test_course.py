"""Every scene of the course runs, and what its sentences claim is true of its run."""

import json
import re

import numpy as np
import pytest
from typer.testing import CliRunner

from bellmaze import load, studies
from bellmaze.cli import app
from bellmaze.lessons.document import Lesson, course
from bellmaze.lessons.moment import Moment
from bellmaze.lessons.placeholders import PLACEHOLDER, fill, read
from bellmaze.lessons.staging import stage
from bellmaze.runs.experiment import parse_experiment

SCENES = [(name, number) for name, lesson in course().items() for number in range(1, len(lesson.scenes) + 1)]

# Worked by hand, or from the lectures and from Sutton and Barto.
ANSWERS = {
    ("agent-and-reward", 3): "1",  # nine moves at −1, and then 10
    ("state", 4): "64",
    ("transitions", 2): "43%",  # 0.6 × 0.3 + 0.3 × 0.7 + 0.1 × 0.4
    ("transitions", 5): "vending",
    ("return", 2): "−0.5",  # −1 − 1/2 − 1/4 + 10/8
    ("return", 3): "left",
    ("return", 5): "0,1",
    ("policy-value-model", 1): "down",
    ("policy-value-model", 3): "10",
    ("policy-value-model", 4): "8",
    ("bellman-equation", 3): "−3.35",  # −2 + 0.9 × (−2 − 1) / 2
    ("optimality", 3): "6",
    ("optimality", 4): "−2.19",
    ("optimality", 5): "down or right",
    ("policy-iteration", 1): "1.75",
    ("policy-iteration", 3): "down",
    ("value-iteration", 1): "3,6 or 4,5",
    ("value-iteration", 2): "6.2",
    ("value-iteration", 5): "left",
    ("monte-carlo", 3): "0.5",
    ("temporal-difference", 1): "0,5",
    ("temporal-difference", 2): "2.25",
    ("backups", 4): "6",
    ("exploration", 2): "92.5%",
    ("sarsa-and-q-learning", 1): "−13",
    ("sarsa-and-q-learning", 4): "up",
    ("three-learners", 1): "down",
    ("three-learners", 2): "down",
    ("fog", 3): "97%",  # 0.85² / (0.85² + 0.15²)
    ("policy-gradient", 3): pytest.approx(100 * (2 - 2**0.5), abs=2),
}


def near(a, b, within=1e-6):
    return abs(a - b) <= within


# `r` reads a placeholder at the scene's moment, and `say` words one.
CLAIMS = {
    ("agent-and-reward", 2): lambda r, say: say("reached") == "2,3" and r("reward") == -5,
    ("agent-and-reward", 6): lambda r, say: near(r("greedy-value"), r("exact-start")),
    ("state", 1): lambda r, say: say("reached") == "2,2",
    ("state", 2): lambda r, say: say("reached") == "2,2" and r("length") > 4,
    ("state", 3): lambda r, say: r("sights") < r("states") and say("best 0,1") != say("best 0,3"),
    ("state", 5): lambda r, say: r("leaves") > 1000 * r("leaf-states"),
    ("transitions", 1): lambda r, say: near(sum(r(f"transition A {to}") for to in "ABC"), 1),
    ("transitions", 3): lambda r, say: near(r("distribution A 12"), r("stationary A"), 0.01),
    ("transitions", 4): lambda r, say: (
        [say(f"probability 0,1 down {s}") for s in ("1,1", "0,2")] == ["80%", "10%"]
    ),
    ("return", 1): lambda r, say: r("discounted") == r("total") == 7,
    ("return", 4): lambda r, say: say("best 0,2") == "right" and near(r("exact 0,2"), 10 * 0.9**4),
    ("policy-value-model", 2): lambda r, say: r("chance 2,2 up") == r("chance 0,0 left") == 25,
    ("policy-value-model", 4): lambda r, say: r("value 4,5") == 10 and r("value 4,4") == 0,
    ("bellman-equation", 2): lambda r, say: near(r("value class1"), r("policy-value class1"), 0.2),
    ("bellman-equation", 3): lambda r, say: r("value pub") == r("policy-reward pub") == 1,
    ("bellman-equation", 4): lambda r, say: near(r("after"), r("before"), 1e-4) and r("error") < 0.005,
    ("optimality", 2): lambda r, say: near(
        r("value class3"), (r("q class3 study") + r("q class3 pub")) / 2, 1e-4
    ),
    ("policy-iteration", 2): lambda r, say: near(r("after"), r("before"), 0.01) and r("value 0,0") < -11,
    ("policy-iteration", 4): lambda r, say: (
        near(r("value 3,4"), r("exact 3,4")) and near(r("greedy-value"), -10)
    ),
    ("policy-iteration", 5): lambda r, say: r("rounds") < 500 and near(r("value 0,0"), r("exact 0,0")),
    ("value-iteration", 2): lambda r, say: r("value 2,6") == 8 and r("value 1,6") < 0,
    ("value-iteration", 3): lambda r, say: r("error") < 1e-9,
    ("value-iteration", 4): lambda r, say: near(r("greedy-value"), r("exact-start")),
    ("monte-carlo", 1): lambda r, say: r("changed") == r("rounds") == 0,
    ("monte-carlo", 2): lambda r, say: r("value 0,3") == r("discounted") and r("changed") == r("visited"),
    ("monte-carlo", 4): lambda r, say: r("value 0,3") != r("value 0,3 @2"),
    ("monte-carlo", 5): lambda r, say: r("error") < 0.03 and near(r("policy-value 0,3"), 0.5),
    ("monte-carlo", 6): lambda r, say: r("error @2") > 3 * r("error"),
    ("temporal-difference", 3): lambda r, say: near(r("value 0,0"), 10 * 0.5**6 * 0.9**5),
    ("temporal-difference", 4): lambda r, say: r("changed") == 1 and r("length") > 500,
    ("temporal-difference", 5): lambda r, say: r("changed") > 20 and r("length") < 30,
    ("backups", 1): lambda r, say: say("updated") == "0,3" and r("after") > r("before"),
    ("backups", 2): lambda r, say: r("target") == r("discounted") and say("updated") == "0,3",
    ("backups", 3): lambda r, say: r("reward") == 0 < r("target"),
    ("backups", 5): lambda r, say: r("value 0,0") == 0 and near(r("value 0,0 @3"), 0.5 * r("discounted")),
    ("exploration", 1): lambda r, say: r("mean-return 100") == 1,
    ("exploration", 2): lambda r, say: say("greedy 1,1") == "left",
    ("exploration", 3): lambda r, say: (
        r("greedy-value") == 1 and near(r("greedy-value @2"), r("exact-start"))
    ),
    ("exploration", 4): lambda r, say: r("mean-return 100 @2") > r("mean-return 100") + 2,
    ("exploration", 5): lambda r, say: r("mean-return 20") == 10,
    ("sarsa-and-q-learning", 2): lambda r, say: (
        (say("updated"), say("action")) == ("1,0", "right") and near(r("target"), -1 + 0.9 * r("q 1,1 up"))
    ),
    ("sarsa-and-q-learning", 3): lambda r, say: (
        (say("updated"), say("action")) == ("1,0", "right") and near(r("target"), 8)
    ),
    ("sarsa-and-q-learning", 4): lambda r, say: near(r("greedy-value"), -13),
    ("sarsa-and-q-learning", 5): lambda r, say: r("mean-return 500 @2") > r("mean-return 500") + 10,
    ("three-learners", 1): lambda r, say: r("value 2,3") > r("value 2,2"),
    ("three-learners", 3): lambda r, say: r("chance 0,0 down") > 90,
    ("three-learners", 4): lambda r, say: all(
        near(r(f"greedy-value @{n}"), r("exact-start"), 0.3) for n in "123"
    ),
    ("fog", 2): lambda r, say: say("likeliest") == "3,4" and r("belief 3,4") > 80,
    ("fog", 3): lambda r, say: near(r("belief tiger-left"), 85),
    ("fog", 4): lambda r, say: -np.inf == r("frozen-value") < r("frozen-value @2") < r("frozen-value @3"),
    ("approximation", 1): lambda r, say: r("changed") < r("states") / 2,
    ("approximation", 4): lambda r, say: r("error @2") < 0.7 * r("error") and r("changed @2") > r("visited"),
    ("approximation", 5): lambda r, say: r("weights @2") == 3 and r("error") < 0.01 < 0.5 < r("error @2"),
    ("dqn", 1): lambda r, say: r("error @2") < 0.7 * r("error"),
    ("dqn", 4): lambda r, say: near(r("greedy-value"), r("exact-start"), 1.5),
    ("dqn", 5): lambda r, say: r("error @2") > r("error"),
    ("policy-gradient", 1): lambda r, say: near(r("policy-value 0,0"), -12),
    ("policy-gradient", 6): lambda r, say: near(r("policy-value 0,0"), r("exact-start"), 0.3),
}


def moment_of(name, number):
    """As the page reaches it: from the experiment that the server hands out."""
    staged = stage(course()[name].scenes[number - 1])
    question = course()[name].scenes[number - 1].question
    shot = staged.revealed if question and not question.reveal else staged.shot
    recipe = parse_experiment(shot.experiment).model_copy(update={"step": shot.step, "update": shot.update})
    return Moment(recipe)


@pytest.mark.parametrize(("name", "number"), SCENES)
def test_scene_runs_and_its_answer_is_the_known_one(name, number):
    scene = course()[name].scenes[number - 1]
    staged, expected = stage(scene), ANSWERS.get((name, number))
    assert staged.text == fill(scene.text, moment_of(name, number))
    assert not re.search(r"[{}]|\bnan\b", staged.text)
    assert 2 <= len(re.findall(r"[.?](?: |$)", staged.text)) <= 3
    assert (staged.truth is None) == (expected is None)
    if staged.truth:
        assert (staged.truth.answer if isinstance(expected, str) else staged.truth.number) == expected
        assert staged.shot != staged.revealed


@pytest.mark.parametrize(("name", "number"), SCENES)
def test_no_number_is_written_into_the_text(name, number):
    scene = course()[name].scenes[number - 1]
    texts = [scene.text, *([scene.question.text, scene.question.why] if scene.question else [])]
    assert not re.search(r"[0-9]", re.sub(r"1/N|1 − ε", "", PLACEHOLDER.sub("", " ".join(texts))))


@pytest.mark.parametrize(("name", "number"), CLAIMS)
def test_what_the_scene_says_is_true(name, number):
    moment = moment_of(name, number)
    assert CLAIMS[name, number](
        lambda word: read(f"{{{word}}}", moment), lambda word: fill(f"{{{word}}}", moment)
    )


def test_one_improvement_leaves_no_state_worse_off():
    before, after = (moment_of("policy-iteration", number) for number in (2, 4))
    assert (after.board.values() >= before.board.values()).all()


def test_the_tree_cuts_the_room_into_blocks():
    moment = moment_of("approximation", 6)
    assert len(set(moment.board.values()[moment.model.acting])) < read("{states}", moment) / 4


def test_sarsa_earns_more_in_the_cliffs_study():
    curves = studies.figure("cliff", seeds=30, cores=1).to_dict()["curves"]
    assert max(curves, key=lambda curve: np.mean(curve["mean"]))["label"].startswith("SARSA")


def test_td_gets_closer_than_monte_carlo_in_its_scenes_study():
    recipe = course()["temporal-difference"].scenes[-1].recipe()
    study = studies.Study(load(recipe.world), recipe.view.study).run(1, None)
    errors = {curve["label"]: np.array(curve["mean"]) for curve in study.to_dict()["curves"]}
    assert (errors["TD"][1:] < errors["Monte Carlo"][1:]).all()


def test_the_command_lists_lessons_that_can_be_read_back():
    listed = json.loads(CliRunner().invoke(app, ["lessons", "--json"]).stdout)
    assert len(listed) == 19
    assert {entry.pop("name"): Lesson.read(entry) for entry in listed} == course()
    assert "monte-carlo" in CliRunner().invoke(app, ["lessons"]).stdout
