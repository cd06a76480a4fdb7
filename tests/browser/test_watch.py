import subprocess
import sys

import pytest
from playwright.sync_api import expect

SCRIPT = """
import sys
import numpy as np
import bellmaze

env = bellmaze.make_env({"rows": ["S.#", "..G"], "name": "<b>Mine</b>"})
Q = np.zeros((5, 4))
Q[0] = [1.25, 0, 0, 0]
env = bellmaze.watch(env, q=Q, server=sys.argv[1], browser=False)
print(env.url, flush=True)
link = env._watcher.link
link.wait(lambda: link.orders.paused and link.orders.speed == 120, 60)
env.reset()
for step in range(100_000):
    env.step(0)
    Q[0, 1] = step + 2
Q[:] = bellmaze.solve(env.world.replace(gamma=0.5)).to_numpy("q")
"""


@pytest.fixture
def script(server):
    command = [sys.executable, "-c", SCRIPT, server.url]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        yield process
        process.kill()


def test_a_separate_scripts_q_table_appears_on_the_board(script, visit):
    url = script.stdout.readline().strip()
    app = visit(url)
    expect(app.page.locator("header.top")).to_contain_text("<b>Mine</b>")
    app.drag((0, 0))
    inspector = app.page.get_by_role("region", name="Inspector")
    expect(inspector).to_contain_text("worth 1.25 · exact 6.2")
    expect(app.page.get_by_role("region", name="Against the exact answer")).to_contain_text("1 of 4")

    # The faster speed tells the script that the pause has reached it.
    app.page.keyboard.press("Space")
    expect(app.button("Play")).to_be_visible()
    app.page.get_by_role("slider", name="Speed").press("ArrowRight")
    app.press("Step").page.keyboard.press("ArrowRight")
    app.expect_step(2)
    expect(inspector).to_contain_text("worth 3 ·")
    assert app.serious_findings() == []
    app.press("More layers", "The board as a table…")
    expect(app.page.get_by_role("dialog").get_by_role("row").nth(1)).to_contain_text("0,0S3")

    app.page.close()
    assert script.wait(60) == 0
    expect(visit(url).page.get_by_text("The table fits γ = 0.5")).to_be_visible()


def test_the_api_docs_work_with_nothing_from_elsewhere(browser, server):
    with browser.new_context() as context:
        page, asked, errors = context.new_page(), [], []
        page.on("request", lambda request: asked.append(request.url))
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.goto(f"{server.url}docs")
        page.get_by_text("/solve", exact=True).click()
        page.get_by_role("button", name="Execute").click()
        expect(page.locator(".live-responses-table")).to_contain_text("start_value")
    assert all(url.startswith((server.url, "data:", "blob:")) for url in asked)
    assert errors == []
