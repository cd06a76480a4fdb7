"""Work that grows with more than the size of a document is refused, and the run survives that."""

import json

import pytest
from pydantic import ValidationError

import bellmaze
from bellmaze import InputError
from bellmaze.chains import sequences
from bellmaze.runs import timeline
from bellmaze.runs.exports import snippet
from bellmaze.web.chains import approach
from bellmaze.web.frames import Framer
from bellmaze.web.session import Session
from bellmaze.world.document import Graph, Maze

CORRIDOR = {"rows": ["S..G"]}
# Each of 7,200 portals leads to each of 7,200 cells.
PORTALS = {"rows": ["P." * 60] * 120, "tiles": {"P": {"send_to": "."}}}


def test_a_run_stops_before_a_layout_that_is_too_large():
    world = PORTALS | {"rows": ["." * 120] * 120, "changes": [{"at_step": 5, "rows": PORTALS["rows"]}]}
    run = bellmaze.Run(world, "q-learning")
    for attempt in (lambda: run.advance(9), lambda: run.drive("up"), lambda: run.seek(2).seek(7)):
        with pytest.raises(InputError, match=r"at step 5 .* 20,000,000 outcomes"):
            attempt()
        assert run.experiment() == bellmaze.Run(world, "q-learning").advance(4).experiment()


@pytest.mark.parametrize(
    ("schema", "document"),
    [
        (Maze, {"rows": [0] * 9}),
        (Maze, CORRIDOR | {"wind": ["x"] * 9}),
        (Graph, {"states": {"a": {"go": [["x", "a", 0]] * 9}}}),
        (Graph, {"states": {state: {"x": 0, "y": 0} for state in "abc"}}),
    ],
)
def test_checking_ends_at_the_first_of_many_faults(schema, document):
    with pytest.raises(ValidationError) as raised:
        schema.model_validate(document)
    assert raised.value.error_count() == 1


def test_a_file_cannot_change_what_is_only_read_at_the_start():
    edits = [{"at_step": 3, "parameters": [{"memory": 2}]}]
    with pytest.raises(InputError, match="memory: it is only read at the start"):
        bellmaze.restore({"world": CORRIDOR, "edits": edits, "step": 5})


def test_a_world_that_the_method_refuses_keeps_the_later_edits():
    run = bellmaze.Run(CORRIDOR, "point-based").advance(2).edit(CORRIDOR | {"slip": 0.1}).seek(1)
    before = run.experiment()
    with pytest.raises(InputError, match="look alike"):
        run.edit({"rows": ["." * 40] * 40, "sight": "none"})
    assert run.experiment() == before


def test_edits_cannot_make_a_run_too_large_to_open_again(monkeypatch):
    monkeypatch.setattr(timeline, "MAX_RECIPE", 3000)
    run = bellmaze.Run(CORRIDOR, "q-learning")
    with pytest.raises(InputError, match="Reset it"):
        for width in range(100, 140):
            run.advance(1).edit({"rows": ["." * width]})
    assert 2700 < len(run.timeline.recipe.model_dump_json(exclude={"view"})) <= 3000


def test_a_program_holds_only_the_changed_part_of_a_long_row():
    row = "S" + "." * 200
    run = bellmaze.Run({"rows": [row]}, "q-learning").advance(5).edit({"rows": ["SR" + row[2:]]}).advance(50)
    program, names = snippet(run.timeline.experiment()), {}
    exec(program, names)
    assert names["result"] == run.to_dict() and program.count(row[2:]) == 1


def test_a_planners_program_passes_over_moves_made_by_hand():
    edits = [{"at_step": 1, "move": "up"}]
    run = bellmaze.restore({"world": CORRIDOR, "algorithm": "value-iteration", "edits": edits, "step": 3})
    names = {}
    exec(snippet(run.timeline.experiment()), names)
    assert names["result"] == run.to_dict()


@pytest.mark.parametrize("view", [{"tab": "tree", "depth": 50}, {"tab": "distribution", "time": 50}])
def test_foundations_says_when_a_world_is_too_dense(monkeypatch, view):
    monkeypatch.setattr(sequences, "MAX_ADDITIONS", 100)
    monkeypatch.setattr(approach, "MAX_PRODUCTS", 100)
    session = Session(json.dumps({"world": CORRIDOR, "view": {"page": "chains", "chains": view}}))
    assert " too " in Framer(session).frame(0).chains.text


@pytest.mark.parametrize("part", ["9" * 5000, '"\\ud800"', "[" * 300 + "]" * 300], ids=len)
def test_what_could_not_be_sent_back_is_not_opened(part):
    with pytest.raises(InputError, match="not valid JSON"):
        Session(f'{{"world": {{"rows": ["SG"]}}, "view": {{"study": {{"values": [{part}]}}}}}}')
