import json
import signal
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager

import gymnasium
import msgpack
import numpy as np
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

import bellmaze


def socket_of(url, role):
    return connect(url.replace("http", "ws", 1).replace("#watch=", "api/watch/") + f"/{role}", proxy=None)


class Page:
    def __init__(self, line):
        self.line = line

    def tell(self, kind, **fields):
        self.line.send(json.dumps({"type": kind} | fields))

    def until(self, wanted):
        while True:
            reply = msgpack.unpackb(self.line.recv(60))
            if reply["type"] == "frame":
                self.tell("drawn")
                if wanted(reply):
                    return reply


@contextmanager
def page_of(env):
    with socket_of(env.url, "page") as line:
        yield Page(line)


def values_of(frame):
    return np.frombuffer(frame["boards"][0]["tables"]["values"], "<f4")


def walk(env, steps):
    def run():
        env.reset()
        for _ in range(steps):
            if env.step(3)[2]:
                env.reset()

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    return thread


def paused(env, page):
    page.until(lambda frame: True)
    page.tell("pause")
    # A script is also held until its page's first frame. The odd speed marks orders from after the pause.
    page.tell("view", view={"speed": 61})
    link = env._watcher.link
    link.wait(lambda: link.orders.paused and link.orders.speed == 61, 30)
    return walk(env, 1000)


def test_step_episode_and_reload_then_a_closed_page_lets_the_script_go(server):
    env = bellmaze.watch(bellmaze.make_env(["S...G"]), server=server.url, browser=False)
    with page_of(env) as page:
        script = paused(env, page)
        page.tell("step")
        assert page.until(lambda frame: frame["step"])["boards"][0]["walker"]["trail"] == [0, 1]
        page.tell("play", until={"rounds": 1})
        frame = page.until(lambda frame: frame["boards"][0]["rounds"])
        assert (frame["step"], frame["boards"][0]["walker"]["strip"]["total"]) == (4, 7)
    with page_of(env) as page:
        frame = page.until(lambda frame: True)
        assert (frame["step"], frame["playing"], frame["progress"]["speed"]) == (4, False, 61)
        page.tell("step")
        assert page.until(lambda frame: frame["step"] > 4)["step"] == 5
        assert script.is_alive()
    script.join(30)
    assert not script.is_alive()
    env.close()


@pytest.mark.parametrize("fate", [signal.SIGSTOP, signal.SIGKILL])
def test_a_server_that_freezes_or_dies_lets_a_paused_script_go(server, fate):
    env = bellmaze.watch(bellmaze.make_env(["S...G"]), server=server.url, browser=False)
    with page_of(env) as page:
        script = paused(env, page)
        server.process.send_signal(fate)
        script.join(30)
        assert not script.is_alive()
        server.process.send_signal(signal.SIGCONT)
    if fate == signal.SIGKILL:
        server.stop()
        server.start()
    with page_of(env) as page:
        assert page.until(lambda frame: frame["step"] == 1000)["boards"][0]["rounds"] == 250
    env.close()


def test_an_absent_server_changes_nothing():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        plain = bellmaze.make_env("frozenlake-4x4")
        env = bellmaze.watch(
            bellmaze.make_env("frozenlake-4x4"), server=f"127.0.0.1:{unused.getsockname()[1]}", browser=False
        )
        assert env.reset(seed=1) == plain.reset(seed=1)
        assert [env.step(1) for _ in range(50)] == [plain.step(1) for _ in range(50)]
        assert env.P == plain.P
        env.close()


def test_a_planners_table_is_seen_without_steps_and_graded_at_the_end(server):
    V = {}
    env = bellmaze.watch(
        gymnasium.make("CliffWalking-v1"), values=V, gamma=0, server=server.url, browser=False
    )
    with page_of(env) as page:
        V[36] = -5
        page.until(lambda frame: values_of(frame)[36] == -5)
        env.show(values=np.full(48, -1))
        env.close()
        assert page.until(lambda frame: frame["over"])["progress"]["verdict"].startswith("Right")


def test_a_script_at_full_speed_can_be_caught_and_stepped(server):
    env = bellmaze.watch(bellmaze.make_env(["S...G"]), speed=0, server=server.url, browser=False)
    walk(env, 6).join()
    with page_of(env) as page:
        assert page.until(lambda frame: frame["step"] == 6)["boards"][0]["walker"]["slot"] == 2
        page.tell("step")
        env._watcher.link.wait(lambda: env._watcher.link.steps, 30)
        env.step(3)
        assert page.until(lambda frame: frame["step"] == 7)["boards"][0]["walker"]["trail"] == [2, 3]
    env.close()


def test_a_function_that_fails_is_reported_on_the_page_alone(server):
    env = bellmaze.watch(bellmaze.make_env("cliff"), q=lambda: 1 / 0, server=server.url, browser=False)
    env.reset()
    env.step(0)
    env.close()
    with page_of(env) as page:
        assert "division by zero" in page.until(lambda frame: frame["over"])["progress"]["trouble"]


@pytest.mark.parametrize(
    ("ending", "script", "trouble"),
    [
        ("1 / 0", "crashed", "line 4: ZeroDivisionError: division by zero"),
        ("with env: {}['Q']", "crashed", "line 4: KeyError: 'Q'"),
        ("with env: raise SystemExit(0)", "ended", ""),
    ],
)
def test_a_script_that_crashes_is_not_shown_as_finished(server, tmp_path, ending, script, trouble):
    lines = [
        "import bellmaze",
        "env = bellmaze.make_env(['S.G'])",
        f"print((env := bellmaze.watch(env, values={{}}, server={server.url!r}, browser=False)).url)",
        ending,
    ]
    (tmp_path / "mine.py").write_text("\n".join(lines))
    done = subprocess.run([sys.executable, tmp_path / "mine.py"], capture_output=True, text=True, check=False)
    with socket_of(done.stdout.strip(), "page") as line:
        progress = Page(line).until(lambda frame: frame["over"])["progress"]
    assert (progress["script"], progress["trouble"].removeprefix("mine.py, ")) == (script, trouble)
    assert (progress["verdict"] is None) == (script == "crashed")


def test_a_table_of_the_wrong_shape_is_refused_at_once():
    with pytest.raises(bellmaze.InputError, match=r"q: its shape is \(3, 3\)"):
        bellmaze.watch(bellmaze.make_env("cliff"), q=np.zeros((3, 3)), browser=False)


@pytest.mark.parametrize("message", ["text", b"\xc1", msgpack.packb({"world": "cliff"})])
def test_a_bad_message_closes_the_scripts_socket(server, message):
    with (
        socket_of(f"{server.url}#watch=bad", "script") as line,
        pytest.raises(ConnectionClosed, match="1008"),
    ):
        line.send(message)
        line.recv(30)
