import pytest

import bellmaze

COIN = {"c": {"reward": 5}}
HOLE = {"H": {"terminal": True, "reward": -1}}


def notes(document, policy="optimal"):
    listed = bellmaze.evaluate(bellmaze.load(document), policy).to_dict()["notes"]
    return {note["kind"]: note["states"] for note in listed}


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        ({"rows": ["S.."]}, {"no-goal": []}),
        ({"rows": ["SG.G"]}, {}),
        ({"rows": ["SHG"], "tiles": {"H": {"terminal": True}}}, {"unreachable-goal": ["0,2"]}),
        ({"rows": ["S#.G"]}, {"unreachable-goal": ["0,0"], "sealed": ["0,0"]}),
        ({"rows": ["SG#G"]}, {"unreachable-goal": ["0,3"]}),
        ({"rows": ["SG#."], "gamma": 1}, {"sealed": ["0,3"]}),
        ({"rows": [".G#."]}, {"sealed": ["0,3"]}),
        ({"rows": ["ScG"], "tiles": COIN, "gamma": 1}, {"reward-loop": ["0,0", "0,1"]}),
        ({"rows": ["ScG"], "tiles": COIN}, {"reward-loop": ["0,0", "0,1"]}),
        (
            {"rows": ["Sc.", "..G"], "tiles": COIN, "slip": 0.2, "gamma": 0.99},
            {"reward-loop": ["0,0", "0,1"]},
        ),
        ({"rows": ["ScG"], "tiles": COIN, "gamma": 0.5}, {}),
        ({"rows": ["SH"], "tiles": HOLE, "step_reward": 0, "gamma": 1}, {"free-loop": ["0,0"]}),
        ({"rows": ["SHH"], "tiles": HOLE}, {}),
        ({"rows": ["S.G"], "moves": ["stay", "left", "right"], "step_reward": 0, "gamma": 1}, {}),
        (
            {"states": {"a": {"go": [[1, "b", 1]]}, "b": {"go": [[1, "a", -1]]}}, "gamma": 1},
            {"balanced": ["a", "b"]},
        ),
        (
            {
                "states": {
                    "a": {"go": [[0.5, "b", -1], [0.5, "end", 0]]},
                    "b": {"go": [[1, "b", -1]]},
                    "end": {},
                },
                "gamma": 1,
            },
            {"sealed": ["b"], "endless-cost": ["a"]},
        ),
    ],
)
def test_trouble_is_named_where_it_is(document, expected):
    assert notes(document) == expected


def test_a_policy_that_never_ends():
    assert notes({"rows": ["S.G"]}, {"0,0": {"left": 1}, "0,1": {"right": 1}}) == {"never-ends": ["0,0"]}


def test_only_cells_past_the_range_of_floats_are_too_far():
    marked = notes({"rows": ["G" + "." * 498 + "S"], "gamma": 0.1})["too-far"]
    assert "0,299" not in marked
    assert {"0,305", "0,499"} <= set(marked)


@pytest.mark.parametrize("policy", ["optimal", "random"])
@pytest.mark.parametrize(
    "name",
    [
        "lecture-maze",
        "gridworld-4x4",
        "four-by-three",
        "cliff",
        "dyna-maze",
        "frozenlake-4x4",
        "frozenlake-4x4-undiscounted",
        "student-mdp",
        "windy",
    ],
)
def test_ordinary_worlds_raise_no_alarm(name, policy):
    assert notes(name, policy) == {}
