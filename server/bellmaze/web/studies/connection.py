"""One socket, one study. Its work takes turns with everybody's runs, and ends when the page leaves."""

import asyncio
import contextlib
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np
from fastapi import WebSocket, WebSocketDisconnect
from pydantic import ValidationError

from bellmaze.errors import InputError, describe
from bellmaze.jit import compiling
from bellmaze.studies import Study
from bellmaze.studies.calls import python_call
from bellmaze.studies.study import CORES
from bellmaze.web.studies.messages import Accepted, Order, Progress, Refused
from bellmaze.web.workers import in_turn, promptly, work_for
from bellmaze.world.world import World

TURN = 0.025  # seconds of work before others get the core
MAX_STUDIES = 200  # at once on one server
PACE = 0.25  # seconds between reports, each of which costs the page a redraw

_places = asyncio.Semaphore(MAX_STUDIES)


async def serve_study(socket: WebSocket) -> None:
    with contextlib.suppress(WebSocketDisconnect):
        order = await socket.receive()
        if order["type"] != "websocket.receive":
            return
        try:
            if _places.locked():
                raise InputError(
                    f"the server is full: it makes {MAX_STUDIES} studies at once. Try again soon"
                )
            async with _places:
                study, accepted = await promptly(partial(_accept, order.get("text") or ""))
                await socket.send_text(accepted)
                await _conduct(socket, study)
        except (InputError, MemoryError) as error:
            refusal = Refused(text=str(error) or "there is not enough memory for this")
            await socket.send_text(refusal.model_dump_json())


def _accept(text: str) -> tuple[Study, str]:
    try:
        order = Order.model_validate_json(text)
    except ValidationError as error:
        raise describe(error) from None
    study = Study(World(order.world), order.design)
    model = study.plan.world.model
    actions = [model.actions[a] for a in np.flatnonzero(model.allowed[model.dynamics.starts].any(axis=0))]
    return study, Accepted(python=python_call(study.plan), actions=actions).model_dump_json()


async def _conduct(socket: WebSocket, study: Study) -> None:
    work: asyncio.Future[Any] = asyncio.gather(*(_drive(study) for _ in range(CORES)))
    heard: asyncio.Future[Any] = asyncio.ensure_future(socket.receive())
    rest, last = PACE, False
    try:
        while not last:
            await asyncio.wait([work, heard], timeout=rest, return_when=asyncio.FIRST_COMPLETED)
            if heard.done() and heard.result()["type"] != "websocket.receive":
                return
            if work.done():
                work.result()
            last, began = work.done() or heard.done(), perf_counter()
            await socket.send_text(await promptly(partial(_progress, study, last)))
            rest = max(PACE, min(9 * (perf_counter() - began), 2))  # reports take a tenth of the time
    finally:
        study.cancel()
        heard.cancel()


async def _drive(study: Study) -> None:
    turn = partial(work_for, study.lane(), TURN)
    while not await in_turn(turn):
        pass


def _progress(study: Study, last: bool) -> str:
    report = study.report()
    csv = report.to_csv() if last else None
    return Progress(share=study.share, compiling=compiling(), report=report, csv=csv).model_dump_json()
