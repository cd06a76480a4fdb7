import csv
import io
import json
import threading
import tracemalloc

import numpy as np
import pytest
from scipy import stats

import bellmaze
from bellmaze import InputError, Run, compare
from bellmaze.algorithms import registry
from bellmaze.studies.calls import python_call
from bellmaze.studies.report import Estimate

ROOM = {"rows": ["S..", ".#.", "..G"], "slip": 0.2, "step_reward": -0.1, "step_limit": 50}
# The agent's own cell turns into a wall, which breaks off its episode.
SHIFTING = {
    "rows": ["S...G", "#####", "....."],
    "changes": [
        {"at_step": 43, "rows": ["S...G", "#####", "....."]},
        {"at_step": 17, "rows": ["#####", "#####", "S...G"]},
    ],
}


def curve(*arguments, **options):
    return compare(*arguments, **options).to_dict()["curves"][0]


@pytest.mark.parametrize("name", registry())
def test_a_seed_of_every_algorithm_is_its_run(name):
    found = curve(ROOM, name, seeds=1, seed=7, steps=120, measure="error", points=3)["mean"]
    run = Run(ROOM, name, seed=7)
    assert found == [run.seek(step).score()["rms_error"] for step in (0, 40, 80, 120)]


@pytest.mark.parametrize("world", [ROOM, SHIFTING, "aliased-gridworld"], ids=["room", "shifting", "fog"])
@pytest.mark.parametrize("memory", [0, 1])
def test_returns_lengths_and_values_are_those_of_the_run(world, memory):
    run = Run(world, "sarsa", seed=3, memory=memory).advance(episodes=30)
    options = {"seeds": 1, "seed": 3, "episodes": 30, "memory": memory}
    assert curve(world, "sarsa", **options)["mean"] == run.to_dict()["returns"]
    assert curve(world, "sarsa", measure="length", **options)["mean"] == run.to_dict()["lengths"]
    for measure, key in {"error": "rms_error", "value": "greedy_value", "optimal": "optimal"}.items():
        expected = run.score()[key]
        found = curve(world, "sarsa", measure=measure, points=2, **options)["final"]["mean"]
        assert found == (None if expected == "-inf" else pytest.approx(float(expected)))


def test_the_band_is_students_interval_of_the_smoothed_runs():
    runs = np.array([Run(ROOM, "sarsa", seed).advance(episodes=20).to_dict()["returns"] for seed in range(6)])
    smoothed = np.array([runs[:, max(0, i - 2) : i + 1].mean(axis=1) for i in range(20)])
    low, high = stats.ttest_1samp(smoothed, 0, axis=1).confidence_interval(0.95)
    found = curve(ROOM, "sarsa", seeds=6, episodes=20, smooth=3)
    assert (found["low"], found["high"]) == (pytest.approx(low), pytest.approx(high))
    assert found["overall"]["mean"] == pytest.approx(runs.mean())
    assert found["final"]["mean"] == pytest.approx(runs[:, -2:].mean())


def test_a_long_run_is_averaged_between_points_past_the_kept_history():
    coin = {"states": {"a": {"toss": [[0.5, "end", 1], [0.5, "end", 0]]}, "end": {}}}
    run = Run(coin, "q-learning")
    expected = [np.mean(run.advance(episodes=n).to_dict()["returns"][-n:]) for n in (83_334, 83_334, 83_333)]
    assert curve(coin, "q-learning", seeds=1, episodes=250_001, points=3)["mean"] == pytest.approx(expected)


def test_first_actions_are_those_that_began_each_episode():
    fork = {
        "states": {
            "a": {"short": [[1, "end", 0]], "long": [[1, "b", 0]]},
            "b": {"short": [[0.9, "b", 0], [0.1, "end", 0]]},
            "end": {},
        },
        "start": "a",
    }
    lengths = Run(fork, "sarsa").advance(episodes=300).to_dict()["lengths"]
    found = curve(fork, "sarsa", seeds=1, episodes=300, measure="first-action", action="long")
    assert found["mean"] == [length > 1 for length in lengths]


def test_cumulative_reward_counts_every_step_even_of_a_broken_episode():
    world = SHIFTING | {"tiles": {"G": {"terminal": True}}}
    found = curve(world, "q-learning", seeds=5, steps=60, measure="reward", points=60)
    assert found["mean"] == [-step for step in range(61)]


def test_by_step_an_episode_counts_where_it_ends():
    line = {"rows": ["S..G"], "moves": ["right"]}
    assert curve(line, "sarsa", seeds=2, steps=7, measure="episodes")["mean"] == [0, 0, 0, 1, 1, 1, 2, 2]
    assert curve(line, "sarsa", seeds=2, steps=7)["mean"] == [None, None, 8, 8, 8, 8, 8]


@pytest.mark.parametrize("measure", ["return", "reward", "error"])
def test_results_do_not_depend_on_the_cores(measure):
    options = {"seeds": 20, "episodes": 200, "measure": measure, "points": 7}
    one, many = (compare(ROOM, ["sarsa", "dyna-q"], cores=cores, **options).to_dict() for cores in (1, 5))
    assert one == many


def test_a_converged_planner_keeps_its_last_reading():
    result = compare({"rows": ["S.G"]}, "value-iteration", sweeps=6).to_dict()
    # Against 8 and 10: from 0 and 0, then −1 and 10, then exact.
    assert result["curves"][0]["mean"] == pytest.approx([82**0.5, 40.5**0.5, 0, 0, 0, 0, 0], abs=1e-6)
    assert (result["seeds"], result["unit"], result["notes"]) == (1, "sweep", [])


def test_diverged_seeds_are_counted_and_left_out():
    # Accumulating traces with α = 1 blow up in a long episode, and not in short ones.
    world = {"states": {"a": {"go": [[0.99, "a", 1], [0.01, "end", 0]]}, "end": {}}, "gamma": 1}
    parameters = {"alpha": 1, "lam": 1}
    runs = [Run(world, "td-prediction", seed, **parameters).advance(episodes=100) for seed in range(20)]
    sound = [run.score()["rms_error"] for run in runs if not run.to_dict()["diverged"]]
    assert 0 < len(sound) < 20
    study = compare(world, "td-prediction", seeds=20, episodes=100, **parameters)
    found = study.to_dict()["curves"][0]
    assert set(found["counts"]) == {len(sound)}
    assert found["final"]["mean"] == pytest.approx(np.mean(sound))
    assert f"{20 - len(sound)} of 20 seeds diverged" in study.summary()


def test_a_policy_that_never_ends_is_told_of_in_strict_json():
    result = compare("cliff", "sarsa", seeds=4, episodes=4, measure="value").to_dict()
    assert json.loads(json.dumps(result, allow_nan=False)) == result
    assert "unbounded value" in result["notes"][0]


def test_a_varied_parameter_makes_a_curve_for_each_value_and_a_baseline_of_the_rest():
    options = {"seeds": 3, "episodes": 10, "alpha": 0.5}
    result = compare(ROOM, ["n-step-sarsa", "sarsa"], vary={"n": np.array([4, 1])}, **options).to_dict()
    four, one, sarsa = result["curves"]
    assert (four["label"], sarsa["label"]) == ("n-step SARSA, n = 4", "SARSA")
    assert one["mean"] == sarsa["mean"] != four["mean"]
    assert result["response"]["values"] == [1, 4]
    assert [line["mean"] for line in result["response"]["overall"]] == [
        [one["overall"]["mean"], four["overall"]["mean"]],
        [sarsa["overall"]["mean"]] * 2,
    ]
    discounted = curve(ROOM, "sarsa", vary={"gamma": [0.1, 1]}, **options)
    assert discounted["mean"] == curve(ROOM | {"gamma": 0.1}, "sarsa", **options)["mean"] != sarsa["mean"]


@pytest.mark.parametrize(
    ("methods", "expected"),
    [
        ("sarsa", {"SARSA": 0.2}),
        (("sarsa", {"alpha": 0.3}), {"SARSA": 0.3}),
        ({"algorithm": "sarsa", "alpha": 0.3}, {"SARSA": 0.3}),
        (("sarsa", "q-learning"), {"SARSA": 0.2, "Q-learning": 0.5}),
        (
            ["sarsa", {"algorithm": "sarsa", "parameters": {"alpha": 1}}],
            {"SARSA, α = 0.2": 0.2, "SARSA, α = 1": 1},
        ),
        ({"sarsa": {"alpha": 0.3}, "q-learning": {}}, {"SARSA": 0.3, "Q-learning": 0.5}),
        ({"slow": "sarsa", "fast": ("sarsa", {"alpha": 1})}, {"slow": 0.2, "fast": 1}),
        ({"mine": {"algorithm": "sarsa", "alpha": 0.3}}, {"mine": 0.3}),
        (["sarsa", "sarsa"], {"SARSA (1)": 0.2, "SARSA (2)": 0.2}),
    ],
)
def test_methods_may_be_given_in_many_ways(methods, expected):
    curves = compare(ROOM, methods, seeds=1, episodes=1).to_dict()["curves"]
    assert {each["label"]: each["parameters"]["alpha"] for each in curves} == expected


@pytest.mark.parametrize(
    ("methods", "options", "message"),
    [
        ([], {}, "methods: a study takes from 1"),
        (5, {}, "methods: give a list"),
        ([5], {}, "methods: each is a name"),
        ("sarza", {}, "Did you mean 'sarsa'"),
        ("sarsa", {"episode": 5}, "Did you mean 'episodes'"),
        ("sarsa", {"alpha": 2}, "alpha: should be less"),
        ("sarsa", {"episodes": -1}, "episodes: should be greater"),
        ("sarsa", {"episodes": 5, "steps": 5}, "only one"),
        ("sarsa", {"sweeps": 5}, "sarsa has no sweeps"),
        ("sarsa", {"seeds": 0}, "seeds: a study takes from 1 to 100,000"),
        ("sarsa", {"seeds": 10**5, "episodes": 10**5}, "pass the limit"),
        ("sarsa", {"measure": "returns"}, "Did you mean 'return'"),
        ("sarsa", {"measure": "episodes", "episodes": 5}, "counted over steps"),
        ("sarsa", {"measure": "first-action", "action": "lift"}, "Did you mean 'left'"),
        ("value-iteration", {"measure": "return"}, "plays no episodes"),
        ("sarsa", {"vary": {"alfa": [1]}}, "Did you mean 'alpha'"),
        ("sarsa", {"vary": {"alpha": []}}, "give both"),
        ("sarsa", {"vary": {"alpha": 0.1}}, "give one parameter and its values"),
        ("sarsa", {"vary": {"alpha": [0.1, 0.1]}}, "listed twice"),
        ("sarsa", {"vary": {"alpha": [0.1, float("nan")]}}, "α = nan: alpha"),
        ("sarsa", {"vary": {"memory": range(10**12)}}, "at most 100 curves"),
        ("sarsa", {"cores": 0}, "cores"),
    ],
)
def test_bad_input_is_refused_with_its_cause(methods, options, message):
    with pytest.raises(InputError, match=message):
        compare(ROOM, methods, **options)


def test_cancel_keeps_the_seeds_that_are_finished():
    def enough(study):
        if study.share > 0.0001:
            study.cancel()

    result = compare(ROOM, "sarsa", seeds=100_000, episodes=50, progress=enough).to_dict()
    (found,) = result["curves"]
    assert not result["complete"]
    assert found["mean"] == curve(ROOM, "sarsa", seeds=found["seeds"], episodes=50)["mean"]


def test_ctrl_c_stops_even_a_seed_that_would_take_hours():
    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        compare(ROOM, "sarsa", seeds=1, steps=10**11, progress=interrupt)
    assert not [thread for thread in threading.enumerate() if "bellmaze-study" in thread.name]


def test_memory_does_not_grow_with_the_seeds():
    def peak(seeds):
        tracemalloc.start()
        compare(ROOM, "sarsa", seeds=seeds, episodes=1000, cores=1)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(1)
    assert peak(200) < peak(10) + 200_000  # keeping every curve would add 1.5 MB


def test_csv_has_a_row_for_each_point_and_no_formula(tmp_path):
    study = compare({"rows": ["SG"], "moves": ["right"]}, {"=1+1": "sarsa"}, seeds=2, episodes=2)
    text = study.to_csv(tmp_path / "curves.csv")
    assert (tmp_path / "curves.csv").read_bytes() == text.encode()
    assert list(csv.reader(io.StringIO(text))) == [
        ["method", "episode", "return", "low", "high", "seeds"],
        ["'=1+1", "1", "10.0", "10.0", "10.0", "2"],
        ["'=1+1", "2", "10.0", "10.0", "10.0", "2"],
    ]


def test_the_plot_draws_the_means_and_keeps_labels_as_text(tmp_path):
    study = compare(ROOM, {r"_$\oops$": "sarsa"}, seeds=3, episodes=5, vary={"alpha": [0.1, 0.5]})
    curves, response = study.plot(tmp_path / "study.png").axes
    assert (tmp_path / "study.png").read_bytes().startswith(b"\x89PNG")
    assert curves.lines[0].get_ydata().tolist() == study.to_dict()["curves"][0]["mean"]
    assert [text.get_text() for text in response.get_legend().get_texts()] == [r"_$\oops$"]


def test_the_python_call_makes_the_same_study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    world = bellmaze.load(ROOM | {"name": 'it\'s "quoted"\n'})
    study = compare(world, {"a'b": "sarsa"}, seeds=2, seed=5, steps=90, smooth=2, vary={"lam": [0, 0.5]})
    names = {}
    exec(python_call(study.plan), names)
    assert names["study"].to_dict() == study.to_dict()


def test_a_mean_that_rounds_to_zero_has_no_sign():
    assert Estimate(mean=-0.2, margin=16).text == "0 ± 16"
