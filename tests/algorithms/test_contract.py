"""What every algorithm promises. A new one is tested here by being registered."""

import json
import pickle
import re
from decimal import Decimal
from typing import NamedTuple

import numpy as np
import pytest

import bellmaze
from bellmaze import InputError, Run
from bellmaze.algorithms import family_of, registry
from bellmaze.algorithms.core.learner import Learner
from bellmaze.algorithms.display import display_of
from bellmaze.notation import number
from bellmaze.runs.run import explain
from bellmaze.world.presets import presets


class Budget(NamedTuple):
    steps: int = 600  # of a run that is replayed or compared
    learning: int = 60_000  # steps in which the defaults learn the lecture maze; 0 if its own tests show that
    parameters: dict = {}


# By name or by family.
BUDGETS = {
    "Approximation": Budget(steps=120, learning=0),
    "Policy gradient": Budget(learning=0),
    "Hidden state": Budget(steps=30, learning=0),
}
TABULAR = ("Planning", "Prediction", "Control", "Learned model")

# Each of these is tried on every algorithm that has all of its parameters.
VARIANTS = [
    {"lam": 0.8},
    {"lam": 1, "traces": "replacing", "memory": 1},
    {"exploration": "softmax"},
    {"epsilon": 0.9, "epsilon_decay": 0.9},
    {"visit": "every", "alpha": None},
    {"visit": "first", "epsilon": 0.5},
    {"kappa": 0.01},
    {"order": "in-place"},
    {"memory": 2},
]
RETUNING = {"alpha": 0.03, "epsilon": 0.4, "lam": 0.6, "n": 7, "planning_steps": 25, "kappa": 0.02}

MAZE = {"rows": ["S..#", ".R..", "...G"], "slip": 0.2, "step_limit": 25}
FOG = MAZE | {"sight": "walls", "sensor_noise": 0.1}
EXITS = {"rows": ["S.+", "..-"], "tiles": {"+": {"exit_reward": 1}, "-": {"exit_reward": -1}}, "slip": 0.1}
# The states offer different actions, and two of them can look alike.
GRAPH = {
    "states": {
        "a": {"go": [[0.5, "b", 1], [0.5, "c", -1]], "wait": [[1, "a", -1]]},
        "b": {"back": [[1, "a", 0]], "leave": [[1, "end", 2]]},
        "c": {"go": [[1, "b", -2]]},
        "end": {},
    },
    "start": "a",
    "step_limit": 10,
}
SEEN = {"a": {"dim": 1}, "b": {"dim": 0.5, "lit": 0.5}, "c": {"dim": 1}, "end": {"lit": 1}}
HIDDEN_GRAPH = GRAPH | {"observations": dict.fromkeys(["go", "wait", "back", "leave"], SEEN)}
WORLDS = [bellmaze.load(world) for world in (MAZE, FOG, EXITS, GRAPH, HIDDEN_GRAPH)]


def budget(name):
    return BUDGETS.get(name) or BUDGETS.get(family_of(registry()[name])) or Budget()


def is_tabular(name):
    return family_of(registry()[name]) in TABULAR


def accepted(name, parameters):
    return {key: value for key, value in parameters.items() if key in registry()[name].schema.model_fields}


def cases(keep=lambda name: True):
    """Every algorithm on its defaults, and the tabular ones in all their variants too."""
    return pytest.mark.parametrize(
        ("name", "variant"),
        [
            pytest.param(name, budget(name).parameters | v, id="-".join([name, *map(str, v)]))
            for name in filter(keep, registry())
            for v in ([{}, *VARIANTS] if is_tabular(name) else [{}, {"memory": 2}])
            if accepted(name, v) == v
        ],
    )


def everything(run):
    """All that a user can read from a run, as strict JSON."""
    return json.dumps([run.to_dict(), run.explain()], allow_nan=False)


def worked_out(terms):
    """The value of a line of numbers as the page shows it."""
    text = "".join(term["text"] for term in terms)
    text = re.sub(r"√(\d+)", r"\1**0.5", text)
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹]+", r"**\g<0>", text).translate(
        str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹−×]", "0123456789-*)")
    )
    return eval(text.replace(" [", " * ("), {"max": lambda *values: max(values)})


def assert_shown_soundly(run):
    """What the page draws has the right shapes, and the policies are distributions over legal actions."""
    board = run.timeline.boards[0]
    space = board.setting.space
    for policy in board.policy(), board.behaviour():
        assert policy.sum(axis=1)[space.acting] == pytest.approx(1)
        assert not policy[~space.allowed].any()
    assert all(layer.compute().shape == (space.size,) for layer in display_of(board).layers().values())
    assert ((space.of_slot >= 0) & (space.of_slot < space.size)).all()
    assert all(0 <= mark["slot"] < board.last_setting.model.n_slots for mark in run.explain()["marks"])
    everything(run)


@cases()
def test_a_seed_gives_the_same_numbers_however_the_steps_are_grouped(name, variant):
    steps = budget(name).steps
    for world in WORLDS[:2]:
        whole, pieces = (Run(world, name, seed=3, **variant) for _ in range(2))
        whole.advance(steps=steps)
        for size in np.diff([0, *sorted(np.random.default_rng(0).integers(steps, size=40)), steps]):
            pieces.advance(steps=int(size))
            pieces.explain()  # looking must not disturb it
            if steps // 2 in range(pieces.steps - size, pieces.steps):
                pieces = pickle.loads(pickle.dumps(pieces))  # nor a trip to another process
        assert everything(pieces) == everything(whole)


@pytest.mark.parametrize("name", [name for name, kind in registry().items() if issubclass(kind, Learner)])
def test_another_seed_gives_other_episodes(name):
    runs = [Run(WORLDS[0], name, seed=seed).advance(steps=budget(name).steps) for seed in (1, 2)]
    assert runs[0].to_dict()["returns"] != runs[1].to_dict()["returns"]


@cases()
def test_seek_restores_exactly(name, variant):
    run, seen = Run(WORLDS[0], name, **variant), {}
    for steps in 0, 1, 16, budget(name).steps:
        run.advance(steps=steps)
        seen[run.steps] = everything(run)
    for step in *reversed(seen), *seen:
        assert everything(run.seek(step)) == seen[step]


@cases()
def test_edits_are_survived_and_replayed_exactly(name, variant):
    moves = {"moves": ["stay", "right", "down", "left"]}
    worlds = [
        MAZE | {"rows": ["S#.#", ".R..", ".#.G"]},
        MAZE | {"rows": ["G..#S", ".R...", ".....", "..#.."]},
        MAZE | {"rows": ["S.", ".G"]} | moves,
        FOG | {"changes": [{"at_step": budget(name).steps // 2, "rows": ["S...", "##..", "G..."]}]},
        EXITS,
        HIDDEN_GRAPH,
    ]
    run, seen, stride = Run(WORLDS[0], name, **variant), {}, budget(name).steps // 9
    retuned = accepted(name, RETUNING)
    original = {key: run.to_dict()["parameters"][key] for key in retuned}
    for world, parameters in zip([None, *worlds, None], [retuned, original] * 4, strict=True):
        run.advance(steps=stride).edit(world, **parameters)
        assert_shown_soundly(run)
        if world is worlds[0] and isinstance(run.timeline.boards[0], Learner):
            run.drive("right", "down")
        seen[run.steps] = everything(run)
    run.advance(steps=stride)
    assert everything(bellmaze.restore(run.experiment())) == everything(run)
    for step in reversed(seen):
        assert everything(run.seek(step)) == seen[step]


@cases(is_tabular)
def test_a_resize_keeps_what_was_learned(name, variant):
    run = Run(WORLDS[0], name, **variant).advance(steps=300)
    before = run.to_dict()["values"]
    after = run.edit(MAZE | {"rows": [f"{row}." for row in MAZE["rows"]]}).to_dict()["values"]
    assert any(before.values())
    assert {state: after[state] for state in before} == before


@cases(is_tabular)
def test_the_arithmetic_of_every_update_gives_the_stored_value(name, variant):
    checked = 0
    for world in WORLDS:
        run = Run(world, name, **variant).advance(steps=20)
        board = run.timeline.boards[0]
        for _ in range(12):
            run.advance()
            for update in range(board.n_updates):
                shown = explain(board, update).model_dump()
                assert_arithmetic(shown)
                with display_of(board).at_update(update):
                    assert stored(board, update, shown) == shown["after"]
                checked += 1
    assert checked >= 5


def updates_shown(name, variant, worlds=WORLDS, start=20, steps=12):
    """The board and the explanation of each update in some steps, from the first one after `start`."""
    for world in worlds:
        run = Run(world, name, **variant).advance(steps=start)
        board = run.timeline.boards[0]
        while not board.n_updates and run.steps < start + 1000 and not board.finished:
            run.advance()
        for _ in range(steps):
            for update in range(min(board.n_updates, 6)):
                yield board, explain(board, update).model_dump()
            run.advance()


def read(text):
    return float(text.strip("()").replace("−", "-"))


@cases(lambda name: family_of(registry()[name]) != "Hidden state")  # whose terms belong to beliefs
def test_a_marked_state_carries_the_number_of_its_term(name, variant):
    carried = 0
    for board, shown in updates_shown(name, variant, start=budget(name).steps, steps=30):
        written = [term for line in [shown["numbers"], *(s["terms"] for s in shown["sums"])] for term in line]
        valued = [mark for mark in shown["marks"] if mark["value"] is not None]
        for mark in valued:
            numbers = [read(term["text"]) for term in written if term["colour"] == mark["colour"]]
            assert pytest.approx(mark["value"], rel=0.005) in numbers, shown
            carried += 1
        if not is_tabular(name) or "their means" in shown["text"]:
            continue
        for term in written:
            if term["colour"] not in (None, "reward") and read(term["text"]):
                values = [mark["value"] for mark in valued if mark["colour"] == term["colour"]]
                assert values == [pytest.approx(read(term["text"]), rel=0.005)], shown
        if isinstance(board, Learner) and board.learns_q and valued[0]["colour"] == "old":
            assert valued[0]["action"] == shown["action"]
    assert carried


def test_sarsa_names_the_action_that_it_bootstraps_from():
    run = Run("lecture-maze", "sarsa").advance(steps=3025)
    shown = run.explain()
    mark = shown["marks"][1]
    q = run.to_dict()["q"]["1,0"]
    assert mark["value"] == q[mark["action"]] < max(q.values())
    assert f"a′ = {mark['action']}" in shown["text"]


@cases(lambda name: is_tabular(name) and issubclass(registry()[name], Learner))
def test_the_terms_as_written_give_the_stated_error_and_the_result(name, variant):
    checked = 0
    for start in 20, 1630:
        for _, shown in updates_shown(name, variant, ["lecture-maze", "tiger", MAZE], start, steps=30):
            line = "".join(term["text"] for term in shown["numbers"])
            bracket = worked_out([{"text": line[line.index("[") + 1 : -1]}])
            if stated := re.search(r"(\S+) (better|worse) than", shown["text"]):
                error = Decimal(stated[1].replace("−", "-")) * (1 if stated[2] == "better" else -1)
                assert_rounds_to(bracket, error, shown["text"])
            elif "just as expected" in shown["text"]:
                assert abs(bracket) <= 0.005 * max(1, abs(shown["before"])), shown["text"]
            result = Decimal(number(shown["after"]).replace("−", "-"))
            assert_rounds_to(worked_out(shown["numbers"]), result, shown["text"])
            checked += 1
    assert checked


@cases()
def test_every_line_as_written_gives_its_result(name, variant):
    checked = 0
    for start in 20, 3 * budget(name).steps:
        worlds = ["lecture-maze", "student-mdp", "tiger", MAZE]
        for _, shown in updates_shown(name, variant, worlds, start, steps=10):
            checked += assert_lines_add_up(shown)
    assert checked


@pytest.mark.parametrize(
    ("name", "variant"),
    [
        ("dqn", {"replay": False}),
        ("semi-gradient-td", {"features": "coordinates", "behaviour": "random"}),
        ("semi-gradient-sarsa", {"approximator": "network"}),
        ("actor-critic", {"approximator": "network", "gamma_t": True}),
        ("reinforce", {"features": "coordinates", "gamma_t": True}),
    ],
)
def test_the_lines_of_networks_and_shared_features_give_their_results(name, variant):
    updates = updates_shown(name, variant, [MAZE], start=200, steps=40)
    assert sum(assert_lines_add_up(shown) for _, shown in updates)


def assert_lines_add_up(shown):
    """Works out each line that is written in full, and returns how many there were."""
    lines = [(line["terms"], line["value"]) for line in shown["sums"]] + [(shown["numbers"], shown["after"])]
    checked = 0
    for terms, value in lines:
        text = "".join(term["text"] for term in terms)
        if text and not re.search("…|more|∞", text):
            assert_rounds_to(worked_out(terms), Decimal(number(value).replace("−", "-")), f"{text} = {value}")
            checked += 1
    if shown["numbers"] and " = " in shown["text"].replace("′ = ", "").replace("ρ = ", ""):
        assert "".join(term["text"] for term in shown["numbers"]) in shown["text"]
    return checked


@pytest.mark.parametrize(
    ("world", "name"), [("tiger", "policy-evaluation"), ("frozenlake-4x4", "value-iteration")]
)
def test_thirds_are_written_so_that_a_backup_adds_up(world, name):
    shown = Run(world, name).advance(steps=303).explain()
    lines = [(line["terms"], line["value"]) for line in shown["sums"]] + [(shown["numbers"], shown["after"])]
    assert any("1/3" in term["text"] for terms, _ in lines for term in terms)
    for terms, value in lines:
        assert worked_out(terms) == pytest.approx(value, abs=0.01)


def assert_rounds_to(value, written, text):
    last_place = min(written.as_tuple().exponent, -2)
    assert abs(value - float(written)) <= 0.5 * 10.0**last_place + 1e-12, text


def assert_arithmetic(shown):
    rounding = 0.02 * max(1, abs(shown["before"]), abs(shown["target"]))
    if shown["numbers"]:
        assert worked_out(shown["numbers"]) == pytest.approx(shown["after"], abs=rounding), shown["text"]
    for line in shown["sums"]:
        if not any("…" in term["text"] for term in line["terms"]):
            assert worked_out(line["terms"]) == pytest.approx(line["value"], abs=rounding), line
    assert shown["rule"] and shown["marks"] and shown["backup"]


def stored(board, update, shown):
    space = board.setting.space
    s = list(space.names).index(shown["state"])
    if not isinstance(board, Learner):
        return board.values()[s]
    record = board.state.updates[update]
    moved = record["before"] + record["alpha"] * (record["target"] - record["before"])
    assert moved == pytest.approx(shown["after"], rel=1e-12, abs=1e-12)
    if board.name == "double-q-learning":  # it reports the mean of two tables
        return display_of(board).updated_table(record)[s, space.actions.index(shown["action"])]
    return board.q()[s, space.actions.index(shown["action"])] if board.learns_q else board.values()[s]


@cases()
def test_every_kind_of_world_can_be_shown(name, variant):
    for world in WORLDS:
        run = Run(world, name, **variant)
        assert_shown_soundly(run)
        assert_shown_soundly(run.advance(steps=budget(name).steps // 3))


@pytest.mark.parametrize("name", [name for name in registry() if budget(name).learning])
def test_the_defaults_learn_the_lecture_maze(name):
    world = bellmaze.load("lecture-maze")
    scores = [Run(world, name, seed=seed).advance(steps=budget(name).learning).score() for seed in range(10)]
    if registry()[name].predicts:
        assert np.mean([score["rms_error"] for score in scores]) < 1.5  # the values span 15
    else:
        assert sum(score["optimal"] for score in scores) >= 8
        assert min(score["greedy_value"] for score in scores) > scores[0]["optimal_value"] - 2


@pytest.mark.parametrize("preset", [p.name for p in presets().values() if is_tabular(p.algorithm)])
def test_a_preset_is_learned_by_the_algorithm_that_opens_it(preset):
    opening = presets()[preset]
    runs = [Run(preset, opening.algorithm, seed=seed, **opening.parameters) for seed in range(5)]
    first, scores = runs[0].score(), [run.advance(steps=200_000).score() for run in runs]
    if registry()[opening.algorithm].predicts:
        assert np.median([score["rms_error"] for score in scores]) < first["rms_error"] / 2
    elif runs[0].timeline.boards[0].setting.space.observations is None:
        found, best = (
            np.median([float(score["greedy_value"]) for score in scores]),
            scores[0]["optimal_value"],
        )
        assert found > best - 0.15 * abs(best) - 1e-4
    else:
        assert any(runs[0].to_dict()["values"].values())


@pytest.mark.parametrize("name", registry())
def test_every_preset_runs(name):
    for preset in presets():
        run = Run(preset, name, **budget(name).parameters).advance(steps=budget(name).steps // 6)
        assert run.steps > 0
        everything(run)


@pytest.mark.parametrize("name", registry())
def test_a_bad_parameter_is_named(name):
    for parameter in registry()[name].schema.model_fields:
        with pytest.raises(InputError, match=parameter):
            Run(WORLDS[0], name, **{parameter: float("nan")})


@pytest.mark.parametrize(
    "name", [name for name, kind in registry().items() if getattr(kind, "off_policy", 0)]
)
def test_a_follower_lives_the_episodes_of_its_leader(name):
    run = Run(WORLDS[0], "sarsa", rivals=[{"algorithm": name}], same_episodes=True)
    run.advance(steps=budget(name).steps)
    assert run.to_dict(board=1)["returns"] == run.to_dict()["returns"] != []
