"""A hidden tab, a full storage, a proxy, and names that look like code."""

import contextlib
import csv
import io
import json
import socket
import socketserver
import threading
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

import bellmaze

PREFIX = "/course/rl/"
MARKUP, FORMULA = "<img src=x id=planted>", '=HYPERLINK("x")'

# A headless tab is always visible. Hiding one tells the page so, and holds back its animation frames.
HIDE = """() => {
    const [request, held] = [requestAnimationFrame, []];
    const become = (hidden) => {
        Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
        document.dispatchEvent(new Event("visibilitychange"));
    };
    window.requestAnimationFrame = (callback) => held.push(callback);
    window.unhide = () => {
        window.requestAnimationFrame = request;
        become(false);
        for (const callback of held) request(callback);
    };
    become(true);
}"""
# Until `sessionStorage.room` is set, IndexedDB refuses every write, also after a reload.
FILL = """
    const put = IDBObjectStore.prototype.put;
    IDBObjectStore.prototype.put = function (...written) {
        if (!sessionStorage.room) throw new DOMException("full", "QuotaExceededError");
        return put.apply(this, written);
    };
"""
CUT = "() => { WebSocket.prototype.send = function () { this.close(); }; }"


class Forwarder(socketserver.StreamRequestHandler):
    """Strips the prefix from one request, and then carries bytes both ways."""

    rbufsize = 0

    def handle(self):
        head = "".join(line.decode() for line in iter(lambda: self.rfile.readline() or b"\r\n", b"\r\n"))
        if not head:
            return
        if not head.split()[1].startswith(PREFIX):
            self.server.strays.append(head.split()[1])
            return
        head = head.replace(PREFIX, "/", 1).replace("Connection: keep-alive", "Connection: close")
        with socket.create_connection(("127.0.0.1", self.server.target)) as inside:
            inside.sendall(f"{head}\r\n".encode())
            threading.Thread(target=carry, args=(self.connection, inside), daemon=True).start()
            carry(inside, self.connection)


def carry(source, sink):
    with contextlib.suppress(OSError):
        while data := source.recv(2**16):
            sink.sendall(data)
        sink.shutdown(socket.SHUT_WR)


@pytest.fixture
def proxied(server):
    """The server's address under a path. A request that leaves that path fails the test."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Forwarder) as proxy:
        proxy.target, proxy.strays, proxy.daemon_threads = server.port, [], True
        threading.Thread(target=proxy.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{proxy.server_address[1]}{PREFIX}"
        proxy.shutdown()
    assert proxy.strays == []


def test_a_run_goes_on_in_a_hidden_tab_which_is_sent_no_frames(visit, server):
    app = visit(server.link(world={"rows": ["S.G"]}, view={"speed": 1000})).press("Play")
    app.page.evaluate(HIDE)
    app.page.wait_for_timeout(500)
    last_drawn = app.step
    app.page.wait_for_timeout(500)
    assert app.step == last_drawn
    app.page.evaluate("unhide()")
    expect(app.board).not_to_have_attribute("data-step", str(last_drawn))
    step = app.press("Pause").step
    assert app.table("Q") == bellmaze.Run({"rows": ["S.G"]}, "q-learning").advance(step).to_dict()["q"]


def test_a_full_storage_is_told_and_loses_nothing(app):
    warning = app.page.get_by_text("storage is full")
    app.page.on("dialog", lambda dialog: dialog.accept())  # whether to leave, with work unsaved
    app.page.add_init_script(FILL)
    app.page.reload()
    drawn = app.settle().advance(40).press("Wall").drag((4, 1)).world()
    expect(warning).to_be_visible()
    assert bellmaze.restore(json.loads(app.download("Experiment file"))).world.to_dict() == drawn

    app.page.evaluate("location.hash = 'lesson=return'")
    expect(app.page.locator(".show")).to_have_attribute("aria-busy", "false")
    app.page.go_back()
    app.expect_step(40)
    app.page.reload()
    assert app.settle().expect_step(40).world() == drawn
    expect(warning).to_be_visible()

    app.page.evaluate("sessionStorage.room = 1")
    app.advance(2)
    expect(warning).to_be_hidden()
    app.page.evaluate("localStorage.clear()")  # so that only IndexedDB has it
    app.page.reload()
    assert app.settle().expect_step(42).world() == drawn


def test_a_silent_network_is_noticed_and_what_was_changed_meanwhile_arrives(visit, server):
    app = visit(server.link(world={"rows": ["S..", "..G"]}, step=10)).press("Wall")
    app.page.context.set_offline(True)
    epsilon = app.page.get_by_label("ε exploration, exactly")
    epsilon.fill("0.9")
    epsilon.press("Tab")
    expect(app.page.get_by_text("The connection is lost")).to_be_visible()
    app.page.mouse.click(*app.point(0, 1))
    app.button("Share").click()
    expect(app.page.get_by_text("lack your latest changes")).to_be_visible()

    app.page.context.set_offline(False)
    expect(app.page.get_by_text("It holds the world")).to_be_visible()
    (edit,) = json.loads(app.close_dialog().settle().download("Experiment file"))["edits"]
    assert (edit["parameters"], edit["world"]["cells"]) == ([{"epsilon": 0.9}], [[0, 1, "#"]])


def test_a_slow_link_outlasts_a_reload_and_can_be_stopped(app, server):
    rows = ["S...", "...G"]
    slow = server.link(world={"rows": rows}, step=10**11)
    app.press("Wall").page.evaluate("address => { location.href = address }", slow)
    expect(app.page.get_by_text("Opening the experiment")).to_be_visible()
    app.page.reload()
    expect(app.page.get_by_text("Opening the experiment")).to_be_visible()
    assert app.press("Stop here").world()["rows"] == rows


def test_what_was_changed_without_a_connection_survives_a_reload(visit, server):
    graph = {"states": {"a": {"go": [[1, "b", 1]]}, "b": {}}}
    app = visit(server.link(world=graph, step=10)).press("Edit")
    app.page.evaluate(CUT)
    app.button("Step").click()
    expect(app.page.get_by_text("The connection is lost")).to_be_visible()
    app.enter("Reward 1", 7).press("Edit").enter("ε exploration, exactly", 0.9)
    app.page.reload()
    saved = bellmaze.restore(json.loads(app.settle().download("Experiment file")))
    assert saved.to_dict()["parameters"]["epsilon"] == 0.9
    assert saved.world.to_dict()["states"]["a"]["go"] == [[1, "b", 7]]


def test_a_slow_scene_says_so_and_its_request_ends_with_the_lesson(app):
    app.page.route("**/api/lessons/stage*", lambda _: None)  # never answered
    app.page.evaluate("location.hash = 'lesson=return'")
    expect(app.page.get_by_text("Working out the scene")).to_be_visible()
    with app.page.expect_event("requestfailed"):
        app.button("Leave the lesson").click()
    expect(app.settle().page.get_by_text("Working out the scene")).to_have_count(0)


def test_reading_a_file_says_so_and_can_be_cancelled(app):
    before = app.world()
    app.page.route("**/api/read*", lambda _: None)  # never answered
    app.page.get_by_role("button", name="Open:").click()
    app.press("File").page.locator("input[type=file]").set_input_files(
        {"name": "slow.txt", "mimeType": "text/plain", "buffer": b"S.G"}
    )
    expect(app.page.get_by_text("Reading slow.txt")).to_be_visible()
    app.press("Cancel")
    expect(app.page.get_by_text("slow.txt")).to_have_count(0)
    assert app.close_dialog().world() == before


def test_the_page_a_study_and_the_docs_work_under_a_path(visit, proxied):
    app = visit(proxied).advance(25)
    assert app.link().startswith(f"{proxied}#e=")
    app.press("Study").page.get_by_role("button", name="Design your own").click()
    expect(app.settle().page.get_by_role("row", name="Q-learning")).to_be_visible()

    for address in ("docs", "api/docs"):
        app.page.goto(proxied + address)
        app.page.get_by_text("/solve", exact=True).click()
        with app.page.expect_response(f"{proxied}api/solve") as solving:
            app.button("Execute").click()
        assert solving.value.json()["values"]["1,1"] == pytest.approx(10)


def test_names_stay_text_on_every_page_and_in_every_export(visit, server):
    world = {
        "name": MARKUP,
        "states": {MARKUP: {FORMULA: [[1, FORMULA, 1]]}, FORMULA: {MARKUP: [[1, "end", 2]]}, "end": {}},
        "start": MARKUP,
        "observations": {FORMULA: {FORMULA: {MARKUP: 1}}},
    }
    study = {"shown": "own", "methods": [{"algorithm": "q-learning", "label": n} for n in (MARKUP, FORMULA)]}
    app = visit(server.link(world=world, algorithm="value-iteration", step=4, view={"study": study}))

    def cells(content):
        return {cell for row in csv.reader(io.StringIO(content.decode())) for cell in row}

    for table in ("Values", "Q", "Policy"):
        assert {MARKUP, f"'{FORMULA}"} <= cells(app.download(f"{table} as CSV"))
    assert not ElementTree.fromstring(app.download("SVG")).findall(".//{*}img")
    assert app.world()["name"] == MARKUP

    for button in ("Edit", "Foundations", "Path", "Distribution", "Values", "Tree", "Fog", "Study"):
        app.page.get_by_role("button", name=button, exact=True).last.click()
        expect(app.settle().page.locator("main")).to_contain_text("<img")
        expect(app.page.locator("#planted")).to_have_count(0)
    with app.page.expect_download() as saving:
        app.button("CSV").click()
    assert {MARKUP, f"'{FORMULA}"} <= cells(saving.value.path().read_bytes())
