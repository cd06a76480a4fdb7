"""Filling numba's cache ahead of time, in several processes, since each compiles one function at a time."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from bellmaze.algorithms import family_of, registry
from bellmaze.cli.pictures import with_progress
from bellmaze.runs.run import Run
from bellmaze.web.api import warm_up


def compile_everything() -> None:
    warm_up()
    # The algorithms of a family share helpers, so they share a process. The slowest families start first.
    groups: dict[str, list[str]] = {}
    for name, algorithm in reversed(registry().items()):
        groups.setdefault(family_of(algorithm), []).append(name)
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        finished = pool.map(_compile, groups.values())
        with_progress("Compiling", (done / len(groups) for done, _ in enumerate(finished, 1)))


def _compile(names: list[str]) -> None:
    for name in names:
        run = Run("lecture-maze", name).advance(steps=2000)
        run.explain()
        run.score()
        run.timeline.boards[0].behaviour()
