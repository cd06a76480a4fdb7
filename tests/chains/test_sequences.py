from collections import Counter
from math import comb

import pytest

import bellmaze
from bellmaze.chains import tree
from bellmaze.chains.sequences import is_complete


def leaves_by_state(model, slot, depth):
    """The same count in Python's own integers."""
    level = Counter([slot])
    for _ in range(depth):
        below = Counter()
        for s, count in level.items():
            ways = {(a, to) for a in range(len(model.actions)) for _, to, _ in model.outcomes(s, a)}
            for _, to in ways or [(None, s)]:
                below[to] += count
        level = below
    return {model.name(s): count for s, count in level.items()}


def test_an_open_floor_has_four_to_the_d_leaves_in_a_square_number_of_cells():
    found = tree(bellmaze.load({"rows": ["." * 101] * 101}), "50,50", 50)
    assert found.leaves == found.sequences == 4**50
    assert len(found.reached) == 51**2
    assert found.reached["50,50"] == comb(50, 25) ** 2


@pytest.mark.parametrize("name", ["lecture-maze", "four-by-three", "student-mdp", "tiger", "windy-kings"])
@pytest.mark.parametrize("depth", [0, 3, 60])
def test_counts_against_python_integers(name, depth):
    world = bellmaze.load(name)
    found = tree(world, depth=depth)
    assert found.reached == leaves_by_state(world.model, int(world.model.start.argmax()), depth)
    assert found.leaves == sum(found.reached.values())
    if depth <= 3:
        assert len(found.paths()) == found.leaves


def test_a_slip_is_a_chance_branch_and_an_ending_stops_one():
    found = tree(bellmaze.load({"rows": ["SG"], "slip": 0.2, "moves": ["right"]}), depth=2)
    stay, arrive = ("right", pytest.approx(0.2), "0,0"), ("right", pytest.approx(0.8), "0,1")
    assert found.paths() == [[arrive], [stay, stay], [stay, arrive]]
    assert found.to_dict()["ended"] == 2


@pytest.mark.parametrize(
    "name", ["maximization-bias", "lecture-maze", "four-by-three", "student-mdp", "tiger"]
)
@pytest.mark.parametrize("depth", [1, 2, 4])
def test_a_tree_is_called_complete_only_if_it_holds_all_action_sequences(name, depth):
    found = tree(name, depth=depth)
    sequences = {tuple(action for action, _, _ in path) for path in found.paths()}
    complete = is_complete(depth, found.levels[-1])
    assert len(sequences) == found.sequences or not complete
    assert ("times as many" in found.to_dict()["text"]) == complete
    assert complete or (name != "tiger" and depth > 1)


def test_limits():
    world = bellmaze.load("lecture-maze")
    with pytest.raises(bellmaze.InputError, match="depth: should be a whole number from 0 to 200"):
        tree(world, depth=201)
    with pytest.raises(bellmaze.InputError, match="too many to list"):
        tree(world, depth=30).paths()
    with pytest.raises(bellmaze.InputError, match="unknown state '0,1'"):
        tree(world, "0,1")
