"""Pictures and workbooks, by picker, drop and paste."""

from io import BytesIO

from openpyxl import Workbook
from PIL import Image
from playwright.sync_api import expect

from bellmaze.formats import read
from tests.formats.drawn import blocks, marked, perfect, saved

MAZE = marked(perfect(4, 6, doors=False))
SEND = """([kind, bytes, text]) => {
  const data = new DataTransfer();
  data.items.add(new File([new Uint8Array(bytes)], "maze.png", { type: "image/png" }));
  if (text) data.setData("text/plain", text);
  const options = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
  document.body.dispatchEvent(new (kind === "drop" ? DragEvent : ClipboardEvent)(kind, options));
}"""


def pick(app, name, content):
    app.page.get_by_role("button", name="Open:").click()
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    app.press("File").page.locator(".drop input").set_input_files(file)


def test_a_picture_is_corrected_in_its_preview(app):
    pick(app, "week 3.png", saved(blocks(MAZE, 10)))
    expect(app.page.get_by_text("9 × 13 cells")).to_be_visible()
    assert app.serious_findings() == []
    app.enter("Cell size in pixels", 5)
    expect(app.page.get_by_text("18 × 26 cells")).to_be_visible()
    app.enter("Cell size in pixels", "")
    expect(app.page.get_by_label("Cell size in pixels")).to_have_value("10")
    app.choose("Start", "red")
    expect(app.page.get_by_label("Goal", exact=True)).to_have_value("green")
    world = app.press("Use this maze").world()
    assert (world["name"], world["rows"]) == ("week 3", [row.translate({71: "S", 83: "G"}) for row in MAZE])


def test_a_picture_is_dropped_or_pasted_unless_it_comes_with_typed_cells(app):
    picture = list(saved(blocks(MAZE, 3)))
    for kind, text in ("drop", ""), ("paste", ""), ("paste", "maze.png"), ("paste", "S\t\t\n\t\tG\n"):
        app.page.evaluate(SEND, [kind, picture, text])
        expect(app.page.get_by_text("9 × 13 cells")).to_be_visible()
        app.close_dialog()
    app.page.evaluate(SEND, ["paste", picture, "S\t#\t\n\t\tG\n"])
    expect(app.page.get_by_role("button", name="Open:")).to_contain_text("Untitled")
    assert app.settle().world()["rows"] == ["S#.", "..G"]


def test_a_workbook_with_two_mazes_asks_which(app):
    book = Workbook()
    for title, row in ("Easy", "S.G"), ("Hard", "S.#G"):
        book.create_sheet(title).append(list(row))
    file = BytesIO()
    book.save(file)
    pick(app, "mazes.xlsx", file.getvalue())
    assert app.press("Hard").world()["rows"] == ["S.#G"]


def test_an_exported_picture_gives_its_maze_back_and_no_hidden_rule(visit, server):
    shown = {"rows": [MAZE[0].replace("#", "é", 1), *MAZE[1:]], "tiles": {"é": {"reward": -3}}}
    app = visit(server.link(world=shown | {"slip": 0.3}, algorithm="value-iteration", step=200))
    assert read(app.download("PNG")).to_dict() == shown | {"format": 1, "gamma": 0.9}


def test_a_screenshot_of_the_board_gives_its_walls_and_goal(visit, server):
    app = visit(server.link(world={"rows": MAZE}, algorithm="value-iteration", step=200))
    copy = saved(Image.open(BytesIO(app.download("PNG"))))
    assert read(copy).to_dict()["rows"] == [row.replace("S", ".") for row in MAZE]
