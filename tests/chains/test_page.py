import json

import numpy as np
import pytest

import bellmaze
from bellmaze.runs.timeline import complete
from bellmaze.runs.view import View
from bellmaze.web.chains.page import ChainsPage
from bellmaze.web.session import Session


def viewer(world):
    experiment = {"world": bellmaze.load(world).to_dict(), "algorithm": "value-iteration"}
    shown = ChainsPage(Session(json.dumps(experiment)))
    assert shown.render() is None

    def render(selected=None, **chains):
        shown.session.view = View(page="chains", selected=selected, chains=chains)
        return shown.render()

    return render


def test_the_matrix_writes_thirds_as_fractions():
    choices = {action: [[1, "end", reward]] for action, reward in zip("abc", (3, 6, -9), strict=True)}
    row = viewer({"states": {"here": choices, "end": {}}})().matrix.rows[0]
    assert row.working == "1/3 × 3 + 1/3 × 6 + 1/3 × (−9)"


def test_the_matrix_shows_how_a_policy_mixes_actions():
    look = viewer("student-mdp")
    row = look().matrix.rows[3]
    assert [(entry.slot, entry.working) for entry in row.entries][:2] == [(4, "0.5 × 1"), (2, "0.5 × 0.4")]
    assert (row.reward, row.working, row.action) == (5.5, "0.5 × 10 + 0.5 × 1", None)
    assert look(policy="optimal").matrix.rows[3].action == "study"
    assert look(action="pub").matrix.rows[3].action == "pub"
    assert look(action="since deleted").matrix.rows[3].action is None


def test_a_large_matrix_is_sent_as_a_window():
    window = viewer({"rows": ["." * 200] * 200})(row=10**6, column=39_000).matrix
    assert [row.slot for row in window.rows] == list(range(39_992, 40_000))
    assert window.columns == list(range(39_000, 39_008))
    assert np.frombuffer(window.overview, np.uint8).reshape(64, 64).diagonal().all()


def test_a_distribution_is_the_same_forward_and_back():
    look = viewer("student-mrp")
    P = bellmaze.chains.chain(bellmaze.load("student-mrp")).P.toarray()
    for time in (45, 3, 40, 61):
        shares = [share.now for share in look(tab="distribution", time=time).approach.shares]
        assert shares == pytest.approx(np.linalg.matrix_power(P, time)[0])


def test_a_path_approaches_the_class_that_it_fell_into():
    look = viewer("random-walk-graph")
    assert look(tab="path").approach.shares[0].stationary == pytest.approx(0.5)
    late = look(tab="path", length=100_000).approach
    assert late.shares[late.trail[-1]].stationary == 1
    assert np.frombuffer(late.gaps, "<f4")[-1] < 0.001


@pytest.mark.parametrize("name", ["lecture-chain", "student-mrp", "student-mrp-undiscounted", "student-mdp"])
def test_the_inverse_times_the_rewards_gives_the_values(name):
    rows = viewer(name)(tab="values").valuation.rows
    product = np.array([row.inverse for row in rows]) @ [row.reward for row in rows]
    assert product == pytest.approx([row.value for row in rows], abs=1e-6)


def test_a_sampled_return_by_hand():
    valuation = viewer({"rows": ["S..G"], "gamma": 0.5})(tab="values", policy="optimal").valuation
    assert [(paid.reward, paid.weight) for paid in valuation.payments] == [(-1, 1), (-1, 0.5), (10, 0.25)]
    assert (valuation.total, valuation.ended) == (1, True)
    assert valuation.bellman == "−1 + 0.5 (1 × 4) = 1"


def test_no_inverse_without_an_ending_or_a_discount():
    reply = viewer({"rows": ["S.G#."], "gamma": 1})(tab="values")
    assert reply.valuation.singular
    assert [row.value for row in reply.valuation.rows] == pytest.approx([-1, 3, -np.inf])


def test_deep_trees_are_counted_and_not_drawn():
    look = viewer({"rows": ["...", "...", "..."]})
    deep = look(4, tab="tree", depth=200).branching
    assert (deep.levels[-1].leaves, deep.twigs) == (str(4**200), [])
    assert (deep.sequences, deep.shares) == (str(4**200), True)
    shallow = look(4, tab="tree", depth=1)
    assert [twig.slot for twig in shallow.branching.twigs] == [4, 1, 7, 3, 5]
    assert np.nansum(np.frombuffer(shallow.heat, "<f4")) == 4
    assert not shallow.branching.shares


def test_a_tree_whose_branches_end_claims_no_power_of_sequences():
    branching = viewer("maximization-bias")(tab="tree", depth=2).branching
    assert (branching.sequences, branching.levels[-1].leaves) == (None, "11")


def test_the_chain_of_a_run_in_fog_has_its_value_or_says_why_not():
    def values_of(run):
        view = {"page": "chains", "chains": {"tab": "values", "policy": "run"}}
        session = Session(json.dumps(run.experiment() | {"view": view}))
        complete(session.replay)
        return ChainsPage(session).render()

    run = bellmaze.Run("foggy-lecture-maze", "q-learning").advance(steps=5000)
    reply = values_of(run)
    assert np.nanmean(np.frombuffer(reply.heat, "<f4")) == pytest.approx(
        run.score()["greedy_value"], abs=1e-5
    )
    assert "by true state" not in reply.text
    assert "by true state" in values_of(bellmaze.Run("tiger", "qmdp")).text
