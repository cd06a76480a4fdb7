"""Opening a room, presenting to it and following it."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from functools import partial
from secrets import token_urlsafe
from typing import Annotated, Any

import msgpack
from fastapi import APIRouter, Path, Query, Request, WebSocket, WebSocketDisconnect, WebSocketException
from pydantic import ValidationError

from bellmaze.web.rooms.hub import Hub
from bellmaze.web.rooms.keys import DIGITS, code_of, fingerprint
from bellmaze.web.rooms.messages import (
    BYTES_IN_FLIGHT,
    IN_FLIGHT,
    MAX_NOTE,
    MAX_POST,
    TOPICS,
    Answer,
    Closing,
    Hello,
    Post,
    Reach,
    Ticket,
)
from bellmaze.web.rooms.reach import reach
from bellmaze.web.rooms.room import Room, Viewer
from bellmaze.web.workers import in_turn, until_one_ends

GREETING = 10  # seconds in which a presenter must show the secret
FASTEST = 1 / 40  # seconds between a presenter's messages
WAITING = msgpack.packb({"waiting": True})
Code = Annotated[str, Path(pattern=f"^[0-9]{{{DIGITS}}}$")]
router = APIRouter(prefix="/rooms")


@router.post("")
async def post_room(request: Request) -> Ticket:
    """A secret whose code is free. The room opens when its presenter connects."""
    hub: Hub = request.state.rooms
    while True:
        secret = token_urlsafe(24)
        code = code_of(await in_turn(partial(fingerprint, secret)))
        if not (await hub.find(code)).entries:
            return Ticket(code=code, secret=secret)


@router.get("/{code}/reach")
def get_reach(request: Request, code: Code, page: Annotated[str, Query(max_length=1000)]) -> Reach:
    public = request.state.rooms.settings.public_url
    return reach(code, page, public=public, listening=request.state.host, arrival=request.scope["server"])


@router.websocket("/{code}/present")
async def present(socket: WebSocket, code: Code) -> None:
    hub: Hub = socket.state.rooms
    async with _accepted(socket):
        hello = Hello.model_validate_json(await asyncio.wait_for(_note(socket), GREETING))
        room, seat = await hub.for_presenter(code, hello.secret)

        def check() -> None:
            _check_open(room)
            if room["seat"] != seat:
                raise WebSocketException(Closing.REPLACED)

        async def listen() -> None:
            while True:
                post = await _post(socket)
                check()
                if post.end:
                    room.close()
                    check()
                room.write(post.model_dump(include=post.model_fields_set - {"end"}))
                await asyncio.sleep(FASTEST)

        async def inform() -> None:
            while await viewer.stale.wait():
                check()
                if news := viewer.lacking(room.news):
                    await socket.send_bytes(news)

        viewer = Viewer("tally", "status")
        room.presenters.add(viewer)
        try:
            await until_one_ends(listen(), inform())
        finally:
            room.presenters.remove(viewer)


@router.websocket("/{code}/follow")
async def follow(
    socket: WebSocket,
    code: Code,
    voter: Annotated[str, Query(min_length=8, max_length=64)],
    aside: bool = False,
) -> None:
    """A student who has stepped `aside` hears only of the lesson."""
    hub: Hub = socket.state.rooms
    async with _accepted(socket):
        room = await hub.for_follower(code)

        async def listen() -> None:
            while True:
                if note := await _note(socket):
                    room.answer(voter, Answer.model_validate_json(note))
                else:
                    drawn.set()

        async def inform() -> None:
            # Followers begin at different counts, so that they do not all answer the same frame.
            messages, size = len(room.followers) % IN_FLIGHT, 0
            while await viewer.stale.wait():
                _check_open(room)
                if not (news := viewer.lacking(room.news)):
                    continue
                messages, size = messages + 1, size + len(news)
                if messages < IN_FLIGHT and size < BYTES_IN_FLIGHT:
                    await socket.send_bytes(news)
                else:
                    messages = size = 0
                    drawn.clear()
                    await socket.send_bytes(news + WAITING)
                    await drawn.wait()

        viewer, drawn = Viewer("card", "status") if aside else Viewer(*TOPICS), asyncio.Event()
        room.followers.add(viewer)
        try:
            await until_one_ends(listen(), inform())
        finally:
            room.followers.remove(viewer)


@contextlib.asynccontextmanager
async def _accepted(socket: WebSocket) -> AsyncIterator[None]:
    """Accepts first, since a page learns why it is turned away only from an open socket."""
    await socket.accept()
    try:
        yield
    except WebSocketDisconnect:
        pass
    except (ValidationError, TimeoutError):
        raise WebSocketException(Closing.BAD_MESSAGE) from None


def _check_open(room: Room) -> None:
    if not room.is_open:
        raise WebSocketException(Closing.ENDED)


async def _note(socket: WebSocket) -> str:
    return await _receive(socket, "text", MAX_NOTE)  # type: ignore[no-any-return]


async def _post(socket: WebSocket) -> Post:
    try:
        return Post.read(msgpack.unpackb(await _receive(socket, "bytes", MAX_POST)))
    except (TypeError, ValueError):
        raise WebSocketException(Closing.BAD_MESSAGE) from None


async def _receive(socket: WebSocket, kind: str, limit: int) -> Any:
    message = await socket.receive()
    if message["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    if message.get(kind) is None or len(message[kind]) > limit:
        raise WebSocketException(Closing.BAD_MESSAGE)
    return message[kind]
