from playwright.sync_api import expect

import bellmaze
from bellmaze.world.presets import presets


def foundations(visit, server, world):
    return visit(server.link(world=world, algorithm="value-iteration", view={"page": "chains"}))


def test_the_lecture_chain_from_matrix_to_values(visit, server):
    app = foundations(visit, server, presets()["lecture-chain"].world)
    panel = app.page.get_by_role("region", name="Foundations")
    app.page.get_by_role("button", name="State B").hover()
    expect(panel).to_contain_text("P(B, A) = 0.2")

    app.enter("From A to B", 0.4)
    expect(panel).to_contain_text("add up to 1.1, not 1")
    app.press("Path", "Matrix").enter("From A to A", 0.5)
    assert app.world()["states"]["A"]["step"] == [[0.5, "A", 1], [0.4, "B", 0], [0.1, "C", 0]]

    app.press("Undo", "Distribution", "+1", "+1")
    expect(panel.get_by_role("row", name="A 0.45 0.354")).to_be_visible()
    app.press("Path", "Run")
    expect(app.page.get_by_label("Steps", exact=True)).not_to_have_value("0")
    app.press("Stop", "Values")
    expect(panel).to_contain_text("= 3.92")
    app.enter("γ discount, exactly", 1)
    expect(panel).to_contain_text("I − P has no inverse")


def test_a_large_maze_gets_a_window_and_a_count(visit, server):
    app = foundations(visit, server, {"rows": ["." * 200] * 200})
    panel = app.page.get_by_role("region", name="Foundations")
    expect(panel).to_contain_text("40,000 × 40,000")
    app.drag((100, 100))
    expect(panel).to_contain_text("(100,100, 99,100) = 0.25 × 1 = 0.25")
    app.press("Tree")
    expect(panel.get_by_role("img", name="A tree whose 16 leaves lie in 9 cells")).to_be_visible()
    app.enter("Depth", 30)
    expect(panel).to_contain_text(f"{4**30:,}")


def test_the_matrix_takes_fractions_and_keeps_the_states_reward(visit, server):
    app = visit(server.link(world=bellmaze.load("student-mrp").to_dict(), view={"page": "chains"}))
    app.press("Matrix").enter("From class1 to facebook", 0).enter("From class1 to sleep", "1/2")
    outcomes = next(iter(app.world()["states"]["class1"].values()))
    assert {to: (p, reward) for p, to, reward in outcomes if p} == {"class2": (0.5, -2), "sleep": (0.5, -2)}

    entry = app.page.get_by_label("From class1 to sleep")
    app.enter("From class1 to sleep", "half")
    expect(app.page.get_by_role("alert")).to_contain_text("“half” is not a number")
    entry.press("ArrowUp")
    expect(entry).to_have_value("0.51")
