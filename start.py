"""Sets bellmaze up in this folder and starts it, on any system. `make` calls it too.

    python start.py [OPTIONS]            serves the playground, with the options of `bellmaze serve`
    python start.py install [EXTRAS]     only sets it up, with extras such as dev

An old Python must get as far as the message that it is too old, so this file keeps to Python 3.6.
"""

import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import List, NamedTuple, Optional, Tuple

OLDEST_PYTHON = (3, 11)
NEWEST_ON_INTEL_MACS = (3, 13)  # numba's last release for them stops there
OLDEST_NODE = 20

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
FRONTEND = ROOT / "frontend"
PAGE = ROOT / "server/bellmaze/web/static/app.js"

DESCRIBE = "import platform, sys; print(*sys.version_info[:2], sys.maxsize, sys.platform, platform.machine())"
PIP_FAILED = (
    "pip could not install bellmaze, for the reason above. If a package failed to build, it has no wheel "
    "for this Python yet: start again with Python 3.13, or install a C compiler. See docs/install.md."
)


class Interpreter(NamedTuple):
    version: Tuple[int, int]
    is_64_bit: bool
    is_on_intel_mac: bool

    def fault(self) -> Optional[str]:
        """Why bellmaze cannot run on it."""
        this = f"this is Python {dotted(self.version)}"
        if self.version < OLDEST_PYTHON:
            return f"Python {dotted(OLDEST_PYTHON)} or later is needed, and {this}."
        if self.is_on_intel_mac and self.version > NEWEST_ON_INTEL_MACS:
            return (
                f"on an Intel Mac, numba needs Python {dotted(NEWEST_ON_INTEL_MACS)} or earlier, and {this}."
            )
        if not self.is_64_bit:
            return "numba needs a 64-bit Python, and this one is 32-bit."
        return None


def main(words: List[str]) -> int:
    if words[:1] == ["install"]:
        install(extras=words[1:])
        return 0
    install(extras=[])
    command = [str(PYTHON), "-m", "bellmaze", "serve", *words]
    if os.name != "nt":
        os.execv(command[0], command)
    # Windows cannot replace a process. It sends Ctrl+C to both, and that is for the server to answer.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    return subprocess.call(command)


def install(extras: List[str]) -> None:
    """Does what is not up to date, after checking all that it needs."""
    is_new = not venv_works()
    if is_new:
        check_python()
    sources = [path for pattern in ("*.js", "*.json", "src/**/*") for path in FRONTEND.glob(pattern)]
    page_is_stale = is_stale(PAGE, sources) or not (FRONTEND / "node_modules").exists()
    if page_is_stale:
        check_node()

    if is_new:
        create_venv(extras)
    else:
        install_packages(extras)
    if page_is_stale:
        build_page()


def venv_works() -> bool:
    """It may have been made by an old Python, by one that is gone, or by one without pip."""
    interpreter = describe(PYTHON)
    return interpreter is not None and not interpreter.fault() and any(PYTHON.parent.glob("pip*"))


def check_python() -> None:
    interpreter = describe(Path(sys.executable))
    fault = interpreter and interpreter.fault()
    if fault:
        example = "py -3.13" if os.name == "nt" else "python3.13"
        stop(f"{fault} Get one from https://www.python.org/downloads/ and name it: {example} start.py")


def check_node() -> None:
    version = re.match(r"v(\d+)", output_of(["node", "--version"]))
    if not version:
        found = "there is none on PATH"
    elif int(version[1]) < OLDEST_NODE:
        found = f"this is Node {version[1]}"
    elif not shutil.which("npm"):
        found = "npm is not on PATH"
    else:
        return
    stop(f"Node {OLDEST_NODE} or later builds the page, and {found}. Get it from https://nodejs.org/")


def create_venv(extras: List[str]) -> None:
    """A failure leaves none behind, so that the next start may use another Python."""
    try:
        run([sys.executable, "-m", "venv", "--clear", str(VENV)], "Python could not make .venv.")
        install_packages(extras)
    except BaseException:
        shutil.rmtree(VENV, ignore_errors=True)
        raise


def install_packages(extras: List[str]) -> None:
    stamps = [VENV / "installed", *(VENV / f"installed-{extra}" for extra in extras)]
    # The installed package points to this folder, so it is installed again if the folder has moved.
    wanted = bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()
    if not all(stamp.exists() and stamp.read_bytes() == wanted for stamp in stamps):
        print("Installing Python's packages into .venv. The first time, this takes a minute.", flush=True)
        project = f".[{','.join(extras)}]" if extras else "."
        pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--prefer-binary", "--editable", project]
        run(pip, PIP_FAILED, SKIP_JUPYTER_BUILDER="1")  # `build_page` does that, whenever the sources change
        point_to_sources()
        for stamp in stamps:
            stamp.write_bytes(wanted)


def point_to_sources() -> None:
    """By a relative path. On Windows, Python 3.11 misreads an absolute one with an é in it."""
    for pointer in VENV.glob("**/site-packages/*bellmaze.pth"):
        pointer.write_text(os.path.relpath(ROOT / "server", pointer.parent))


def build_page() -> None:
    print("Building the page.", flush=True)
    npm = str(shutil.which("npm"))  # npm.cmd on Windows
    if is_stale(FRONTEND / "node_modules/.package-lock.json", [FRONTEND / "package-lock.json"]):
        run([npm, "ci", "--no-audit", "--no-fund"], "npm could not install the page's packages.", FRONTEND)
    run(["node", "build.js"], "the page could not be built.", FRONTEND)


def describe(python: Path) -> Optional[Interpreter]:
    """None if it does not run."""
    words = output_of([str(python), "-c", DESCRIBE]).split()
    if not words:
        return None
    major, minor, largest, *system = words
    return Interpreter((int(major), int(minor)), int(largest) > 2**32, system == ["darwin", "x86_64"])


def is_stale(product: Path, sources: List[Path]) -> bool:
    return not product.exists() or any(path.stat().st_mtime > product.stat().st_mtime for path in sources)


def output_of(command: List[str]) -> str:
    """Empty if the command fails, or is missing."""
    try:
        return subprocess.check_output(command, stderr=subprocess.DEVNULL).decode("ascii", "replace")
    except (OSError, subprocess.CalledProcessError):
        return ""


def run(command: List[str], failure: str, folder: Path = ROOT, **environment: str) -> None:
    if subprocess.call(command, cwd=str(folder), env={**os.environ, **environment}) != 0:
        stop(failure)


def stop(message: str) -> None:
    sys.exit(f"bellmaze: {message}")


def dotted(version: Tuple[int, int]) -> str:
    return ".".join(map(str, version))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
