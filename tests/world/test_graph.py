"""Graphs of named states, compiled."""

from pytest import approx

from bellmaze import World

STATES = {
    "far": {"walk": [[0.8, "near", -1], [0.2, "far", -1], [0, "home", 5]], "taxi": [[1, "home", -4]]},
    "near": {"taxi": [[1, "home", -2]], "walk": [[1, "home", 10]]},
    "lost": {"taxi": [[1, "home", -9]]},
    "home": {},
}


def test_outcomes_follow_their_action_and_impossible_ones_go():
    model = World({"states": STATES}).model
    assert (model.names, model.actions) == (list(STATES), ("walk", "taxi"))
    assert model.outcomes(0, 0) == [(0.8, 1, -1), (0.2, 0, -1)]
    assert model.outcomes(1, 0) == [(1, 3, 10)]
    assert model.outcomes(1, 1) == [(1, 3, -2)]


def test_each_state_has_its_own_actions():
    model = World({"states": STATES}).model
    assert model.allowed.tolist() == [[True, True], [True, True], [False, True], [False, False]]
    assert model.dynamics.n_legal.tolist() == [2, 2, 1, 0]
    assert model.dynamics.legal[2, 0] == 1


def test_start_is_a_state_a_distribution_or_anywhere():
    def start(**fields):
        return World({"states": STATES, **fields}).model.start.tolist()

    assert start(start="near") == [0, 1, 0, 0]
    assert start(start={"lost": 0.25, "far": 0.75, "home": 0}) == [0.75, 0, 0.25, 0]
    assert start() == approx([1 / 3, 1 / 3, 1 / 3, 0])


def test_sums_that_miss_one_by_rounding_are_accepted_and_mended():
    def mean(outcomes):
        model = World({"states": {"a": {"go": outcomes}, "end": {}}}).model
        return sum(p * r for p, _, r in model.outcomes(0, 0))

    assert mean([[0.7, "end", 1], [0.2, "end", 2], [0.1, "end", 3]]) == approx(1.4)
    assert mean([[0.333333, "end", r] for r in (1, 2, 3)]) == approx(2, abs=1e-12)
