"""Runs one study for one socket. It shares the cores with other runs, and stops when the socket closes."""

import asyncio
import contextlib
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np
from fastapi import WebSocket, WebSocketDisconnect
from pydantic import ValidationError

from bellmaze.compiler import COMPILING
from bellmaze.errors import InputError, describe
from bellmaze.progress import CORES
from bellmaze.studies import Study
from bellmaze.studies.calls import python_call
from bellmaze.web.studies.messages import Accepted, Progress, Refused, StudyRequest
from bellmaze.web.workers import PooledJob, abandon, in_turn, preparing, promptly, work_for
from bellmaze.world.world import World

TURN = 0.025  # seconds of work before others get the core
MAX_STUDIES = 200  # at once on one server
REPORT_INTERVAL = 0.25  # seconds between reports, each of which costs the page a redraw

_capacity = asyncio.Semaphore(MAX_STUDIES)


async def serve_study(socket: WebSocket) -> None:
    with contextlib.suppress(WebSocketDisconnect):
        request = await socket.receive()
        if request["type"] != "websocket.receive":
            return
        try:
            if _capacity.locked():
                raise InputError(
                    f"the server is full: it makes {MAX_STUDIES} studies at once. Try again soon"
                )
            async with _capacity:
                study, accepted = await preparing(partial(_accept, request.get("text") or ""))
                await socket.send_text(accepted)
                await _run_and_report(socket, study)
        except (InputError, MemoryError) as error:
            refusal = Refused(text=str(error) or "there is not enough memory for this")
            await socket.send_text(refusal.model_dump_json())


def _accept(text: str) -> tuple[Study, str]:
    try:
        request = StudyRequest.model_validate_json(text)
    except ValidationError as error:
        raise describe(error) from None
    study = Study(World(request.world), request.design)
    model = study.plan.world.model
    actions = [model.actions[a] for a in np.flatnonzero(model.allowed[model.dynamics.starts].any(axis=0))]
    return study, Accepted(python=python_call(study.plan), actions=actions).model_dump_json()


async def _run_and_report(socket: WebSocket, study: Study) -> None:
    jobs: set[PooledJob] = set()  # the turns under way
    workers = [asyncio.create_task(_work(study, jobs)) for _ in range(CORES)]
    work: asyncio.Future[Any] = asyncio.gather(*workers)
    cancellation: asyncio.Future[Any] = asyncio.ensure_future(socket.receive())
    pause = REPORT_INTERVAL
    last = False
    try:
        while not last:
            await asyncio.wait([work, cancellation], timeout=pause, return_when=asyncio.FIRST_COMPLETED)
            if cancellation.done() and cancellation.result()["type"] != "websocket.receive":
                return
            if work.done():
                work.result()
            last = work.done() or cancellation.done()
            began = perf_counter()
            compiling = any(job.doing == COMPILING for job in jobs)
            await socket.send_text(await promptly(partial(_progress, study, last, compiling)))
            pause = max(
                REPORT_INTERVAL, min(9 * (perf_counter() - began), 2)
            )  # reports take a tenth of the time
    finally:
        study.cancel()
        abandon(cancellation, work, *workers)


async def _work(study: Study, jobs: set[PooledJob]) -> None:
    turn = partial(work_for, study.worker(), TURN)
    ended = False
    while not ended:
        job = PooledJob()
        jobs.add(job)
        ended = await in_turn(turn, job)
        jobs.remove(job)


def _progress(study: Study, last: bool, compiling: bool) -> str:
    report = study.report()
    csv = report.to_csv() if last else None
    return Progress(share=study.share, compiling=compiling, report=report, csv=csv).model_dump_json()
