import io
from xml.etree import ElementTree

from PIL import Image
from playwright.sync_api import expect

SVG = "{http://www.w3.org/2000/svg}"
ROOM = {"name": "<b>Tom & Jerry</b>", "rows": ["S..", "..G"]}


def test_a_study_of_ten_curves_is_saved_with_its_legend_and_axis_titles(visit, server):
    app = visit(server.link(world=ROOM)).press("Study")
    app.page.get_by_role("button", name="Design your own").click()
    expect(app.button("CSV")).to_be_enabled()
    app.enter("Seeds", 3).enter("Length", 20).choose("Vary", "alpha")
    app.enter("Values", "0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1")
    expect(app.page.get_by_role("row", name="α = 0.9").first).to_be_visible()
    app.settle().press("Curves")

    svg = ElementTree.fromstring(app.download("Chart as SVG"))
    texts = [text.text for text in svg.iter(f"{SVG}text")]
    assert texts[1].startswith("<b>Tom & Jerry</b>, mean of 3 seeds")
    assert "episode" in texts
    assert texts.count("Total reward per episode") == 2
    assert sum("α = " in text for text in texts) == 10
    curves = [path for path in svg.find(f"{SVG}g") if path.get("stroke")]
    assert len({(path.get("stroke"), path.get("stroke-dasharray")) for path in curves}) == 10
    assert {len(path.get("d").split()) for path in curves} == {2 * 20}


def test_a_chart_is_saved_from_its_own_corner(visit, server):
    app = visit(server.link(world=ROOM)).advance(200).press("Save this chart")
    with app.page.expect_download() as saving:
        app.button("Chart as PNG").click()
    picture = Image.open(io.BytesIO(saving.value.path().read_bytes())).convert("RGB")
    first_curve = (0x1F, 0x68, 0xB5)
    assert {colour: n for n, colour in picture.getcolors(10**6)}[first_curve] > picture.width
