"""The project's own rules: the direction of imports, and docs that stay true."""

import ast
import json
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from functools import cache
from graphlib import TopologicalSorter
from importlib.util import resolve_name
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
    {"jit", "memory"},
    {"compiler"},
    {"errors", "notation", "progress"},
]


def imports_in(source, package):
    """The full name of all that some source imports: inside functions too, and by relative names."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{origin}.{alias.name}" for alias in node.names)


@cache
def import_graph():
    """The modules that each module imports. The package's own `__init__` only lists the public names."""
    files = {}
    for file in PACKAGE.rglob("*.py"):
        files[".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")] = (
            file
        )
    del files["bellmaze"]
    graph = {}
    for module, file in files.items():
        names = imports_in(file.read_bytes(), ".".join(file.parent.relative_to(PACKAGE.parent).parts))
        graph[module] = {name if name in files else name.rpartition(".")[0] for name in names} & files.keys()
    return graph


def part_of(module):
    return module.split(".")[1]


def test_every_way_of_importing_is_counted():
    source = "import bellmaze.web\ndef late():\n    from ..runs import run\n    from bellmaze import cli"
    assert set(imports_in(source, "bellmaze.world")) == {"bellmaze.web", "bellmaze.runs.run", "bellmaze.cli"}


def test_imports_run_one_way():
    depth = {part: row for row, parts in enumerate(LAYERS) for part in parts}
    upward = [
        f"{module} imports {other}"
        for module, others in import_graph().items()
        for other in others
        if depth[part_of(other)] < depth[part_of(module)]
    ]
    assert upward == []


def test_no_modules_and_no_parts_import_each_other_in_a_circle():
    parts = defaultdict(set)
    for module, others in import_graph().items():
        parts[part_of(module)] |= set(map(part_of, others)) - {part_of(module)}
    for graph in import_graph(), parts:
        assert len(list(TopologicalSorter(graph).static_order())) >= len(graph)  # a circle raises CycleError


def test_the_core_of_learning_imports_nothing_of_showing():
    core = {module: others for module, others in import_graph().items() if ".algorithms.core." in module}
    assert len(core) > 10
    assert [
        (module, other) for module, others in core.items() for other in others if ".display" in other
    ] == []


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def run_fresh(source, folder):
    (folder / "example.py").write_text(source, "utf-8")
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "example.py"], cwd=folder, capture_output=True, check=False
    )
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


FOR_CONTRIBUTORS = {"architecture", "adding-an-algorithm"}
MODULES = {"bellmaze.web.schema"}  # named after `python -m`
EXAMPLES = "python algorithms approximation evaluation exact files fog foundations studies worlds"


@pytest.mark.parametrize("page", ["README.md", *(f"docs/{name}.md" for name in EXAMPLES.split())])
def test_the_examples_run_in_a_fresh_process(page, tmp_path):
    (tmp_path / "week3.csv").write_text("S,0,0\n0,1,0\n0,0,G\n")
    source = "\n".join(blocks(ROOT / page, "python"))
    assert "bellmaze." in source
    run_fresh(f"import bellmaze\npasted_text = 'S.G'\n{source}", tmp_path)


def test_every_dotted_name_in_the_docs_is_there_after_a_bare_import(tmp_path):
    """Importing one subpackage sets others on the package, so each is taken off before it is asked for."""
    manual = "".join(page.read_text("utf-8") for page in PAGES if page.stem not in FOR_CONTRIBUTORS)
    names = sorted(set(re.findall(r"(?<![\w/.-])bellmaze(?:\.\w+)+", manual)))
    assert {"bellmaze.formats.read", "bellmaze.studies.figure"} <= set(names)
    lines = [
        f"vars(bellmaze).pop({name.split('.')[1]!r}, None)\n{name}" for name in names if name not in MODULES
    ]
    run_fresh("\n".join(["import bellmaze", *lines]), tmp_path)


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
