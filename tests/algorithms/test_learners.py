"""Tabular learners on worlds small enough to work by hand, among them faults that learners are known for."""

import math

import numba
import numpy as np
import pytest

import bellmaze
from bellmaze import InputError, Run
from bellmaze.algorithms.core import learner
from bellmaze.algorithms.core.arrays import arrays_in
from bellmaze.algorithms.core.exp import exp
from bellmaze.algorithms.core.parameters import Parameters
from bellmaze.algorithms.display import display_of

PREDICTION = ["mc-prediction", "td-prediction"]
MODELS = ["dyna-q", "prioritized-sweeping"]
SARSAS = ["sarsa", "expected-sarsa", "n-step-sarsa"]
CONTROL = ["q-learning", "double-q-learning", "mc-control", "utility-learning", *SARSAS, *MODELS]
TRACED = ["td-prediction", "sarsa", "q-learning"]
LEARNERS = PREDICTION + CONTROL


def graph(states, **fields):
    return {"states": states | {"end": {}}, "start": next(iter(states)), "gamma": 1} | fields


def chain(*rewards, **fields):
    """States "0", "1" and so on, with one way through."""
    names = [*map(str, range(len(rewards))), "end"]
    return graph({names[i]: {"go": [[1, names[i + 1], r]]} for i, r in enumerate(rewards)}, **fields)


def values(run):
    return [value for state, value in run.to_dict()["values"].items() if state != "end"]


def said(terms):
    return "".join(term["text"] for term in terms)


def board(run):
    return run.timeline.boards[0]


@pytest.mark.parametrize("name", LEARNERS)
def test_nothing_lies_beyond_a_terminal_state(name):
    run = Run(chain(1), name, alpha=1, initial_value=50).advance(episodes=1)
    assert run.explain()["after"] == 1
    assert run.advance(episodes=30).to_dict()["values"] == {"0": 1, "end": 0}


@pytest.mark.parametrize("name", LEARNERS)
def test_a_cut_is_completed_with_the_state_reached(name):
    world = graph({"a": {"go": [[1, "b", 1]]}, "b": {"go": [[1, "end", 0]]}}, gamma=0.5, step_limit=1)
    result = Run(world, name, alpha=1, initial_value=8).advance(episodes=30).to_dict()
    assert result["values"]["a"] == 1 + 0.5 * 8  # neither 1, nor 2 as from the next episode's start
    assert (result["episodes"], result["cuts"], set(result["lengths"])) == (30, 30, {1})


@pytest.mark.parametrize("name", sorted(set(LEARNERS) - {"double-q-learning", *MODELS}))
def test_three_cuts_of_a_loop(name):
    world = graph({"a": {"go": [[1, "a", 1]]}}, gamma=0.5, step_limit=1)
    assert values(Run(world, name, alpha=1).advance(episodes=3)) == [1.75]


@pytest.mark.parametrize("name", CONTROL)
def test_ties_break_at_random(name):
    world = graph({"a": {"short": [[1, "end", 0]], "long": [[1, "b", 0]]}, "b": {"go": [[1, "end", 0]]}})
    assert 400 < Run(world, name, epsilon=0).advance(episodes=1000).to_dict()["lengths"].count(1) < 600


@pytest.mark.parametrize(
    ("name", "parameters", "expected"),
    [
        ("sarsa", {}, None),
        ("n-step-sarsa", {"n": 1}, None),
        ("mc-control", {}, None),
        ("expected-sarsa", {}, -5),
        ("q-learning", {}, 0),
    ],
)
def test_which_next_action_is_learned_from(name, parameters, expected):
    world = graph({"a": {"go": [[1, "b", 0]]}, "b": {"safe": [[1, "end", 0]], "fall": [[1, "end", -10]]}})
    run = Run(world, name, alpha=1, epsilon=1, **parameters).advance(episodes=20)
    for _ in range(20):
        result = run.advance(episodes=1).to_dict()
        assert result["q"]["a"]["go"] == (result["returns"][-1] if expected is None else expected)


@pytest.mark.parametrize("name", ["mc-prediction", "mc-control"])
def test_first_visit_and_every_visit_means(name):
    world = graph({"a": {"go": [[0.5, "a", 1], [0.5, "end", 1]]}}, step_limit=1000)
    first, every = (Run(world, name, visit=v, alpha=None).advance(episodes=1000) for v in ("first", "every"))
    returns = np.array(first.to_dict()["returns"])
    assert values(first) == pytest.approx([returns.mean()])
    assert values(every) == pytest.approx([(returns * (returns + 1) / 2).sum() / returns.sum()])


@pytest.mark.parametrize("name", TRACED)
@pytest.mark.parametrize("cut", [False, True])
def test_traces_do_not_outlive_their_episode(name, cut):
    to = "far" if cut else "end"
    states = {"a": {"go": [[1, to, 1]]}, "b": {"go": [[1, to, -1]]}, "far": {"go": [[1, "end", 0]]}}
    world = graph(states, start={"a": 0.5, "b": 0.5}, step_limit=1)
    assert values(Run(world, name, alpha=1, lam=1).advance(episodes=50)) == [1, -1, 0]


@pytest.mark.parametrize("name", TRACED)
def test_traces_by_hand(name):
    run = Run(chain(0, 0, 8, gamma=0.5), name, alpha=0.5, lam=0.5).advance(episodes=1)
    assert values(run) == [0.25, 1, 4]
    assert display_of(board(run)).layers()["traces"].compute()[:3].tolist() == [1 / 16, 1 / 4, 1]
    assert "2 earlier estimates" in run.explain()["text"]


@pytest.mark.parametrize(("traces", "expected"), [("accumulating", 1 + 2), ("replacing", 1 + 1)])
def test_a_second_visit_adds_to_a_trace_or_replaces_it(traces, expected):
    run = Run(graph({"a": {"go": [[1, "a", 2]]}}), "td-prediction", alpha=0.5, lam=1, traces=traces)
    assert values(run.advance(steps=2)) == [expected]


@pytest.mark.parametrize("name", TRACED)
def test_traces_that_never_fade_find_room(name):
    assert values(Run(chain(*[0] * 299, 3), name, alpha=1, lam=1).advance(episodes=1)) == [3] * 300


def test_faded_traces_are_dropped():
    run = Run(chain(*[0] * 300), "sarsa", lam=0.5).advance(steps=250)
    assert len(display_of(board(run)).traces()[1]) == 27  # 2⁻²⁶ is the last above 1e-8


def test_diverging_traces_stop_the_run():
    run = Run("gridworld-4x4", "td-prediction", alpha=1, lam=1).advance(steps=100_000)
    assert run.to_dict()["diverged"]
    assert np.isfinite(values(run)).all()


def test_n_step_returns_by_hand():
    run = Run(chain(1, 2, 4, 8, gamma=0.5), "n-step-sarsa", n=2, alpha=1, initial_value=16)
    assert "wait for 2 rewards" in run.advance().explain()["text"]
    assert said(run.advance().explain()["sums"][0]["terms"]) == "1 + 0.5 × 2 + 0.5² × 16"
    assert run.advance(steps=2).explain()["updates"] == 2
    assert values(run) == [1 + 1 + 4, 2 + 2 + 4, 4 + 4, 8]


def test_lowering_n_catches_up_on_the_waiting_updates():
    run = Run(chain(*[1] * 9), "n-step-sarsa", n=8, alpha=1).advance(steps=5).edit(n=1).advance()
    assert values(run) == [6, 5, 4, 3, 2, 1, 0, 0, 0]


def test_monte_carlo_is_walked_through_from_the_last_visit_that_counts():
    run = Run({"rows": ["S.G"], "gamma": 0.5}, "mc-control", alpha=1, visit="first").drive(
        "right", "left", "right"
    )
    idle = run.explain()
    assert (idle["updates"], idle["state"], idle["choice"]["how"]) == (0, "0,0", "given")
    run.drive("right")
    assert display_of(board(run)).counted().tolist() == [True, True, False, True]
    walk = [run.explain(update) for update in range(3)]
    assert [(shown["moment"], shown["target"]) for shown in walk] == [(3, 10), (1, 1), (0, -0.5)]
    assert said(walk[2]["sums"][0]["terms"]) == "−1 + 0.5 × (−1) + 0.5² × (−1) + 0.5³ × 10"


def test_walking_an_episode_undoes_the_later_updates_of_the_same_state():
    run = Run(graph({"a": {"go": [[1, "a", 1]]}}, step_limit=4), "mc-prediction", visit="every")
    run.advance(episodes=1)
    assert [run.explain(k)["after"] for k in range(4)] == [1, 1.5, 2, 2.5]  # the means of 1, 2, 3 and 4
    assert run.to_dict()["values"]["a"] == 2.5


def test_a_parameter_without_a_knob_is_named():
    class Bare(Parameters):
        zeal: float = 1

    with pytest.raises(TypeError, match="zeal needs a Knob"):
        Bare.knobs()


def test_a_long_return_is_shortened():
    shown = Run(chain(*range(1, 21)), "mc-prediction").advance(episodes=1).explain()
    assert said(shown["sums"][0]["terms"]) == "1 + 2 + 3 + 4 + … + 19 + 20"
    node, states = shown["backup"], []
    while node:
        states += [node["label"]] * (node["kind"] != "action")
        node = next(iter(node["children"]), None)
    assert states == ["0", "1", "2", "3", "14 steps", "18", "19", "end"]


def test_monte_carlo_cuts_an_episode_that_it_could_not_hold():
    world = graph({"a": {"go": [[1, "a", 1]]}}, step_limit=10**9)
    run = Run(world, "mc-prediction").advance(episodes=2)
    assert run.to_dict()["lengths"] == [learner.LONGEST_EPISODE] * 2
    with pytest.raises(InputError, match="same_episodes"):
        Run(world, "td-prediction", rivals=[{"algorithm": "mc-prediction"}], same_episodes=True)


@pytest.mark.parametrize("name", ["sarsa", "mc-control", "dyna-q"])
def test_memory_stays_flat(name):
    run = Run({"rows": ["SG"], "step_limit": 50}, name)
    sizes = [sum(a.nbytes for a in arrays_in(board(run.advance(episodes=200_000)).snapshot())) for _ in "ab"]
    assert sizes[1] < 1.01 * sizes[0]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"name": "n-step-sarsa", "n": 1}, {"name": "sarsa", "lam": 0}),
        ({"name": "sarsa", "lam": 1e-300}, {"name": "sarsa"}),
        ({"name": "q-learning", "lam": 1e-300}, {"name": "q-learning"}),
        ({"name": "dyna-q", "planning_steps": 0}, {"name": "q-learning"}),
        ({"name": "expected-sarsa", "epsilon": 0}, {"name": "q-learning", "epsilon": 0}),
    ],
)
def test_special_cases_agree_to_the_last_bit(one, other):
    def result(name, **parameters):
        world = {"rows": ["S..", ".R.", "..G"], "slip": 0.3, "step_limit": 12}
        run = Run(world, name, **{"alpha": 0.3, "epsilon": 0.2} | parameters).advance(steps=3000)
        return run.to_dict()["q"], run.to_dict()["returns"]

    assert result(**one) == result(**other)


def test_double_q_learning_is_not_fooled_by_noise():
    """Sutton and Barto, Example 6.7, with two-valued noise of the same mean and variance."""
    gamble = {f"bet {i}": [[0.5, "end", 0.9], [0.5, "end", -1.1]] for i in range(10)}
    world = bellmaze.load(graph({"a": {"left": [[1, "b", 0]], "right": [[1, "end", 0]]}, "b": gamble}))

    def share_left(name):
        runs = [Run(world, name, seed=seed, alpha=0.1).advance(episodes=100) for seed in range(40)]
        return np.mean([run.to_dict()["lengths"] for run in runs]) - 1

    assert share_left("q-learning") > 0.5 > 0.3 > share_left("double-q-learning")


def test_utility_learning_acts_on_the_model_from_its_first_step():
    world = graph(
        {
            "a": {"sure": [[1, "end", 1]], "risky": [[0.5, "end", 9], [0.5, "b", -5]]},
            "b": chain(0)["states"]["0"],
        }
    )
    shown = Run(world, "utility-learning", epsilon=0, initial_value=4).advance().explain()
    assert [(line["label"], line["value"], line["best"]) for line in shown["sums"]] == [
        ("sure", 1, False),
        ("risky", 2 + 0.5 * 4, True),
    ]


@pytest.mark.parametrize("name", [*PREDICTION, "utility-learning"])
def test_state_values_give_the_exact_look_ahead(name):
    run = Run("four-by-three", name, initial_value=3).advance(steps=500)
    model = run.world.model
    assert board(run).q() == pytest.approx(bellmaze.exact.action_values(model, board(run).values()))


@pytest.mark.parametrize("name", PREDICTION)
def test_the_policy_to_predict_can_come_from_anywhere(name):
    world = bellmaze.load({"rows": ["S.G"]})
    table = {"0,0": {"right": 1}, "0,1": {"right": 1}}
    for policy in "optimal", table, bellmaze.solve(world), Run(world, "q-learning").advance(episodes=100):
        assert values(Run(world, name, policy=policy, alpha=1).advance(episodes=2)) == [8, 10, 0]


@pytest.mark.parametrize("name", PREDICTION)
def test_prediction_finds_the_values_of_a_lopsided_policy(name):
    world = bellmaze.load("student-mdp")
    policy = {"class1": {"study": 0.8, "facebook": 0.2}, "class2": {"study": 1, "sleep": 0}, "*": "random"}
    found = Run(world, name, policy=policy, alpha=0.001).advance(episodes=50_000).to_dict()["values"]
    assert found == pytest.approx(bellmaze.evaluate(world, policy).to_dict()["values"], abs=0.25)


@pytest.mark.parametrize("name", CONTROL)
@pytest.mark.parametrize(
    ("parameters", "chances"),
    [
        ({"epsilon": 0.3}, [0.1, 0.45, 0.45]),
        ({"exploration": "softmax", "temperature": 2}, np.array([1, math.e, math.e]) / (1 + 2 * math.e)),
    ],
)
def test_actions_are_taken_with_the_chances_of_behaviour(name, parameters, chances):
    world = graph({"a": {"low": [[1, "end", 0]], "high": [[1, "end", 2]], "same": [[1, "end", 2]]}})
    run = Run(world, name, alpha=1, **parameters).advance(episodes=8000)
    assert board(run).behaviour()[0] == pytest.approx(chances)
    assert run.to_dict()["returns"].count(0) / 8000 == pytest.approx(chances[0], abs=0.015)


@pytest.mark.parametrize("name", CONTROL)
def test_softmax_does_not_overflow(name):
    world = graph({"a": {"win": [[1, "end", 1e6]], "lose": [[1, "end", 0]]}})
    run = Run(world, name, exploration="softmax", temperature=1e-9).advance(episodes=200)
    assert board(run).behaviour()[0].tolist() == [1, 0]


def test_exp_agrees_with_the_standard_library():
    compiled = numba.njit(lambda x: exp(x))  # a helper can only be called from compiled code
    points = -np.geomspace(1e-12, 699, 500)
    assert [compiled(x) for x in points] == pytest.approx([math.exp(x) for x in points], rel=1e-15, abs=0)


def test_epsilon_decays_after_each_episode_down_to_its_floor():
    run = Run(chain(0), "sarsa", epsilon=0.8, epsilon_decay=0.5, epsilon_min=0.15)
    assert [board(run.advance(episodes=1)).epsilon for _ in range(3)] == [0.4, 0.2, 0.15]
