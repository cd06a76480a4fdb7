"""The project's own rules: the direction of imports, and docs that stay true."""

import ast
import json
import re
from pathlib import Path

import pytest

import bellmaze
from bellmaze.algorithms import registry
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
    {"drawable", "errors", "jit", "progress"},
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


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(blocks(ROOT / page, "python")), names)
    assert names["run"].steps > 0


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
