"""A page that follows the frames' recipes holds the experiment, and can go back to any earlier one."""

import json
import random

import pytest

import bellmaze
from bellmaze.runs.timeline import complete
from bellmaze.web import commands
from bellmaze.web.frames import Framer
from bellmaze.web.session import Session

ROOM = {"name": "Room", "rows": ["S...", "....", "...G"], "slip": 0.1}
WALL = {"at_step": 10, "world": {"cells": [[1, 1, "#"]]}}
TUNE = {"at_step": 20, "parameters": [{"alpha": 0.25}]}


class Page:
    """It knows the experiment from frames alone."""

    def __init__(self, experiment):
        self.session = Session(json.dumps(experiment))
        self.framer = Framer(self.session)
        self.edits = []
        self.draw()

    def ask(self, type, **fields):
        self.session.obey(commands.Command.model_validate({"type": type, **fields}).root)
        if type == "revise":
            self.framer.revised(1)
            self.edits[fields["kept"] :] = fields["edits"]
        self.draw()

    def draw(self):
        monitor = self.session.monitor
        complete(self.session.replay or iter(()))
        self.session.replay = None
        complete(monitor.sampling("error"))
        for index in range(len(monitor.timeline.boards)):
            monitor.evaluator(index).solve_reference()
        self.frame = self.framer.frame(0)
        if recipe := self.frame.recipe:
            self.start = recipe.start or self.start
            self.edits[recipe.kept :] = [edit.text for edit in recipe.edits]

    def moment(self):
        return {"step": self.frame.step, "update": self.frame.update, "reached": self.frame.reached}

    def document(self):
        first, *rivals = (method.model_dump() for method in self.start.methods)
        start = {"world": json.loads(self.start.world), "seed": self.start.seed, "rivals": rivals}
        edits = list(map(json.loads, self.edits))
        return first | start | self.moment() | {"edits": edits, "view": self.session.view.model_dump()}

    def shown(self):
        return self.frame.model_dump(
            exclude={"opening", "recipe", "scene"}
        ), self.session.timeline.experiment()


def change(rng, page):
    rows = page.session.timeline.stage.world.to_dict()["rows"]
    wall = rng.choice(["....", ".#..", "..#.", ".##."])
    return rng.choice(
        [
            ("seek", {"step": page.frame.step + rng.randrange(1, 300)}),
            ("seek", {"step": rng.randint(1, page.frame.step)}),
            ("step", {}),
            ("edit", {"fields": {"rows": [rows[0], wall, rows[2]]}}),
            ("edit", {"fields": {"gamma": rng.choice([0.5, 0.9])}}),
            ("tune", {"parameters": {"alpha": rng.choice([0.1, 0.5, 1])}}),
            ("drive", {"action": rng.choice(["up", "right", "down"])}),
        ]
    )


@pytest.mark.parametrize("seed", range(12))
def test_a_revision_equals_opening_its_document_afresh(seed, monkeypatch):
    monkeypatch.setattr("bellmaze.runs.edits.BLOCK", 2)
    rng = random.Random(seed)
    world = ROOM | {"changes": [{"at_step": 30, "rows": ["S#..", "....", "...G"]}]}
    rivals = rng.sample([{"algorithm": "value-iteration"}, {"algorithm": "dyna-q"}], rng.randrange(3))
    page = Page({"world": world, "rivals": rivals, "step": 5, "view": {"chart": "error"}})
    history = []
    for _ in range(12):
        for _ in range(3):
            type, fields = change(rng, page)
            page.ask(type, **fields)
            history.append((page.edits.copy(), page.moment()))
        edits, moment = rng.choice(history)
        common = [kept for kept in range(len(edits) + 1) if edits[:kept] == page.edits[:kept]]
        kept = rng.choice([common[-1], rng.choice(common)])
        page.ask("revise", kept=kept, edits=edits[kept:], **moment)
        assert page.frame.recipe is None
        assert page.moment() == moment
        assert page.shown() == Page(page.document()).shown()


def test_a_recipe_is_sent_whole_once_and_then_as_differences(line):
    first = line.open(world=ROOM, seed=4, edits=[WALL, TUNE], step=30)
    start = first["recipe"]["start"]
    assert (json.loads(start["world"])["rows"], start["seed"]) == (ROOM["rows"], 4)
    assert start["methods"][0]["parameters"]["epsilon"] == 0.1
    assert [json.loads(edit["text"]) for edit in first["recipe"]["edits"]] == [WALL, TUNE]
    assert [edit["kind"] for edit in first["recipe"]["edits"]] == ["world", "parameters"]
    move = {"step": 30, "kind": "move", "text": '{"at_step":30,"move":"up"}'}
    assert line.ask("drive", action="up")["recipe"] == {"start": None, "kept": 2, "edits": [move]}
    assert line.ask("step", back=True)["recipe"] is None
    assert line.ask("drive", action="up")["recipe"] is None
    restarted = line.ask("restart")["recipe"]
    assert (restarted["start"]["methods"][0]["parameters"]["alpha"], restarted["kept"]) == (0.25, 0)
    assert line.ask("restart")["recipe"] is None


def test_a_frame_names_the_opening_that_it_comes_from(line):
    opened = line.open(world=ROOM, edits=[WALL], step=30)
    assert opened["opening"] == opened["id"] == line.ask("step")["opening"]
    assert line.open(world={})["type"] == "refusal"
    assert line.ask("step")["opening"] == opened["id"]
    revised = line.ask("revise", kept=0, edits=[json.dumps(TUNE)], step=25, reached=0)
    assert (revised["opening"], revised["recipe"], revised["reached"]) == (revised["id"], None, 25)
    assert line.ask("drive", action="up")["recipe"]["kept"] == 1


@pytest.mark.parametrize(
    ("kept", "edit", "fault"),
    [
        (3, "{}", "at_step: is missing"),
        (3, '{"at_step": 99}', "only 2 edits"),
        (2, "{", "not valid JSON"),
        (2, '{"at_step": 20, "move": "up"}', "order"),
        (2, '{"at_step": 25, "parameters": [{}, {"alpha": 1}]}', "only 1 boards"),
        (2, '{"at_step": 30, "world": {"fields": {"gamma": 2}}}', "gamma"),
        (0, '{"at_step": 0, "parameters": [{"alpha": 7}]}', "alpha"),
    ],
)
def test_a_refused_revision_changes_nothing(line, kept, edit, fault):
    before = line.open(world=ROOM, edits=[WALL, TUNE], step=30, reached=80)
    assert fault in line.ask("revise", kept=kept, edits=[edit], step=30, reached=30)["text"]
    after = line.ask("pause")
    assert after["recipe"] is None
    for field in ("opening", "step", "reached", "checksum"):
        assert after[field] == before[field]


def test_a_revision_interrupts_a_replay_and_can_be_interrupted(line):
    line.open()
    line.tell("seek", step=10**11)
    line.tell("revise", kept=0, edits=[], step=10**12, reached=0)
    line.wait(lambda reply: reply.get("text") == "Replaying to step 1,000,000,000,000")
    paused = line.ask("pause")
    assert paused["opening"] == paused["id"] - 1
    assert 0 < paused["step"] < 10**11


@pytest.mark.parametrize("step", [0, 10, 15])
def test_a_change_that_changes_nothing_cuts_nothing(line, step):
    line.open(world=ROOM, edits=[WALL | {"move": "up"}, TUNE], step=step, reached=50)
    for type, fields in [
        ("edit", {"fields": {"slip": 0.1, "step_reward": -1}}),
        ("tune", {"parameters": {"epsilon": 0.1, "initial_value": 0}}),
    ]:
        frame = line.ask(type, **fields)
        assert (frame["recipe"], frame["step"], frame["reached"]) == (None, step, 50)


def test_other_boards_keep_the_end_of_the_timeline(line):
    line.open(step=10, reached=900)
    assert line.ask("recast", cast=[0, {"algorithm": "sarsa"}])["reached"] == 900


def test_names_in_edits_move_to_the_start_and_change_no_number():
    first = {"at_step": 10, "world": WALL["world"] | {"fields": {"name": "First"}}}
    last = {"at_step": 70, "world": {"fields": {"name": "Last"}}}
    run = bellmaze.restore({"world": ROOM, "edits": [first, TUNE, last], "step": 50})
    plain = bellmaze.restore({"world": ROOM | {"name": "Last"}, "edits": [WALL, TUNE], "step": 50})
    assert run.experiment() == plain.experiment()
    assert run.seek(0).world.name == "Last"


@pytest.mark.parametrize("step", [0, 10, 15])
def test_a_new_name_holds_for_the_whole_run_and_cuts_nothing(line, step):
    before = line.open(world=ROOM, edits=[WALL, TUNE], step=step, reached=50)
    frame = line.ask("edit", fields={"name": "Hall"})
    assert json.loads(frame["recipe"]["start"]["world"])["name"] == "Hall"
    assert (frame["recipe"]["kept"], frame["reached"], frame["checksum"]) == (2, 50, before["checksum"])
    assert json.loads(line.ask("seek", step=40)["scene"]["world"])["name"] == "Hall"
    assert json.loads(line.ask("seek", step=0)["scene"]["world"])["name"] == "Hall"


def test_unfinished_actions_travel_in_the_view():
    unfinished = [{"state": "a", "action": "go", "outcomes": [[0.333, "b", -1.0]]}]
    recipe = Session(json.dumps({"world": ROOM, "view": {"unfinished": unfinished}})).timeline.recipe
    assert recipe.model_dump(mode="json")["view"]["unfinished"] == unfinished
    unfinished[0]["outcomes"][0][0] = float("inf")
    with pytest.raises(bellmaze.InputError, match="finite"):
        bellmaze.restore({"world": ROOM, "view": {"unfinished": unfinished}})
