"""Whatever could be saved opens, and gives the numbers that it was saved with."""

import platform

import numpy as np
import pytest

import bellmaze
from bellmaze import InputError, Run
from bellmaze.algorithms.approximation.regressors import Examples, fit_neighbours, nearest_neighbours
from bellmaze.runs import experiment
from bellmaze.runs import run as run_module

MAZE = {"rows": ["S..#", ".R..", "...G"], "slip": 0.2, "step_limit": 25}
WIDER = MAZE | {"rows": ["S#..#", ".R...", "....G"]}
# Recorded with release 0.2.0. Networks and policy gradients round differently on other processors.
CHECKSUMS = [
    ("policy-evaluation", {}, "bb0eea15"),
    ("policy-iteration", {}, "bb0eea15"),
    ("value-iteration", {}, "645cfdc7"),
    ("mc-prediction", {}, "48d0b98b"),
    ("td-prediction", {}, "e2fa799c"),
    ("q-learning", {}, "97b3a826"),
    ("sarsa", {}, "5d2cf7c7"),
    ("expected-sarsa", {}, "29c6e265"),
    ("n-step-sarsa", {}, "26f2db74"),
    ("double-q-learning", {}, "7e841f3f"),
    ("mc-control", {}, "f854528a"),
    ("utility-learning", {}, "5e18ee8c"),
    ("dyna-q", {}, "d9c8828d"),
    ("prioritized-sweeping", {}, "08eb9200"),
    ("gradient-mc", {}, "486161de"),
    ("semi-gradient-td", {}, "7967638c"),
    ("replay-prediction", {}, "80abf444"),
    ("semi-gradient-sarsa", {}, "59be1997"),
    ("fitted-q", {}, "02f37e80"),
    ("qmdp", {}, "645cfdc7"),
    ("point-based", {}, "4c378c99"),
    ("td-prediction", {"lam": 0.8}, "cf1fd49a"),
    ("q-learning", {"lam": 0.8}, "e8b54d10"),
    ("sarsa", {"lam": 0.8}, "e66a4133"),
    ("expected-sarsa", {"exploration": "softmax", "memory": 1}, "07acff4f"),
    ("dyna-q", {"kappa": 0.01}, "1569f9bd"),
    ("value-iteration", {"order": "in-place"}, "107ebe2d"),
    ("fitted-q", {"approximator": "neighbours"}, "79d6bf26"),
]


@pytest.mark.parametrize(("name", "parameters", "checksum"), CHECKSUMS)
def test_a_run_has_the_numbers_of_release_0_2_0(name, parameters, checksum):
    if name == "fitted-q" and platform.machine() != "x86_64":
        pytest.skip("scikit-learn's compiled sums round differently on other processors")
    run = Run(MAZE, name, seed=1, **parameters).advance(steps=500).edit(WIDER).advance(steps=500)
    assert run.timeline.checksum() == checksum


def test_nearest_neighbours_are_summed_in_order_whatever_scikit_learn_does():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(200, 3))
    examples = Examples(np.arange(50), rng.normal(size=50), np.ones(50))
    expected = list(examples.targets)
    for distances, nearest in zip(*nearest_neighbours(x[:50], x[50:], 3), strict=True):
        w = 1 / distances
        y = examples.targets[nearest]
        expected.append((w[0] * y[0] + w[1] * y[1] + w[2] * y[2]) / (w[0] + w[1] + w[2]))
    assert fit_neighbours(x, examples, 3).tolist() == expected


def test_a_dqn_experiment_opens_whose_resize_changes_its_features():
    large = ["S" + "." * 254] + ["." * 255] * 253 + ["." * 254 + "G"]
    document = {
        "world": {"rows": ["S..", "..G"]},
        "algorithm": "dqn",
        "parameters": {"features": "auto"},
        "edits": [{"at_step": 40, "world": {"fields": {"rows": large}}}],
        "step": 80,
    }
    run = bellmaze.restore(document)
    assert (run.steps, run.world.model.shape) == (80, (255, 255))
    assert run.seek(39).to_dict() == Run(document["world"], "dqn").advance(steps=39).to_dict()


def test_a_saved_file_opens_though_it_is_larger_than_the_page_takes(tmp_path):
    names = [f"{i:0200}" for i in range(290)]
    states = {name: {"go": [[1 / len(names), other, 1] for other in names]} for name in names}
    run = Run({"states": states}, "value-iteration").advance(steps=5)
    run.save(tmp_path / "large.json")
    assert (tmp_path / "large.json").stat().st_size > experiment.MAX_BYTES
    assert bellmaze.restore(tmp_path / "large.json").to_dict() == run.to_dict()


def test_what_could_not_be_opened_is_not_saved(tmp_path, monkeypatch):
    run = Run(MAZE, "sarsa")
    run.save(tmp_path / "earlier.json")
    monkeypatch.setattr(run_module, "MAX_FILE", 100)
    with pytest.raises(InputError, match="larger than the limit"):
        run.save(tmp_path / "run.json")
    with pytest.raises(InputError, match="larger than the limit"):
        bellmaze.restore(tmp_path / "earlier.json")
    assert not (tmp_path / "run.json").exists()
