"""Pictures of mazes. Each is read rightly, or is refused with the way to settle it."""

import struct
import subprocess
import sys
import zlib
from io import BytesIO

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure
from PIL import Image, ImageDraw, ImageFont, ImageOps

from bellmaze import InputError
from bellmaze.formats import Ambiguous, read
from tests.formats.drawn import as_grid, as_rows, blocks, field, lines, marked, perfect, saved, solution

SMOOTH = Image.Resampling
DOORS = perfect(7, 10)
MARKED = marked(perfect(7, 10, doors=False))
FIELD = marked(field(12, 15), inset=0)
ROOM = ["#" * 14, *(f"#{row}#" for row in field(9, 12, density=0.15)), "#" * 14]


def rows(picture, **options):
    return read(saved(picture) if isinstance(picture, Image.Image) else picture, **options).to_dict()["rows"]


def scaled(image, factor, resample):
    return image.resize((round(image.width * factor), round(image.height * factor)), resample)


def ruled(maze, colour):
    image = blocks(maze, 20)
    for r, c in np.ndindex(len(maze), len(maze[0])):
        ImageDraw.Draw(image).rectangle((20 * c, 20 * r, 20 * c + 19, 20 * r + 19), outline=colour)
    return image


def titled(image):
    image = ImageOps.expand(image, 45, "white")
    ImageDraw.Draw(image).text((45, 8), "Maze 12", fill="black", font=ImageFont.load_default(20))
    return image


def plotted(maze, colours):
    figure = Figure()
    figure.subplots().imshow(as_grid(maze) == "#", cmap=colours)
    file = BytesIO()
    figure.savefig(file)
    return file.getvalue()


def animated(*images):
    return saved(images[0], "GIF", save_all=True, append_images=images[1:])


WAYS = {
    "a pixel a cell": lambda maze: blocks(maze),
    "bmp": lambda maze: saved(blocks(maze, 2), "BMP"),
    "gif": lambda maze: saved(blocks(maze, 7), "GIF"),
    "webp": lambda maze: saved(blocks(maze, 12), "WEBP"),
    "jpeg": lambda maze: saved(blocks(maze, 11), "JPEG", quality=40),
    "cmyk": lambda maze: saved(blocks(maze, 16).convert("CMYK"), "JPEG"),
    "palette": lambda maze: blocks(maze, 5).quantize(),
    "by 2.5": lambda maze: blocks(maze, 2.5),
    "by 7.3": lambda maze: blocks(maze, 7.3),
    "bilinear": lambda maze: blocks(maze, 9.4, SMOOTH.BILINEAR),
    "lanczos": lambda maze: blocks(maze, 17, SMOOTH.LANCZOS),
    "shrunk": lambda maze: scaled(blocks(maze, 20), 0.31, SMOOTH.BICUBIC),
    "stretched": lambda maze: blocks(maze).resize((640, 480), SMOOTH.NEAREST),
    "white margin": lambda maze: ImageOps.expand(blocks(maze, 10), 23, "white"),
    "grey margin": lambda maze: ImageOps.expand(blocks(maze, 10), 30, "gray"),
    "brown on ivory": lambda maze: blocks(maze, 6, wall="saddlebrown", floor="ivory"),
    "black ruling": lambda maze: ruled(maze, "black"),
    "pale ruling": lambda maze: ruled(maze, "#ccc"),
}


@pytest.mark.parametrize("maze", [DOORS, MARKED, FIELD, ROOM], ids=["doors", "marked", "field", "room"])
@pytest.mark.parametrize("way", WAYS)
def test_blocks(way, maze):
    assert rows(WAYS[way](maze)) == maze


LINED = {
    "hairlines": lambda maze: lines(maze, 10, 1),
    "thick": lambda maze: lines(maze, 20, 8),
    "white on black": lambda maze: ImageOps.expand(lines(maze, ink="white", paper="black"), 9, "black"),
    "smoothed": lambda maze: scaled(lines(maze), 0.7, SMOOTH.LANCZOS),
    "enlarged": lambda maze: scaled(lines(maze, 12, 1), 1.5, SMOOTH.NEAREST),
    "small jpeg": lambda maze: saved(lines(maze, 11, 3), "JPEG", quality=90),
    "titled jpeg": lambda maze: saved(titled(lines(maze, 24)), "JPEG", quality=60),
}


@pytest.mark.parametrize("maze", [DOORS, MARKED], ids=["doors", "marked"])
@pytest.mark.parametrize("way", LINED)
def test_narrow_walls_become_cells(way, maze):
    assert rows(LINED[way](maze)) == maze


@pytest.mark.parametrize("maze", [["S.G"], ["S.#", "..G"], ["#####", "#...#", "#...#", "#####"]])
@pytest.mark.parametrize("scale", [1, 30])
def test_small_mazes(maze, scale):
    assert rows(blocks(maze, scale)) == maze


def test_the_doors_of_four_rooms_are_no_narrow_walls():
    grid = np.full((19, 19), ".")
    grid[::6] = grid[:, ::6] = "#"
    grid[3::6, 6:-1:6] = grid[6:-1:6, 2::6] = "."
    assert rows(blocks(as_rows(grid))) == rows(blocks(as_rows(grid), 9)) == as_rows(grid)


def test_a_drawn_solution_is_floor():
    painted = as_grid(MARKED)
    painted[tuple(zip(*solution(MARKED)[1:-1], strict=True))] = "*"
    assert rows(blocks(as_rows(painted), 8)) == rows(lines(MARKED, 20, path="blue")) == MARKED


def test_light_walls_are_told_by_the_shape_of_the_maze():
    inverted = blocks(DOORS, 8, wall="white", floor="black")
    assert rows(inverted) == rows(ImageOps.expand(inverted, 20, "black")) == DOORS


@pytest.mark.parametrize("seed", range(8))
def test_a_margin_of_one_cell_is_told_from_an_outer_wall(seed):
    for maze in perfect(4, 4, seed), perfect(4, 4, seed, doors=False):
        for picture in blocks(maze), blocks(maze, wall="white", floor="black"):
            paper = picture.getpixel((1, 1))
            for drawn in picture, ImageOps.expand(picture, 1, paper):
                try:
                    found = [rows(drawn)]
                except Ambiguous as doubt:
                    found = [world.to_dict()["rows"] for _, world in doubt.readings]
                assert maze in found


def test_plots():
    assert rows(plotted(ROOM, "binary")) == ROOM
    assert rows(plotted(DOORS, "viridis")) == DOORS
    assert rows(plotted(perfect(25, 25), "binary")) == perfect(25, 25)


@pytest.mark.parametrize("seed", range(3))
def test_a_plot_whose_outer_wall_is_as_white_as_the_page(seed):
    maze = perfect(7, 10, seed, doors=False)
    assert rows(plotted(maze, "gray")) == maze


def test_a_plot_that_does_not_show_its_wall_is_asked_about():
    maze = field(10, 12)
    with pytest.raises(Ambiguous, match="wall='dark' or wall='light'") as doubt:
        read(plotted(maze, "viridis"))
    assert (
        doubt.value.readings[1][1].to_dict()["rows"] == rows(plotted(maze, "viridis"), wall="light") == maze
    )


@pytest.mark.parametrize("ink", [0, 255])
def test_walls_on_a_transparent_ground(ink):
    image = Image.new("LA", blocks(DOORS, 4).size, ink)
    image.putalpha(ImageOps.invert(blocks(DOORS, 4).convert("L")))
    assert rows(image) == DOORS


@pytest.mark.parametrize(("kind", "white"), [(np.uint16, 65535), (np.uint16, 1000), (np.uint8, 1), (bool, 1)])
def test_depths(kind, white):
    assert rows(Image.fromarray(((as_grid(DOORS) != "#") * white).astype(kind))) == DOORS


def test_a_photo_is_turned_upright():
    exif = Image.Exif()
    exif[0x0112] = 6  # to be shown turned clockwise
    assert rows(saved(blocks(MARKED, 16).rotate(90, expand=True), "JPEG", exif=exif)) == MARKED


def test_animations():
    assert rows(animated(lines(MARKED), lines(MARKED, path="blue"))) == MARKED
    assert rows(animated(blocks(["#" * 21] * 15, 5), blocks(DOORS, 5))) == DOORS
    two = animated(blocks(DOORS, 5), blocks(MARKED, 5))
    with pytest.raises(Ambiguous, match="--frame first or --frame last"):
        read(two)
    assert (rows(two, frame="first"), rows(two, frame="last")) == (DOORS, MARKED)


def test_the_user_corrects_the_cell_size():
    assert rows(blocks(["#.", ".."], 20), cell=10) == ["##..", "##..", "....", "...."]
    assert rows(ImageOps.expand(blocks(DOORS, 10.6), 7, "white"), cell=11) == DOORS
    assert rows(lines(DOORS), cell=16) == DOORS


def test_marks_of_other_colours():
    picture = blocks(MARKED, 8, start="blue", goal="green")
    with pytest.raises(InputError, match=r"some cells are blue.* start='green', goal='red'"):
        rows(picture)
    assert rows(picture, start="blue", goal="green") == MARKED
    with pytest.raises(InputError, match="goal: no cell is marked in red"):
        rows(picture, goal="red")


def test_several_red_cells_may_be_goals_or_traps():
    maze = ["#######", "#S.G..#", "#.#.#.#", "#G...G#", "#######"]
    with pytest.raises(InputError, match="some cells are red"):
        rows(blocks(maze, 10))
    assert rows(blocks(maze, 10), goal="red") == maze


def rings():
    image = Image.new("RGB", (300, 300), "white")
    for inset in range(10, 140, 22):
        ImageDraw.Draw(image).arc((inset, inset, 300 - inset, 300 - inset), inset, inset + 330, "black", 4)
    return image


def with_size(width, height):
    """A PNG whose header claims that size."""
    png = saved(Image.new("1", (1, 1)))
    header = b"IHDR" + struct.pack(">II", width, height) + png[24:29]
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


@pytest.mark.parametrize(
    ("picture", "message"),
    [
        (rings(), "no even grid.* --cell"),
        (blocks(DOORS, 10).rotate(4, SMOOTH.BICUBIC, expand=True, fillcolor="white"), "--cell"),
        (Image.fromarray(np.random.default_rng(0).integers(0, 256, (99, 99), np.uint8)), "--cell"),
        (blocks(MARKED, 10, start="gray"), "such as 1,1, are neither wall nor floor"),
        (Image.new("RGB", (9, 9), "white"), "all of one colour"),
        (blocks(field(513, 40)), "513×40 cells; the limit is 512"),
        (with_size(7000, 7000), "7,000×7,000 pixels; the limit is 40 million"),
        (with_size(10**5, 10**5), "the limit is 40 million"),
        (saved(blocks(DOORS, 9))[:200], "damaged or cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(picture, message):
    with pytest.raises(InputError, match=message):
        rows(picture)


def test_the_largest_picture_maze():
    maze = field(512, 512)
    assert rows(blocks(maze)) == rows(blocks(maze, 2)) == maze


@settings(max_examples=100, derandomize=True, database=None, deadline=None)
@given(
    st.integers(1, 9),
    st.integers(1, 9),
    st.integers(1, 9),
    st.randoms(),
    st.sampled_from([None, 1, 3.3, 500]),
)
def test_any_picture_is_a_world_or_an_input_error(height, width, scale, rng, cell):
    maze = ["".join(rng.choices("#.SG*", [5, 5, 1, 1, 1], k=width)) for _ in range(height)]
    try:
        outcome = rows(blocks(maze, scale), cell=cell)
    except InputError as error:
        outcome = str(error)
    assert outcome


def test_text_is_read_without_the_libraries_for_other_files():
    source = (
        "import sys, bellmaze.web.api, bellmaze; bellmaze.formats.read(b'S.G')\n"
        "print(sorted({'PIL.Image', 'openpyxl', 'filetype'} & sys.modules.keys()))"
    )
    assert subprocess.run([sys.executable, "-c", source], capture_output=True, text=True).stdout == "[]\n"
