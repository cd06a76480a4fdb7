"""Filling the cache ahead of time. numba compiles one function at a time, so this takes processes."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from bellmaze.algorithms import family_of, registry
from bellmaze.cli.pictures import with_progress
from bellmaze.runs.run import Run
from bellmaze.web.api import warm_up


def compile_everything() -> None:
    warm_up()
    # A process compiles the helpers of a family once. The later families are the slowest, and go first.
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
