"""start.py checks before it installs, and leaves nothing broken behind."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement

import start
from tests.test_project import PACKAGE, PAGES, ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]


@pytest.fixture
def clone(tmp_path):
    shutil.copy(ROOT / "start.py", tmp_path)
    (tmp_path / "pyproject.toml").write_text("this is no TOML, so pip fails at once")
    return tmp_path


def start_in(clone, **environment):
    command = [sys.executable, clone / "start.py", "install"]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert not (clone / ".venv").exists()
    return done.stderr


def test_an_old_python_is_named_before_anything_is_made(clone):
    (clone / "sitecustomize.py").write_text("import sys; sys.version_info = (3, 9, 6)")
    assert "Python 3.11 or later is needed, and this is Python 3.9." in start_in(clone, PYTHONPATH=str(clone))


def test_a_missing_or_old_node_is_named_before_anything_is_made(clone):
    assert "Node 20 or later builds the page, and there is none" in start_in(clone, PATH=str(clone))
    (clone / "node").write_text("#!/bin/sh\necho v18.19.0")
    (clone / "node").chmod(0o755)
    assert "and this is Node 18." in start_in(clone, PATH=str(clone))


def test_a_broken_venv_is_not_used_and_a_failed_one_is_not_kept(clone):
    (clone / ".venv/bin").mkdir(parents=True)
    assert "pip could not install bellmaze" in start_in(clone)


def test_the_installed_package_finds_its_sources_without_spelling_the_folders_name(tmp_path, monkeypatch):
    root = tmp_path / "José"
    pointer = root / ".venv/Lib/site-packages/_editable_impl_bellmaze.pth"
    pointer.parent.mkdir(parents=True)
    pointer.write_text(str(root / "server"), "utf-8")
    monkeypatch.setattr(start, "ROOT", root)
    monkeypatch.setattr(start, "VENV", root / ".venv")
    start.point_to_sources()
    assert (pointer.parent / pointer.read_text("ascii")).resolve() == root.resolve() / "server"


@pytest.mark.parametrize(
    ("version", "is_64_bit", "is_on_intel_mac", "fault"),
    [
        ((3, 11), True, False, None),
        ((3, 15), True, False, None),
        ((3, 13), True, True, None),
        ((3, 14), True, True, "3.13 or earlier"),
        ((3, 13), False, False, "64-bit"),
    ],
)
def test_which_pythons_will_do(version, is_64_bit, is_on_intel_mac, fault):
    found = start.Interpreter(version, is_64_bit, is_on_intel_mac).fault()
    assert fault in found if fault else found is None


def test_it_parses_in_an_old_python_and_asks_for_what_the_packages_do():
    ast.parse((ROOT / "start.py").read_bytes(), feature_version=(3, 6))
    assert PROJECT["requires-python"] == f">={start.dotted(start.OLDEST_PYTHON)}"
    engines = json.loads((ROOT / "frontend/package.json").read_bytes())["engines"]
    assert engines == {"node": f">={start.OLDEST_NODE}"}


@pytest.mark.parametrize(("machine", "allowed"), [("x86_64", ["0.62.1"]), ("arm64", ["0.62.1", "0.63.0"])])
def test_an_intel_mac_gets_a_numba_that_has_a_wheel(machine, allowed):
    mac, releases = {"sys_platform": "darwin", "platform_machine": machine}, ["0.62.1", "0.63.0"]
    for requirement in map(Requirement, PROJECT["dependencies"]):
        if requirement.name == "numba" and (requirement.marker is None or requirement.marker.evaluate(mac)):
            releases = list(requirement.specifier.filter(releases))
    assert releases == allowed


def test_no_hint_names_a_package_that_is_on_no_index_or_has_quotes_that_cmd_keeps():
    files = [*PAGES, *PACKAGE.rglob("*.py"), *(ROOT / "examples").glob("*.*")]
    hint = re.compile(r"""pip install (?:'|"?bellmaze(?!-))|bellmaze\[\w+\]""")
    assert [file.name for file in files if hint.search(file.read_text("utf-8"))] == []
