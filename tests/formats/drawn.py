"""Mazes, and pictures of them as people and programs make them."""

import random
from io import BytesIO

import numpy as np
from PIL import Image, ImageDraw

COLOURS = {"#": "black", ".": "white", "S": (0, 200, 0), "G": (230, 0, 0), "*": (40, 90, 255)}


def perfect(height, width, seed=0, doors=True):
    """A maze of height × width cells with a wall between and round them."""
    rng = random.Random(seed)
    grid = np.full((2 * height + 1, 2 * width + 1), "#")
    grid[1, 1] = "."
    trail = [(1, 1)]
    while trail:
        r, c = trail[-1]
        beside = [(r + 2, c), (r - 2, c), (r, c + 2), (r, c - 2)]
        fresh = [(y, x) for y, x in beside if 0 < y < 2 * height and 0 < x < 2 * width and grid[y, x] == "#"]
        if not fresh:
            trail.pop()
            continue
        y, x = rng.choice(fresh)
        grid[y, x] = grid[(r + y) // 2, (c + x) // 2] = "."
        trail.append((y, x))
    if doors:
        grid[0, 1] = grid[-1, -2] = "."
    return as_rows(grid)


def field(height, width, seed=0, density=0.25):
    """Scattered obstacles with no wall round them."""
    return as_rows(np.where(np.random.default_rng(seed).random((height, width)) < density, "#", "."))


def as_rows(grid):
    return ["".join(row) for row in grid]


def as_grid(rows):
    return np.array([list(row) for row in rows])


def marked(rows, inset=1):
    grid = as_grid(rows)
    grid[inset, inset] = "S"
    grid[-1 - inset, -1 - inset] = "G"
    return as_rows(grid)


def solution(rows):
    """The cells of the shortest way from S to G."""
    grid = as_grid(rows)
    start, goal = (tuple(np.argwhere(grid == mark)[0].tolist()) for mark in "SG")
    ways = {start: [start]}
    queue = [start]
    for r, c in queue:
        for y, x in (r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1):
            if 0 <= y < len(rows) and 0 <= x < len(rows[0]) and rows[y][x] != "#" and (y, x) not in ways:
                ways[y, x] = [*ways[r, c], (y, x)]
                queue.append((y, x))
    return ways[goal]


def blocks(rows, scale=1, resample=Image.Resampling.NEAREST, **colours):
    palette = COLOURS | {
        {"wall": "#", "floor": ".", "start": "S", "goal": "G"}[k]: v for k, v in colours.items()
    }
    image = Image.new("RGB", (len(rows[0]), len(rows)))
    for symbol, colour in palette.items():
        image.paste(colour, mask=Image.fromarray(as_grid(rows) == symbol))
    return image.resize((round(image.width * scale), round(image.height * scale)), resample)


def lines(rows, cell=16, wall=2, ink="black", paper="white", path=None):
    """Narrow walls between wide cells, with a disc for each mark."""
    image = Image.new("RGB", (len(rows[0]) // 2 * cell + wall, len(rows) // 2 * cell + wall), paper)
    pen = ImageDraw.Draw(image)

    def span(index):
        return (
            (index // 2 * cell + wall, (index // 2 + 1) * cell - 1)
            if index % 2
            else (index // 2 * cell, index // 2 * cell + wall - 1)
        )

    if path:
        pen.line([(sum(span(c)) // 2, sum(span(r)) // 2) for r, c in solution(rows)], path, max(cell // 8, 1))
    for (r, c), symbol in np.ndenumerate(as_grid(rows)):
        (top, bottom), (left, right) = span(r), span(c)
        if symbol == "#":
            pen.rectangle((left, top, right, bottom), ink)
        elif symbol != ".":
            inset = cell // 6
            pen.ellipse((left + inset, top + inset, right - inset, bottom - inset), COLOURS[symbol])
    return image


def saved(image, format="PNG", **options):
    file = BytesIO()
    image.save(file, format, **options)
    return file.getvalue()
