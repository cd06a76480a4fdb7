import pytest
from playwright.sync_api import expect

from bellmaze.lessons.document import course
from bellmaze.lessons.staging import stage
from tests.browser.driving import Server

# Type is fitted just before a paint, so what overflows is given some paints to shrink.
SCROLLING = """async () => {
    const scrolling = () => [...document.querySelectorAll("html, .caption, .scroll, .side")]
        .filter((box) => box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1);
    for (let left = 300; left && scrolling().length; left--) await new Promise(requestAnimationFrame);
    return scrolling().map((box) => box.className);
}"""


def arrive(app, title=None):
    if title:
        expect(app.page.locator(".caption h2")).to_have_text(title)
    app.page.wait_for_function("() => !document.querySelector('[aria-busy=true]')")
    return app


def words(app):
    return app.page.locator(".scene-words p")


@pytest.mark.parametrize(("first", "last", "width"), [(0, 9, 1366), (9, 19, 1024)])
def test_a_clicker_walks_every_scene(visit, server, first, last, width):
    lessons = list(course().items())[first:last]
    app = visit(f"{server.url}#lesson={lessons[0][0]}", width=width, reduced_motion="reduce")
    page, truth = app.page, app.page.locator(".truth > b")
    page.on("console", lambda message: message.type == "error" and app.errors.append(message.text))
    page.keyboard.press("F5")
    for scene in (scene for _, lesson in lessons for scene in lesson.scenes):
        arrive(app, scene.title)
        assert "cannot be shown" not in words(app).inner_text()
        if scene.question:
            assert truth.count() == 0
            assert app.serious_findings() == [], scene.title
            page.keyboard.press("PageDown")
            expect(truth).to_be_visible()
            arrive(app)
        assert app.serious_findings() == [], scene.title
        assert page.evaluate(SCROLLING) == [], scene.title
        page.keyboard.press("PageDown")


def test_answers_are_checked_and_ties_are_right(visit, server):
    app = visit(f"{server.url}#lesson=policy-value-model&scene=4")
    verdict = app.page.locator(".truth")
    for guess, expected in [("9", "Not quite: 8"), ("8,0", "Right: 8")]:
        app.page.get_by_label("Your answer").fill(guess)
        app.page.keyboard.press("Enter")
        expect(verdict).to_contain_text(expected)
        app.page.keyboard.press("PageUp")
    for action in ("down", "right"):
        app.page.goto(f"{server.url}#lesson=optimality&scene=5")
        arrive(app, "From q* to the optimal policy").press(action)
        expect(verdict).to_contain_text("Right: down or right")
        app.page.wait_for_url("**&revealed")
    app.page.goto(f"{server.url}#lesson=value-iteration")
    arrive(app, "Take the best at once").drag((3, 6))
    expect(verdict).to_contain_text("Right: 3,6 or 4,5")
    app.expect_step(27)
    for _ in range(2):
        app.page.keyboard.press("PageUp")
    arrive(app, course()["policy-iteration"].scenes[-1].title)


def test_taking_over_and_leaving_spare_the_library(app):
    app.advance(25).page.reload()
    app.settle().press("Lessons").page.get_by_role("button", name="Policy iteration").click()
    arrive(app, "Begin with any policy").page.get_by_label("Scene", exact=True).last.select_option("2")
    arrive(app, "Improve: be greedy").expect_step(1269).press("Take over", "Return to the scene")
    arrive(app).press("Leave the lesson").expect_step(25)
    expect(app.my_experiments()).to_contain_text(["step 25"])
    expect(app.page.locator(".kept")).to_have_count(1)
    app.close_dialog()

    app.page.goto(f"{app.page.url}#lesson=policy-iteration&scene=3")
    arrive(app, "Improve: be greedy").press("Take over", "Step").expect_step(1270)
    app.press("Return to the scene").expect_step(1269)
    arrive(app).press("Leave the lesson").expect_step(1270)
    expect(app.my_experiments()).to_have_count(2)


def test_a_reload_and_a_restart_come_back_to_the_scene(visit):
    server = Server()
    try:
        app = visit(f"{server.url}#lesson=value-iteration&scene=2").expect_step(63)
        app.press("Present", "Reveal").expect_step(64).page.wait_for_url("**&revealed")
        app.page.reload()
        arrive(app, "One backup").expect_step(64)
        expect(app.button("Stop presenting")).to_be_visible()
        server.stop()
        expect(app.page.get_by_text("The connection is lost")).to_be_visible()
        app.page.keyboard.press("PageDown")
        server.start()
        arrive(app, "A wave from the goal").expect_step(297)
        expect(words(app)).to_have_text(stage(course()["value-iteration"].scenes[2]).text)
    finally:
        server.stop()


def test_a_teacher_writes_reorders_and_hands_out_a_lesson(app, visit):
    page, preview = app.page, app.page.get_by_role("region", name="Preview")
    app.advance(12).press("Lessons", "My lessons", "New lesson", "Add this moment")
    page.get_by_label("Text", exact=True).fill("<img src=x> after {stpe}")
    expect(preview).to_contain_text("Did you mean 'step'?")
    page.get_by_label("Text", exact=True).fill("<img src=x> after ")
    app.choose("Insert a live number in: Text", "step")
    expect(preview).to_contain_text("<img src=x> after 12")
    app.close_dialog().advance(8).press("Lessons", "Add this moment").choose("Ask for", "best")
    expect(preview).to_contain_text("Which action is best in 0,0?")
    assert app.serious_findings() == []
    app.press("Move earlier", "Hand out")
    link = page.get_by_label("Link to the lesson").input_value()
    with page.expect_download() as saving:
        app.button("Lesson file").click()

    student = arrive(visit(link), "Scene 2").expect_step(0).press("down").expect_step(20)
    expect(student.page.locator(".truth")).to_contain_text("Right")
    student.press("Next").expect_step(12)
    expect(words(student)).to_have_text("<img src=x> after 12")

    colleague = visit().press("Lessons", "My lessons")
    colleague.page.locator("input[type=file]").set_input_files(saving.value.path())
    expect(colleague.page.get_by_role("list", name="Scenes").get_by_role("button")).to_have_text(
        ["1. Scene 2", "2. Scene 1"]
    )
    colleague.press("Show").page.wait_for_url("**#mine=*")
    colleague.page.reload()
    arrive(colleague, "Scene 2")


@pytest.mark.parametrize(
    ("address", "complaint"),
    [("lesson=nope", "no lesson named"), ("l=AAAA", "damaged"), ("mine=x", "not in your library")],
)
def test_a_bad_address_leaves_the_playground(visit, server, address, complaint):
    app = visit(f"{server.url}#{address}")
    expect(app.page.get_by_role("alert")).to_contain_text(complaint)
    app.press("Step").expect_step(1)
