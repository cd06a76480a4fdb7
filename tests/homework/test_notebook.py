import json
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import bellmaze

EXAMPLES = Path(__file__).parents[2] / "examples"
NAME = r"<script>$\nope{$"
GRAPH = {"name": NAME, "states": {NAME: {NAME: [[0.5, NAME, 0], [0.5, "end", 1]]}, "end": {}}}


def subjects(source):
    world = bellmaze.load(source)
    return world, bellmaze.solve(world), bellmaze.Run(world, "q-learning").advance(episodes=3)


@pytest.mark.parametrize("source", [{"name": NAME, "rows": ["S.#", "R.G"]}, GRAPH])
def test_they_draw_themselves_and_names_stay_text(source):
    for subject in subjects(source):
        assert subject.plot().get_suptitle().startswith(NAME)
        assert re.fullmatch(r'<img src="data:image/png;base64,[^"]+" alt="[^"<]+">', subject._repr_html_())


def test_tables_come_as_arrays():
    world = bellmaze.load(["S.#", "..G"])
    for result in (bellmaze.solve(world), bellmaze.Run(world, "value-iteration").advance(sweeps=20)):
        np.testing.assert_allclose(result.to_numpy(), [6.2, 8, 8, 10, 0])
        np.testing.assert_allclose(result.to_numpy(grid=True), [[6.2, 8, np.nan], [8, 10, 0]])
        np.testing.assert_allclose(result.to_numpy("q")[3], [6.2, 8, 6.2, 10])
        np.testing.assert_allclose(result.to_numpy("policy", grid=True)[0, 0], [0, 0.5, 0, 0.5])


def test_the_page_in_a_cell_opens_the_run_where_it_stands():
    run = bellmaze.Run("cliff", "sarsa").advance(77)
    page = bellmaze.show(run, server="localhost:8000")
    assert page._repr_html_().startswith('<iframe src="http://localhost:8000/#e=')
    assert bellmaze.restore(page.url).to_dict() == run.to_dict()
    with pytest.raises(bellmaze.InputError, match="height"):
        bellmaze.show(run, height='1" onload="')


def test_the_q_learning_example():
    command = [sys.executable, EXAMPLES / "q_learning.py"]
    no_browser = {"PATH": "", "BROWSER": "", "DISPLAY": "", "WAYLAND_DISPLAY": ""}
    done = subprocess.run(command, env=os.environ | no_browser, capture_output=True, text=True, check=True)
    assert "Watch your agent at http://127.0.0.1:" in done.stderr
    assert "is optimal" in done.stdout or done.stdout.startswith("Right")


def test_the_stable_baselines_example():
    pytest.importorskip("stable_baselines3")
    assert runpy.run_path(str(EXAMPLES / "stable_baselines.py"))["report"].optimal


def test_the_notebook_example():
    names = {}
    for cell in json.loads((EXAMPLES / "study.ipynb").read_text(encoding="utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    assert names["best"].start_value == -13
    assert names["study"]._repr_html_()
    assert names["study"].plot()._repr_png_().startswith(b"\x89PNG")
