import pytest
from playwright.sync_api import expect

from bellmaze import compare
from bellmaze.studies import figure

ROOM = {"name": "Room", "rows": ["S..", "..G"]}


def pick(app, title):
    app.press("Study").page.get_by_role("button", name=title).click()
    expect(app.button("All studies")).to_be_visible()
    return app.settle()


def saved_csv(app):
    with app.page.expect_download() as saving:
        app.button("CSV").click()
    return saving.value.suggested_filename, saving.value.path().read_bytes().decode()


def test_one_click_gives_the_cliff_figure_and_another_its_boards(app):
    pick(app, "Is the best path worth the risk?")
    study = figure("cliff")
    assert saved_csv(app) == ("cliff-walking-study.csv", study.to_csv())
    final = study.report().curves[0].final.text.replace("-", "−")
    expect(app.page.get_by_role("row", name="SARSA")).to_contain_text(final)

    app.press("Watch it on the board")
    expect(app.page.locator("[data-step]")).to_have_count(2)
    expect(app.page.get_by_role("button", name="Open:")).to_contain_text("Cliff walking")


def test_an_own_study_starts_from_the_board_and_travels_in_a_link(visit, server):
    app = pick(visit(server.link(world=ROOM, algorithm="sarsa", parameters={"lam": 0.5})), "Design your own")
    app.enter("Seeds", 4).enter("Length", 20).choose("Measure", "length").press("Add a method")
    app.choose("Vary", "alpha").enter("Values", "0.2, 0.7")
    methods = [("sarsa", {"lam": 0.5}), "q-learning"]
    expected = compare(ROOM, methods, seeds=4, episodes=20, measure="length", vary={"alpha": [0.2, 0.7]})
    expect(app.page.get_by_role("img", name="Steps per episode against α")).to_be_visible()
    assert saved_csv(visit(app.link()))[1] == expected.to_csv()

    program = app.press("Python").page.get_by_label("Python program").input_value()
    names = {}
    exec(program.partition("print(study)")[0], names)
    assert names["study"].to_dict() == expected.to_dict()


def test_a_long_study_can_be_cancelled_and_a_bad_one_is_explained(visit, server):
    app = pick(visit(server.link(world=ROOM)), "Design your own").enter("Seeds", 1).enter("Length", 9000)
    seeds = app.page.get_by_label("Seeds", exact=True)
    seeds.fill("100000")
    seeds.press("Tab")
    expect(app.page.locator(".counter")).to_contain_text("of 100,000 seeds")
    app.press("Cancel")
    expect(app.page.locator(".counter")).to_contain_text("cancelled")
    expect(app.button("CSV")).to_be_enabled()
    counted = app.page.locator(".counter").inner_text()
    expect(app.page.get_by_text("mean of 100,000")).to_have_count(0)
    expect(app.press("Board", "Study").page.locator(".counter")).to_have_text(counted)

    app.enter("Seeds", 100_001)
    expect(app.page.get_by_role("alert")).to_contain_text("from 1 to 100,000")


def test_a_planner_takes_only_what_fits_it(visit, server):
    app = pick(visit(server.link(world=ROOM)), "Design your own").choose("Measure", "length")
    app.enter("Length", 30).choose("Algorithm", "value-iteration")
    expect(app.page.get_by_role("img", name="RMS error.")).to_be_visible()


@pytest.mark.parametrize(("width", "height", "scheme"), [(1366, 768, "light"), (390, 844, "dark")])
def test_it_fits_the_window_and_is_accessible(visit, width, height, scheme):
    app = visit(width=width, height=height, color_scheme=scheme).press("Study")
    expect(app.page.get_by_text("Design your own study")).to_be_visible()
    assert app.serious_findings() == []
    pick(app, "Design your own")
    assert app.serious_findings() == []
    size = app.page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]")
    assert size[0] == width
    assert size[1] == height or width < 860
