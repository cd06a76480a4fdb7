"""`show` and `watch` where the browser cannot reach the kernel's loopback: Jupyter's proxy, and Colab's."""

import json
import os
import re
import signal
import subprocess
import sys
import uuid
from types import SimpleNamespace

import httpx2
import psutil
import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

import bellmaze
from bellmaze.homework import cells, hosting
from tests.browser.programs import free_port, listening
from tests.browser.test_proxies import Proxies

BASE = "/user/ada%40campus.test/"
TOKEN = "a-token-for-this-test"
SHOW = "import bellmaze\nbellmaze.show(bellmaze.Run('cliff', 'sarsa').advance(77))"
WATCH = """
import bellmaze
env = bellmaze.watch(bellmaze.make_env('cliff'), speed=0)
env.reset()
for _ in range(5):
    env.step(0)
env.close()
"""


@pytest.fixture(scope="module")
def jupyter(tmp_path_factory):
    """The port of a real Jupyter server, under a base URL as on a hub."""
    home, port = tmp_path_factory.mktemp("jupyter"), free_port()
    folders = {f"JUPYTER_{kind}_DIR": str(home / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
    environment = os.environ | folders | {"IPYTHONDIR": str(home), "JUPYTER_TOKEN": TOKEN}
    environment["BELLMAZE_LIBRARY"] = str(home / "library")
    command = [sys.executable, "-m", "jupyter_server", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
    command += [f"--ServerApp.base_url={BASE}", "--ServerApp.allow_remote_access=True", "--log-level=ERROR"]
    with listening(command, port, cwd=home, env=environment):
        yield port
        (process,) = [child for child in psutil.Process().children() if child.cmdline() == command]
        for kernel_or_companion in process.children(recursive=True):
            kernel_or_companion.kill()


def outputs(port, code):
    """Runs a cell in a new kernel, and gives each piece of HTML as it appears."""
    api, headers = f"127.0.0.1:{port}{BASE}api/kernels", {"authorization": f"token {TOKEN}"}
    kernel = httpx2.post(f"http://{api}", headers=headers, trust_env=False, timeout=60).json()["id"]
    with connect(f"ws://{api}/{kernel}/channels", additional_headers=headers, proxy=None) as channels:
        header = {"msg_id": uuid.uuid4().hex, "msg_type": "execute_request", "version": "5.3"}
        message = {"header": header, "parent_header": {}, "metadata": {}, "channel": "shell"}
        channels.send(json.dumps(message | {"content": {"code": code, "silent": False}}))
        while True:
            reply = json.loads(channels.recv(120))
            assert reply["msg_type"] != "error", reply["content"]
            if "text/html" in reply["content"].get("data", {}):
                yield reply["content"]["data"]["text/html"]


def cell_in_browser(browser, port, html):
    """The output on a page of Jupyter's, in a browser that knows the server by a name as a hub has."""
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.goto(f"http://classroom.test:{port}{BASE}?token={TOKEN}")
    page.evaluate("(html) => { document.body.innerHTML = html; }", html)
    return page, page.frame_locator("iframe")


def test_show_through_jupyters_proxy(jupyter, browser):
    html = next(outputs(jupyter, SHOW))
    page, cell = cell_in_browser(browser, jupyter, html)
    with page.context:
        expect(cell.locator("[data-step]").first).to_have_attribute("data-step", "77")
        cell.get_by_role("button", name="Step", exact=True).click()
        expect(cell.locator("[data-step]").first).to_have_attribute("data-step", "78")

    # Even the same account, with no proxy between, finds no library folder.
    port, secret = re.search(f'src="{BASE}proxy/(\\d+)/(\\w+)/#e=', html).groups()
    with httpx2.Client(base_url=f"http://127.0.0.1:{port}/", trust_env=False) as client:
        assert (
            client.get("api/library").json() == client.get(f"{secret}/api/library").json() == {"cards": None}
        )
        assert client.get("api/catalog", headers={"host": "hub.test"}).status_code == 403


def test_watch_through_jupyters_proxy(jupyter, browser):
    page, cell = cell_in_browser(browser, jupyter, next(outputs(jupyter, WATCH)))
    with page.context:
        expect(cell.locator("[data-step]").first).to_have_attribute("data-step", "5")


@pytest.fixture
def fresh_server(monkeypatch):
    """This process has no server of its own yet, and the one that it gets ends with the test."""
    started = []
    monkeypatch.setattr(hosting, "_started", started)
    yield
    for process, _ in started:
        process.kill()
        process.wait()


def test_a_hub_names_its_base_url_and_may_lack_the_proxy(fresh_server, monkeypatch, capsys):
    monkeypatch.setenv("JUPYTERHUB_SERVICE_PREFIX", BASE)
    monkeypatch.setattr("webbrowser.open", pytest.fail)
    assert re.match(f"{BASE}proxy/\\d+/\\w+/#e=", bellmaze.show().url)
    assert "administrator" not in bellmaze.show()._repr_html_()
    monkeypatch.setattr(cells, "has_jupyter_proxy", lambda: False)
    assert "install jupyter-server-proxy" in bellmaze.show()._repr_html_()
    with bellmaze.watch(bellmaze.make_env("cliff")) as env:  # as in a hub's terminal
        assert env.url.startswith(BASE)
        assert env.url in capsys.readouterr().err


# Colab's proxy gives the server a Host of its own network, while Origin stays the browser's.
COLABS_PROXY = """location / {
  proxy_pass http://127.0.0.1:%d; proxy_http_version 1.1; proxy_set_header Host runtime.internal;
  proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection $http_connection;
}"""
# A browser that blocks third-party cookies gives a page in Colab's frames no storage.
NO_STORAGE = """
for (const name of ["localStorage", "sessionStorage"])
  Object.defineProperty(window, name, { get() { throw new DOMException("denied", "SecurityError"); } });
indexedDB.open = () => { throw new DOMException("denied", "SecurityError"); };
"""


def test_show_and_watch_through_a_mock_of_colab(fresh_server, monkeypatch, browser, tmp_path, capsys):
    from IPython.core.interactiveshell import InteractiveShell

    frames = []

    def serve_kernel_port_as_iframe(port, path="/", width="100%", height="400", cache_in_notebook=False):
        frames.append(SimpleNamespace(port=port, path=path, height=height))

    output = SimpleNamespace(serve_kernel_port_as_iframe=serve_kernel_port_as_iframe)
    monkeypatch.setitem(sys.modules, "google.colab", SimpleNamespace(output=output))
    monkeypatch.setitem(sys.modules, "google.colab.output", output)
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # which the shell replaces
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setattr("bellmaze.homework.watching.STARTING", 0)
    shell = InteractiveShell.instance()
    shell.kernel = object()
    try:
        shell.run_cell(SHOW).raise_error()
        shell.run_cell(WATCH.replace("env.close()", "None")).raise_error()
    finally:
        shell.cleanup()
        InteractiveShell.clear_instance()
    shown, watched = frames
    assert (shown.port, shown.height) == (watched.port, "680")
    assert "127.0.0.1" not in capsys.readouterr().err

    with Proxies(tmp_path) as proxies, browser.new_context() as context, shell.user_ns["env"]:
        port = proxies.start_nginx(COLABS_PROXY % shown.port)
        context.add_init_script(NO_STORAGE)
        page = context.new_page()
        for frame, step in (shown, "77"), (watched, "5"):
            page.set_content(f'<iframe width=1200 height=680 src="http://classroom.test:{port}{frame.path}">')
            board = page.frame_locator("iframe").locator("[data-step]").first
            expect(board).to_have_attribute("data-step", step)


def test_a_scripts_server_reads_no_input_and_ends_after_the_script(tmp_path):
    """A thread that reads standard input hangs numpy's import on Windows."""
    script = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    (tmp_path / "quick.py").write_text(
        "import runpy, sys, time\n"
        "sleep, sys.stdin = time.sleep, None\n"
        "time.sleep = lambda seconds: sleep(seconds / 20)\n"
        "runpy.run_module('bellmaze.cli.companion', run_name='__main__')"
    )
    command = [sys.executable, tmp_path / "quick.py", str(script.pid)]
    with script, subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as companion:
        try:
            url = re.search(r"http://\S+/", companion.stdout.readline())[0]
            companion.stdout.close()
            while httpx2.get(f"{url}healthz", trust_env=False, timeout=60).json()["status"] != "ready":
                with pytest.raises(subprocess.TimeoutExpired):
                    companion.wait(0.2)
            script.kill()  # and nobody reaps it
            assert companion.wait(60) == -signal.SIGTERM
        finally:
            companion.kill()
