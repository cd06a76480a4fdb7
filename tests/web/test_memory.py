"""A server's memory: what is shared, what is refused, and what is freed."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from threading import Event
from time import monotonic, sleep

import pytest
from starlette.testclient import TestClient

import bellmaze
from bellmaze import memory
from bellmaze.memory import MB, Account, Budget
from bellmaze.progress import Job
from bellmaze.runs import evaluator
from bellmaze.web import engine
from bellmaze.web.app import create_app
from tests.web.conftest import Line

LONG_MEMORY = {"algorithm": "dyna-q", "parameters": {"memory": 32}}


def large(seed):
    """Its run counts for about 45 MB, of which its model is 26."""
    return bellmaze.generate("obstacles", 350, 350, seed).to_dict() | {"slip": 0.2}


@pytest.fixture
def budget(monkeypatch):
    budget = Budget(70)
    monkeypatch.setattr(engine, "Budget", lambda _: budget)
    return budget


@pytest.fixture
def client(budget):
    with TestClient(create_app(), headers={"host": "localhost"}) as running:
        yield running


def eventually(condition):
    deadline = monotonic() + 20
    while not condition() and monotonic() < deadline:
        sleep(0.01)
    return condition()


def test_the_greedy_one_is_refused_and_keeps_its_run_while_small_ones_go_on(client, budget):
    with client.websocket_connect("/api/socket") as other:
        second = Line(other)
        with client.websocket_connect("/api/socket") as socket:
            first = Line(socket)
            assert first.open(world=large(0))["type"] == "frame"
            assert second.open(step=5)["step"] == 5
            assert "may take 70 MB together" in second.open(world=large(1))["text"]
            assert "no room" in second.ask("edit", document=json.dumps(large(1)))["text"]
            assert second.ask("step")["step"] == 6
            assert "no room" in first.ask("restart", methods=[{"algorithm": "dyna-q"}] * 4)["text"]
            assert first.ask("step")["step"] == 1
            assert first.ask("edit", fields={"slip": 0.1})["type"] == "frame"
        assert eventually(lambda: budget.used < 10 * MB)
        assert second.open(world=large(1))["type"] == "frame"


def test_a_table_that_outgrows_the_memory_stops_its_run_with_the_right_numbers(client, budget):
    world = bellmaze.generate("obstacles", 20, 20).to_dict() | {"slip": 0.2}
    with client.websocket_connect("/api/socket") as socket:
        line = Line(socket)
        line.open(world=world, **LONG_MEMORY, rivals=[LONG_MEMORY], view={"speed": 0})
        line.tell("play")
        assert "no room" in line.wait(lambda reply: reply["type"] == "refusal")["text"]
        frame = line.ask("pause")
    alone = bellmaze.Run(world, "dyna-q", memory=32, rivals=[LONG_MEMORY]).advance(steps=frame["step"])
    assert frame["checksum"] == alone.timeline.checksum()
    assert eventually(lambda: budget.used <= 7 * MB)  # a checkpoint may stay, for a reload


def test_a_run_that_is_too_large_to_reopen_says_how_far_it_got_and_keeps_its_end(client):
    world = bellmaze.generate("obstacles", 20, 20).to_dict() | {"slip": 0.2}
    with client.websocket_connect("/api/socket") as socket:
        line = Line(socket)
        experiment = {"world": world, **LONG_MEMORY, "rivals": [LONG_MEMORY], "step": 200_000}
        line.tell("open", experiment=json.dumps(experiment))
        text = line.wait(lambda reply: reply["type"] == "refusal")["text"]
        frame = line.ask("pause")
    assert f"stops at step {frame['step']:,} of 200,000: the server has no room" in text
    assert frame["reached"] == 200_000


def test_studies_count_too(client, budget):
    request = {"world": large(0), "design": {"methods": [{"algorithm": "mc-control"}], "seeds": 1000}}
    with client.websocket_connect("/api/studies/socket") as socket:
        socket.send_json(request)
        while (news := socket.receive_json())["type"] != "refused":
            pass
    assert "no room" in news["text"]
    assert eventually(lambda: budget.used == 0)


def test_equal_worlds_share_one_model_and_one_solve(monkeypatch):
    solved = []
    solve = evaluator.solve_model
    monkeypatch.setattr(evaluator, "solve_model", lambda model: solved.append(model) or solve(model))

    def sit_down(name):
        run = bellmaze.Run({"name": name, "rows": ["S...", ".#.G"], "slip": 0.125}, "sarsa")
        run.score()
        return run

    with ThreadPoolExecutor(8) as pool:
        runs = list(pool.map(sit_down, "abcdefgh"))
    assert [run.world.name for run in runs] == list("abcdefgh")
    assert {run.world.model for run in runs} == set(solved)
    assert len(solved) == 1


def test_worlds_that_list_their_states_in_another_order_do_not_share():
    states = {"a": {"go": [[1, "b", 1]]}, "b": {}}
    one, other = (
        bellmaze.load({"states": dict(each), "start": "a"})
        for each in (states.items(), reversed(states.items()))
    )
    assert (one.model.names, other.model.names) == (["a", "b"], ["b", "a"])


def test_only_one_job_at_a_time_works_beyond_the_limit():
    job = Job()
    inside = Event()

    def work():
        with memory.working(50 * MB):
            inside.set()

    with Account(Budget(10)), ThreadPoolExecutor(1) as pool:
        context = copy_context()
        with memory.working(50 * MB):
            pool.submit(context.run, job.run, work)
            assert eventually(lambda: job.doing == memory.WAITING)
            assert not inside.is_set()
        assert inside.wait(20)
