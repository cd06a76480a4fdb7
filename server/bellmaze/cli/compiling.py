"""Filling the store of compiled code ahead of time, in several processes."""

from concurrent.futures import ThreadPoolExecutor

from bellmaze.cli.pictures import with_progress
from bellmaze.compiler import PROCESSES, BackgroundCompiler
from bellmaze.web import rehearsal


def compile_everything() -> None:
    rehearsals = [rehearsal.first_visit, *rehearsal.the_rest()]
    with ThreadPoolExecutor(2 * PROCESSES) as pool, BackgroundCompiler() as compiler:
        compiler.use_all_processes()
        finished = pool.map(lambda rehearse: rehearse(), rehearsals)
        with_progress("Compiling", (done / len(rehearsals) for done, _ in enumerate(finished, 1)))
