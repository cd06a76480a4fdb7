"""The examples of docs/adding-an-algorithm.md, saved as the guide says and put through the contract."""

import re
import sys
from collections import defaultdict
from importlib import import_module
from pathlib import Path

import pytest

from bellmaze import Run
from bellmaze.algorithms import registry
from bellmaze.algorithms.core.agent import ONGOING, TERMINATED
from bellmaze.algorithms.descriptions import descriptions
from bellmaze.algorithms.display import display_of
from tests.algorithms import test_contract as contract

GUIDE = (Path(__file__).parents[2] / "docs/adding-an-algorithm.md").read_text("utf-8")
FILES = dict(re.findall(r"Saved as `(\S+)\.py`:\n\n```python\n(.*?)```", GUIDE, re.DOTALL))
NAMES = ["qv-learning", "tree-backup", "n-step-td", "epsilon-soft-iteration"]
# Tree backup again, by someone who records no branches and takes the exploring policy for the target.
FILES["control/unrecorded"] = (
    re.sub(r" +record_branch\(.*\n", "", FILES["control/tree_backup"])
    .replace('"tree-backup"', '"unrecorded"')
    .replace("greedy_probability, max_q", "action_probability, expected_q")
    .replace(
        "greedy_probability(env, step.true_state, Q[step.s], step.a",
        "action_probability(env, agent, step.true_state, Q[step.s], step.a, p",
    )
    .replace("max_q(env, step.true_state, Q[step.s]", "expected_q(env, agent, step.true_state, Q[step.s], p")
    .replace(
        "max_q(env, status.true_state, Q[s_next]", "expected_q(env, agent, status.true_state, Q[s_next], p"
    )
)


@pytest.fixture(scope="module", autouse=True)
def saved_in_the_package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guide")
    with pytest.MonkeyPatch.context() as patch:
        known = registry()
        patch.setenv("NUMBA_CACHE_DIR", str(folder))
        for path, source in FILES.items():
            file = folder / f"{path}.py"
            file.parent.mkdir(exist_ok=True)
            file.write_text(source, "utf-8")
            family = import_module(f"bellmaze.algorithms.{file.parent.name}")
            patch.setattr(family, "__path__", [*family.__path__, str(file.parent)])
        for name, algorithm in registry.__wrapped__().items():
            patch.setitem(known, name, algorithm)
        yield
    for path in FILES:
        del sys.modules[f"bellmaze.algorithms.{path.replace('/', '.')}"]


def test_the_page_gets_the_controls_of_a_new_parameter():
    (described,) = (description for description in descriptions() if description.name == "qv-learning")
    assert [knob.symbol for knob in described.parameters if knob.main] == ["α", "ε", "τ", "β"]


@pytest.mark.parametrize("name", NAMES)
def test_the_defaults_learn(name):
    contract.test_the_defaults_learn_the_lecture_maze(name)


@pytest.mark.parametrize("name", [*NAMES, "unrecorded"])
@pytest.mark.parametrize("variant", [{}, {"memory": 2, "n": 7, "order": "in-place", "epsilon": 0.5}])
def test_an_example_keeps_the_contract(name, variant):
    variant = contract.accepted(name, variant)
    contract.test_a_seed_gives_the_same_numbers_however_the_steps_are_grouped(name, variant)
    contract.test_the_arithmetic_of_every_update_gives_the_stored_value(name, variant)
    contract.test_edits_are_survived_and_replayed_exactly(name, variant)
    contract.test_every_kind_of_world_can_be_shown(name, variant)


@pytest.mark.parametrize(("name", "twin"), [("tree-backup", "q-learning"), ("unrecorded", "expected-sarsa")])
def test_one_step_tree_backup_is_a_known_method(name, twin):
    run = Run(contract.MAZE, name, n=1).advance(steps=2000)
    assert run.to_dict()["q"] == Run(contract.MAZE, twin).advance(steps=2000).to_dict()["q"]


@pytest.mark.parametrize(("name", "epsilon"), [("tree-backup", 0), ("unrecorded", 0.4)])
def test_tree_backup_follows_equation_7_16_of_the_book(name, epsilon):
    """`epsilon` is that of the target policy."""
    run = Run(contract.MAZE, name, n=4, epsilon=0.4)
    learner = run.timeline.boards[0]
    Q = defaultdict(lambda: [0.0] * 4)

    def pi(s, a):
        return epsilon / 4 + (1 - epsilon) * (Q[s][a] == max(Q[s])) / Q[s].count(max(Q[s]))

    def G(steps):
        _, _, r, s_next, end = steps[0]
        if end == TERMINATED:
            return r
        taken = steps[1][1] if len(steps) > 1 else None
        return r + 0.9 * sum(pi(s_next, a) * (G(steps[1:]) if a == taken else Q[s_next][a]) for a in range(4))

    waiting = []
    for _ in range(400):
        run.advance()
        waiting.append(display_of(learner).last_step[["s", "a", "r", "s_next", "end"]].item())
        over = waiting[-1][-1] != ONGOING
        for update in range(len(waiting) if over else len(waiting) // 4):
            s, a, *_ = waiting[0]
            shown = run.explain(update)
            assert shown["target"] == pytest.approx(G(waiting))
            Q[s][a] = shown["after"]  # to the last bit, which decides ties
            waiting.pop(0)
    assert learner.rounds > 10


def test_tree_backups_return_is_spelled_out_level_by_level():
    run = Run({"rows": ["S..G"]}, "tree-backup").drive("right", "right", "right")
    lines = [
        (line["label"], "".join(term["text"] for term in line["terms"]), line["value"])
        for line in run.explain(0)["sums"]
    ]
    assert lines == [
        ("G", "−1 + 0.9 [0 + 0.25 × 1.25]", pytest.approx(-0.71875)),
        ("G₁", "−1 + 0.9 [0 + 0.25 × 10]", 1.25),
        ("G₂", "10", 10),
    ]


@pytest.mark.parametrize("name", ["tree-backup", "unrecorded"])
def test_a_wall_on_a_step_that_waits_for_its_update_is_survived(name):
    run = Run({"rows": ["S....G", "......"]}, name, n=4).drive("right", "right", "right")
    result = run.edit({"rows": ["S#...G", "......"]}).drive("right", "right").to_dict()
    assert not result["diverged"]
    assert result["q"]["0,0"]["right"] == -0.5


def test_one_step_td_is_td_0():
    values = [
        Run(contract.MAZE, name, alpha=0.1, **n).advance(steps=2000).to_dict()["values"]
        for name, n in [("n-step-td", {"n": 1}), ("td-prediction", {})]
    ]
    assert values[0] == values[1]


def test_without_exploration_the_planner_is_value_iteration():
    run = Run(contract.EXITS, "epsilon-soft-iteration", epsilon=0).advance(sweeps=9)
    assert (
        run.to_dict()["values"]
        == Run(contract.EXITS, "value-iteration").advance(sweeps=9).to_dict()["values"]
    )
