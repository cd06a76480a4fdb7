"""A rename keeps all that was learned."""

import json

import pytest

import bellmaze
from bellmaze import InputError, Run
from bellmaze.algorithms import registry
from bellmaze.runs.exports import snippet

GRAPH = {
    "states": {
        "home": {"hike": [[0.5, "park", 1], [0.5, "shop", -1]], "wait": [[1, "home", -1]]},
        "park": {"back": [[1, "home", 0]], "hike": [[0.3, "bed", 2], [0.7, "shop", 1]]},
        "shop": {"hike": [[1, "park", -2]], "wait": [[1, "home", 0.5]]},
        "bed": {},
    },
    "start": "home",
    "step_limit": 20,
}
SEEN = {"home": {"dim": 1}, "park": {"dim": 0.5, "lit": 0.5}, "shop": {"lit": 1}}
HIDDEN = GRAPH | {"observations": dict.fromkeys(["hike", "wait", "back"], SEEN)}
NAMES = {"home": "zoo", "hike": "amble", "dim": "murky"}
POLICY = {"home": {"hike": 0.8, "wait": 0.2}, "park": {"hike": 1}, "shop": {"hike": 0.5, "wait": 0.5}}
METHODS = [
    pytest.param(name, variant, id="-".join([name, *variant]))
    for name, kind in registry().items()
    for variant in ({}, {"memory": 1}, {"lam": 0.8}, {"policy": POLICY})
    if variant.keys() <= kind.schema.model_fields.keys()
]


def renamed(document, names=NAMES):
    text = json.dumps(document)
    for old, new in names.items():
        text = text.replace(old, new)
    return json.loads(text)


def with_action_renamed(world, state, old, new):
    """As the graph editor does it: in one state."""
    choices = {new if action == old else action: o for action, o in world["states"][state].items()}
    world = world | {"states": world["states"] | {state: choices}}
    if "observations" in world:
        world["observations"] = world["observations"] | {new: SEEN}
    return world


def exported(run):
    program = {}
    exec(snippet(run.timeline.experiment()), program)
    return program["result"]


def steps_for(name):
    return 7 if registry()[name].unit == "sweep" else 130


@pytest.mark.parametrize(("name", "variant"), METHODS)
def test_the_run_goes_on_as_if_nothing_had_been_renamed(name, variant):
    steps = steps_for(name)
    for world in GRAPH, HIDDEN:
        plain, run = (Run(world, name, **variant).advance(steps) for _ in range(2))
        run.edit(renamed(world))
        assert run.to_dict() == renamed(plain.to_dict())
        assert run.explain() == renamed(plain.explain())
        assert run.advance(steps).to_dict() == renamed(plain.advance(steps).to_dict())


@pytest.mark.parametrize(("name", "variant"), METHODS)
def test_an_action_renamed_in_one_of_its_states_keeps_its_values(name, variant):
    run = Run(GRAPH, name, **variant).advance(steps_for(name))
    before = run.to_dict()
    after = run.edit(with_action_renamed(GRAPH, "park", "hike", "stroll")).to_dict()
    if "memory" in variant:
        before = renamed(before, {"park \\u2014hike": "park \\u2014stroll"})
    for table in {"q", "policy"} & before.keys():
        for state, row in before[table].items():
            if state.endswith("park") and "hike" in row:
                row["stroll"] = row.pop("hike")
            assert after[table][state] == pytest.approx(row, abs=1e-6)
    assert after["values"] == pytest.approx(before["values"], abs=1e-6)
    assert bellmaze.restore(run.advance(20).experiment()).to_dict() == run.to_dict()


@pytest.mark.parametrize(("name", "variant"), [case for case in METHODS if case.values[0] != "dqn"])
@pytest.mark.parametrize("state", ["home", "park"])
def test_a_table_goes_on_alike_after_an_action_is_renamed_in_one_of_its_states(name, variant, state):
    steps = steps_for(name)
    if "features" in registry()[name].schema.model_fields:
        variant = variant | {"features": "one-hot"}
    plain, run = (Run(GRAPH, name, **variant).advance(steps) for _ in range(2))
    run.edit(with_action_renamed(GRAPH, state, "hike", "stroll")).advance(steps)
    expected = plain.advance(steps).to_dict()
    result = renamed(run.to_dict(), {"stroll": "hike"})
    assert result["returns"] == expected["returns"]
    assert result["values"] == pytest.approx(expected["values"], abs=1e-9)
    assert exported(run) == run.to_dict()


@pytest.mark.parametrize("name", ["q-learning", "dyna-q", "qac"])
def test_an_action_may_take_a_name_that_other_states_use(name):
    run = Run(GRAPH, name).advance(300)
    q = run.to_dict()["q"]
    q["park"]["wait"] = q["park"].pop("back")
    assert run.edit(with_action_renamed(GRAPH, "park", "back", "wait")).to_dict()["q"] == q


def test_in_fog_an_action_renamed_in_one_state_loses_nothing():
    run = Run(HIDDEN, "q-learning").advance(300)
    before = run.to_dict()["q"]
    after = run.edit(with_action_renamed(HIDDEN, "park", "hike", "stroll")).to_dict()["q"]
    assert all(row.items() <= after[seen].items() for seen, row in before.items())


def test_renames_and_other_changes_at_one_step_survive_rewinding_saving_and_export():
    plain, run = (Run(GRAPH, "sarsa").advance(300) for _ in range(2))
    run.edit(renamed(GRAPH, {"home": "hut"})).edit(alpha=0.3).edit(renamed(GRAPH))
    run.edit(renamed(GRAPH) | {"gamma": 0.5}).drive("amble")
    plain.edit(GRAPH | {"gamma": 0.5}, alpha=0.3).drive("hike")
    expected = renamed(plain.advance(50).to_dict())
    assert run.advance(50).to_dict() == expected
    assert "home" in run.seek(299).to_dict()["values"]
    assert run.seek(351).to_dict() == expected
    assert bellmaze.restore(run.experiment()).to_dict() == exported(run) == expected


def test_an_edit_that_records_no_rename_forgets_as_it_did_when_it_was_saved():
    fields = {"states": renamed(GRAPH, {"park": "lawn"})["states"]}
    run = bellmaze.restore(
        {"world": GRAPH, "step": 300, "edits": [{"at_step": 300, "world": {"fields": fields}}]}
    )
    assert run.to_dict()["values"]["lawn"] == 0
    assert exported(run) == run.to_dict()
    assert "renames" not in run.experiment()["edits"][0]["world"]


def test_a_state_that_moves_to_the_end_as_it_is_renamed_keeps_its_values():
    run = Run(GRAPH, "q-learning").advance(300)
    world = renamed(GRAPH)
    world["states"]["zoo"] = world["states"].pop("zoo")
    expected = renamed(run.to_dict()["q"])
    assert run.edit(world).to_dict()["q"] == expected


def test_a_state_may_take_the_name_of_one_that_was_just_deleted():
    states = {"a": {"go": [[1, "b", 1]]}, "b": {"go": [[1, "end", 5]]}, "end": {}}
    run = Run({"states": states}, "q-learning").advance(100)
    value = run.to_dict()["values"]["b"]
    run.edit({"states": {"b": states["b"], "end": {}}}).edit({"states": {"a": states["b"], "end": {}}})
    assert run.to_dict()["values"]["a"] == value


def test_a_rename_that_comes_with_other_moves_has_to_be_named():
    world = renamed(GRAPH, {"park": "lawn", "-2": "-3"})
    told, untold = (Run(GRAPH, "q-learning").advance(300) for _ in range(2))
    value = told.to_dict()["values"]["park"]
    assert told.edit(world, renames=[{"states": {"park": "lawn"}}]).to_dict()["values"]["lawn"] == value != 0
    assert untold.edit(world).to_dict()["values"]["lawn"] == 0
    with pytest.raises(InputError, match="same name"):
        told.edit(world, renames=[{"states": {"home": "x", "shop": "x"}}])
