"""A teacher's scenes: placeholders, questions, and what is refused."""

import itertools
import json

import pytest
from starlette.testclient import TestClient

from bellmaze import InputError
from bellmaze.lessons import moment
from bellmaze.lessons.document import MAX_BYTES, Lesson, Scene, parse
from bellmaze.lessons.placeholders import arguments_of
from bellmaze.lessons.readings import VOCABULARY
from bellmaze.lessons.staging import stage
from bellmaze.progress import Job, Stopped
from bellmaze.web.api import api

SQUARE = {"world": {"rows": ["S.", ".G"]}, "algorithm": "value-iteration"}


def staged(experiment=SQUARE, **fields):
    return stage(Scene.read({"experiment": experiment, **fields}))


def asked(answer, experiment=SQUARE, **fields):
    return staged(experiment, question={"text": "?", "answer": answer, **fields})


def test_numbers_follow_the_world():
    assert staged(text="{exact 0,0}").text == "8"
    assert staged(text="{exact 0,0}, {parameter gamma}", rules={"gamma": 0.9999}).text == "9, 0.9999"


@pytest.mark.parametrize("text", ["<b>x</b> & 'y'", "a } b", "an open { brace", "$HOME %s \\1", 'a "quote'])
def test_text_stays_text(text):
    assert staged(text=text).text == text


def test_doubled_braces_are_braces_and_names_may_be_quoted():
    states = {'a "b" {exact c}': {"go on": [[1, "end", 3]]}, "end": {}}
    text = r'{{{exact-q "a \"b\" {exact c}" "go on"}}} in {best-state}'
    assert staged({"world": {"states": states}}, text=text).text == '{3} in a "b" {exact c}'


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("{valeu 0,0}", "Did you mean 'value'"),
        ("{}", "unknown placeholder"),
        ("{value.__class__}", "unknown placeholder"),
        ("{value}", "write it as {value STATE}"),
        ("{value 9,9}", "unknown state"),
        ("{q 0,0 jump}", "unknown action"),
        ("{best 1,1}", "episodes end in 1,1"),
        ("{value 0,0 @2}", "from 1 to 1"),
        ("{distribution 0,0 -1}", "whole number"),
        ("{parameter order}", "unknown parameter"),
        ("{after}", "no update"),
        ("{reward}", "has no episodes"),
    ],
)
def test_a_bad_placeholder_is_named(text, complaint):
    with pytest.raises(InputError, match=r"^text: \{") as refusal:
        staged(text=text)
    assert complaint in str(refusal.value)


@pytest.mark.parametrize("step", [0, 7])
@pytest.mark.parametrize(
    "algorithm", ["value-iteration", "q-learning", "mc-prediction", "reinforce", "point-based"]
)
@pytest.mark.parametrize("world", ["four-by-three", "aliased-gridworld"])
def test_every_word_gives_a_reading_or_says_why_not(world, algorithm, step):
    recipe = {"world": world, "algorithm": algorithm, "step": step}
    samples = {"state": "0,0", "next_state": "0,1", "action": "right", "count": "1", "name": "gamma"}
    refusals = []
    for word in VOCABULARY:
        placeholder = "{" + " ".join([word, *(samples[name] for name in arguments_of(word))]) + "}"
        try:
            assert "nan" not in staged(recipe, text=placeholder).text
        except InputError as refusal:
            refusals.append(str(refusal))
    assert len(refusals) < len(VOCABULARY) / 2
    assert all(refusal.startswith("text: {") for refusal in refusals)


def test_numbers_wait_until_the_board_has_played_up_to_them():
    recipe = {"world": {"rows": ["SG"], "moves": ["right"]}, "algorithm": "td-prediction", "step": 1}
    text = "{value 0,0} of {exact 0,0}, after {reward} {{x}}"
    scene = staged(recipe | {"parameters": {"alpha": 0.5}}, text=text, play_from=0)
    assert (scene.text, scene.text_while_playing) == ("5 of 10, after 10 {x}", "… of 10, after … {x}")
    still = staged(recipe, text=text)
    assert still.text_while_playing == still.text


def test_every_tied_answer_is_right():
    assert asked("{best 0,0}").truth.actions == ["down", "right"]
    assert asked("{best 0,0}").question.actions == ["up", "down", "left", "right"]
    assert asked("{best-state}").truth.slots == [1, 2]


@pytest.mark.parametrize(
    ("reward", "right", "wrong"), [(-3.35, -3.3, -3.2), (0.0123, 0.012, 0.013), (0, 0, 0.01)]
)
def test_a_rounded_number_is_right(reward, right, wrong):
    truth = asked("{exact a}", {"world": {"states": {"a": {"go": [[1, "b", reward]]}, "b": {}}}}).truth
    assert abs(right - truth.number) <= truth.tolerance < abs(wrong - truth.number)


def test_the_board_is_bare_until_the_reveal():
    edits = [{"at_step": 5, "world": {"cells": [[0, 1, "R"]]}}]
    scene = asked(
        "{best 0,0}", SQUARE | {"algorithm": "sarsa", "step": 50, "edits": edits, "view": {"source": "exact"}}
    )
    bare, revealed = json.loads(scene.shot.experiment), json.loads(scene.revealed.experiment)
    assert (bare["step"], bare["view"]["source"], bare["world"]["rows"]) == (0, "run", ["SR", ".G"])
    assert (revealed["step"], revealed["view"]["source"], scene.truth.answer) == (50, "exact", "down")


def test_a_reveal_goes_on_from_the_question():
    scene = asked("{after}", SQUARE | {"step": 1}, reveal={"steps": 1})
    assert (scene.shot.step, scene.revealed.begin, scene.revealed.step, scene.truth.number) == (1, 1, 2, 10)


def test_an_endless_answer_is_refused():
    with pytest.raises(InputError, match="no finite value"):
        asked("{exact 0,0}", {"world": {"rows": ["S#G"], "gamma": 1}})


def test_a_moment_too_far_off_is_refused(monkeypatch):
    monkeypatch.setattr(moment, "MAX_SECONDS", 0.05)
    with pytest.raises(InputError, match="Choose an earlier one"):
        staged({"world": "cliff", "step": 10**12})


def test_a_scenes_placeholders_share_its_time(monkeypatch):
    monkeypatch.setattr(moment, "perf_counter", itertools.count().__next__)
    assert staged(text="{step}" * 5).text == "00000"
    with pytest.raises(InputError, match="more than about 20 s"):
        staged(text="{step}" * 25)


def test_a_scene_that_nobody_waits_for_stops():
    job = Job()
    job.stopped = True
    with pytest.raises(Stopped):
        job.run(lambda: staged({"world": "cliff", "step": 10**12}))


def test_placeholders_that_would_cost_or_say_too_much_are_refused():
    with pytest.raises(InputError, match="too many moves to follow"):
        staged({"world": {"rows": ["S" + "." * 499]}}, text="{distribution 0,0 999999}")
    states = {str(n) * 200: {"go": [[1, "end", 0]]} for n in range(4)} | {"end": {}}
    with pytest.raises(InputError, match="longer than 20,000 characters"):
        staged({"world": {"states": states}}, text="{best-state}" * 50)


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"format": 2}, "format 1, not 2"),
        ({"scenes": []}, "scenes"),
        ({"scenes": [{"experiment": SQUARE}] * 51}, "at most 50"),
        ({"scenes": [{"experiment": SQUARE, "txet": ""}]}, r"scenes\[0\].*Did you mean 'text'"),
        ({"scenes": [{"experiment": SQUARE, "text": "x" * 601}]}, r"scenes\[0\].text"),
        ({"scenes": [{"experiment": {"world": "clif"}}]}, r"scenes\[0\].*Did you mean 'cliff'"),
        ({"scenes": [{"experiment": {"world": {}, "view": 3}}]}, r"scenes\[0\].*view"),
        ({"scenes": [{"experiment": SQUARE, "rules": {"gamma": float("nan")}}]}, "not valid JSON"),
        ({"scenes": [{"experiment": SQUARE | {"algorithm": "\ud800"}}]}, "not valid JSON"),
        ({"about": "x" * MAX_BYTES}, "limit of 4 MB"),
    ],
)
def test_a_bad_lesson_is_refused(changes, complaint):
    with pytest.raises(InputError, match=complaint):
        parse(Lesson, json.dumps({"title": "T", "scenes": [{"experiment": SQUARE}]} | changes))


def test_the_routes_keep_the_order_of_numbered_states():
    client = TestClient(api)
    world = {"states": {"2": {"go": [[1, "1", 4]]}, "1": {}}}
    scene = {"experiment": {"world": world}, "text": "{exact 2}"}
    draft = client.post("/lessons/read", json={"title": "T", "scenes": [scene]}).json()
    assert list(json.loads(draft["scenes"][0]["experiment"])["world"]["states"]) == ["2", "1"]
    assert client.post("/lessons/stage", json=scene).json()["text"] == "4"
    assert "not valid JSON" in client.post("/lessons/stage", content=b"\xff{").json()["error"]
