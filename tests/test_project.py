"""The project's own rules: the direction of imports, and docs that stay true."""

import ast
import json
import re
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

import bellmaze
from bellmaze.algorithms import registry
from bellmaze.cli import app
from bellmaze.world.presets import presets

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "server/bellmaze"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# A part may import from the rows below its own, and from its own row.
LAYERS = [
    {"__main__", "cli"},
    {"web"},
    {"lessons"},
    {"homework", "studies", "fog"},
    {"runs"},
    {"algorithms", "chains"},
    {"exact", "formats"},
    {"world"},
    {"errors", "jit", "notation", "progress"},
]


def test_imports_run_one_way():
    """Imports inside functions are left out: they are how a notebook or a script reaches up on demand."""
    depth = {part: row for row, parts in enumerate(LAYERS) for part in parts}
    upward = [
        f"{file.relative_to(PACKAGE)} imports {node.module}"
        for file in PACKAGE.rglob("*.py")
        if file != PACKAGE / "__init__.py"
        for node in ast.parse(file.read_bytes()).body
        if isinstance(node, ast.ImportFrom) and node.module.startswith("bellmaze.")
        if depth[node.module.split(".")[1]] < depth[file.relative_to(PACKAGE).parts[0].removesuffix(".py")]
    ]
    assert upward == []


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


EXAMPLES = "python algorithms approximation exact files fog foundations studies worlds"


@pytest.mark.parametrize("page", ["README.md", *(f"docs/{name}.md" for name in EXAMPLES.split())])
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "week3.csv").write_text("S,0,0\n0,1,0\n0,0,G\n")
    source = "\n".join(blocks(ROOT / page, "python"))
    assert "bellmaze." in source
    exec(source, {"bellmaze": bellmaze, "pasted_text": "S.G"})


def test_the_example_commands_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = blocks(ROOT / "docs/studies.md", "sh")[0].splitlines()
    assert {CliRunner().invoke(app, shlex.split(line)[1:]).exit_code for line in lines} == {0}
    assert (tmp_path / "out.csv").exists()


def test_the_example_worlds_open():
    worlds = [bellmaze.load(json.loads(block)) for block in blocks(ROOT / "docs/worlds.md", "json")]
    assert [world.model.shape for world in worlds] == [(2, 4), None]


def test_the_example_experiment_opens():
    run = bellmaze.restore(json.loads(blocks(ROOT / "docs/experiments.md", "json")[0]))
    assert (run.steps, run.world.to_dict()["rows"][0]) == (400, "S#.")


def test_links_between_pages_lead_somewhere():
    links = [
        (page, link) for page in PAGES for link in re.findall(r"\]\(([\w./-]+)[)#]", page.read_text("utf-8"))
    ]
    assert len(links) > 20
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []


def test_every_algorithm_and_preset_is_in_the_docs():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    assert [name for name in [*registry(), *presets()] if f"`{name}`" not in manual] == []
