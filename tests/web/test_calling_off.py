"""Long work shows its progress, gives way, and ends with its client. A solve that never ends stands in."""

import asyncio
import time
from threading import Event
from types import SimpleNamespace

import pytest

import bellmaze
from bellmaze import progress
from bellmaze.runs import evaluator
from bellmaze.web import api, reading
from tests.web.conftest import Line


@pytest.fixture
def endless(monkeypatch):
    work = SimpleNamespace(begun=Event(), ended=Event())

    def toil(*_):
        work.begun.set()
        try:
            while True:
                progress.report("Toiling", 0.25)
                time.sleep(0.005)
        finally:
            work.ended.set()

    monkeypatch.setattr(evaluator, "solve_model", toil)
    monkeypatch.setattr(reading, "readings", toil)
    return work


def test_a_frame_that_needs_a_solve_gives_way_to_another_view(endless, line):
    line.open(step=5)
    line.tell("view", view={"source": "exact"})
    line.wait(lambda reply: reply.get("reason") == "view")
    assert line.ask("view", view={})["exact"] is None
    assert line.ask("step")["step"] == 6


def test_running_until_optimal_can_be_paused_while_it_solves(endless, line):
    line.open(step=5, view={"chart": "error"})
    line.tell("play", until={"optimal": True})
    line.wait(lambda reply: reply.get("reason") == "command")
    frame = line.ask("pause")
    assert (frame["step"], frame["playing"]) == (5, False)


def test_an_export_that_needs_a_solve_gives_way_to_cancel_alone(endless, line):
    line.open(step=5)
    line.socket.send_json({"type": "view", "view": {"source": "exact"}})
    line.tell("export", what="q")
    line.socket.send_json({"type": "view", "view": {"source": "exact"}})
    line.wait(lambda reply: reply.get("reason") == "export")
    for name in ("pause", "restart"):
        line.tell(name)
    assert [line.receive().get("reason") for _ in range(2)] == ["export"] * 2
    line.tell("cancel")
    refusal = line.wait(lambda reply: reply["type"] == "refusal")
    assert (refusal["id"], refusal["text"]) == (2, "the export was cancelled")


def test_an_edit_ends_the_solve_of_the_world_before_it(endless, line):
    line.open()
    assert endless.begun.wait(20)
    line.ask("edit", fields={"slip": 0.1})
    assert endless.ended.wait(20)


def test_a_solve_ends_when_its_page_leaves(endless, client):
    with client.websocket_connect("/api/socket") as socket:
        Line(socket).open()
        assert endless.begun.wait(20)
    assert endless.ended.wait(20)


def test_reading_a_file_ends_when_its_client_leaves(endless, client):
    messages = [{"type": "http.disconnect"}, {"type": "http.request", "body": b"S.G"}]

    async def receive():
        if len(messages) == 1:
            await asyncio.to_thread(endless.begun.wait, 20)
        return messages.pop()

    scope = {"type": "http", "method": "POST", "path": "/read", "query_string": b"", "headers": []}
    client.portal.call(api.api, scope, receive, None)
    assert endless.ended.wait(20)


# One episode of it ends in a step that makes 20,000 updates of a large network, which takes seconds.
LONG_STEP = {
    "world": {"rows": ["S.#G"], "step_limit": 20_000},
    "parameters": {"approximator": "network", "hidden": [256] * 4},
}


@pytest.mark.parametrize("algorithm", ["gradient-mc", "reinforce"])
def test_a_long_step_can_be_paused_and_leaves_the_numbers_of_the_step_before(line, algorithm):
    before = line.open(**LONG_STEP, algorithm=algorithm, step=19_999)
    for command in "step", "play":
        line.tell(command)
        line.wait(lambda reply: reply.get("text") == "Going through the weights")
        after = line.ask("pause")
        assert (after["step"], after["checksum"], after["playing"]) == (19_999, before["checksum"], False)


def test_back_does_not_wait_for_the_long_step_that_is_playing(line):
    line.open(**LONG_STEP, algorithm="gradient-mc", step=19_999)
    line.tell("play")
    line.wait(lambda reply: reply.get("text") == "Going through the weights")
    after = line.ask("step", back=True)
    assert (after["step"], after["reached"], after["playing"]) == (19_998, 19_999, False)


def test_ctrl_c_in_the_middle_of_a_step_leaves_a_run_that_goes_on_rightly():
    class Interrupting(progress.Job):
        def offer_turn(self):
            if self.doing:
                raise KeyboardInterrupt

    def start():
        return bellmaze.Run({"rows": ["S.#G"], "step_limit": 300}, "gradient-mc", **LONG_STEP["parameters"])

    run = start()
    with Interrupting(), pytest.raises(KeyboardInterrupt):
        run.advance(steps=300)
    assert run.steps < 300
    assert run.seek(300).to_dict() == start().advance(steps=300).to_dict()


def test_steps_that_suddenly_cost_much_more_can_still_be_interrupted():
    """Until its first episode ends, this method learns nothing, so its slices grow to thousands of steps."""

    class Leaving(progress.Job):
        def offer_turn(self):
            self.stopped = bool(self.doing)

    run = bellmaze.Run(LONG_STEP["world"], "replay-prediction", batch_size=1024, **LONG_STEP["parameters"])
    with Leaving(), pytest.raises(progress.Stopped):
        run.advance(steps=20_010)
    assert run.steps <= 20_000
