"""The loop behind a page's socket: commands in order, work in slices, and a frame when the page asks."""

import asyncio
import contextlib
import logging
from collections import deque
from collections.abc import Callable
from time import perf_counter
from typing import Protocol

from fastapi import WebSocket, WebSocketDisconnect
from pydantic import BaseModel, ValidationError

from bellmaze.errors import InputError, describe
from bellmaze.progress import Job, Stopped
from bellmaze.web import commands, replies
from bellmaze.web.workers import Pool, PooledJob, T, promptly, until_one_ends

TICK = 1 / 60  # seconds
MIN_FRAME_GAP = 1 / 38  # seconds between frames at full speed
MAX_FRAME_GAP = 0.25
BUSY_AFTER = 0.25  # seconds before the page is told why it waits
MAX_WAITING = 1000  # commands
MAX_RATE = 5000  # messages a second from one page
TRY_LATER = 1013  # a close code

# Long work is called off only by a command that would make it pointless.
_MOVES_THE_RUN = (commands.Open, commands.Revise, commands.Seek, commands.Pause, commands.Restart)
CALLED_OFF_BY: dict[replies.Reason | None, tuple[type, ...]] = {
    "replay": _MOVES_THE_RUN,
    "command": (*_MOVES_THE_RUN, commands.Step),  # Step and Back stop the playing
    "export": (commands.Cancel,),
    "view": (commands.Open, commands.Revise, commands.Look, commands.EditWorld, commands.Restart),
    None: (),
}


class Source(Protocol):
    """What a page looks at: a run of its own, or a watched script."""

    @property
    def at_full_speed(self) -> bool:
        """Whether it computes as fast as it can, so that frames should leave it most of the time."""

    async def obey(self, command: commands.AnyCommand) -> None:
        """Raises `InputError` to refuse the command."""

    async def work(self) -> float | None:
        """Does a slice of work. Returns the seconds until the next, or None if there is nothing to do."""

    async def frame(self, command_id: int) -> bytes | None:
        """The present state, encoded, or None if there is nothing to show yet."""

    def recover(self) -> bool:
        """Called after `work` or `frame` has failed. Returns whether a frame is worth trying now."""


class Channel:
    def __init__(self, socket: WebSocket) -> None:
        self.waiting: deque[commands.AnyCommand] = deque()
        self.stale = False  # the page lacks the latest state
        self.next_frame = 0.0  # at full speed, frames wait until this time
        self._socket = socket
        self._wake = asyncio.Event()
        self._last_id = 0  # of the last command obeyed or refused
        self._drawn = True  # the page has drawn the last frame

    async def serve(self, source: Source) -> None:
        """Until the page leaves, which also ends its work."""
        await until_one_ends(self._listen(), self._loop(source))

    def redraw(self) -> None:
        """Tells the loop that the source has changed by itself."""
        self.stale = True
        self._wake.set()

    def is_called_off(self, reason: replies.Reason | None) -> bool:
        return any(isinstance(command, CALLED_OFF_BY[reason]) for command in self.waiting)

    async def send(self, reply: BaseModel) -> None:
        await self._socket.send_bytes(replies.encode(reply))

    async def refuse(self, command_id: int, text: str) -> None:
        await self.send(replies.Refusal(id=command_id, text=text))

    async def in_thread(
        self,
        work: Callable[[], T],
        reason: replies.Reason | None = None,
        pool: Pool = promptly,
    ) -> T:
        """Awaits work, and tells the page why if it takes long. Raises `Stopped` if it was called off."""
        job = PooledJob()
        future = asyncio.ensure_future(pool(work, job))
        try:
            while True:
                await asyncio.wait([future], timeout=BUSY_AFTER)
                if future.done():
                    return future.result()
                job.stopped |= self.is_called_off(reason)
                await self.send(_busy_with(job, reason))
                self.stale = True  # the next frame tells the page that the wait is over
        finally:
            future.cancel()

    async def _listen(self) -> None:
        rate = _RateLimit(MAX_RATE)
        while (message := await self._socket.receive())["type"] == "websocket.receive":
            if not rate.allows_one_more():
                await self._socket.close(TRY_LATER, f"More than {MAX_RATE} messages a second were sent")
                return
            try:
                command = commands.Command.model_validate_json(message.get("text") or "").root
            except ValidationError as error:
                await self.refuse(0, f"bad message: {describe(error)}")
                continue
            if isinstance(command, commands.Drawn):
                self._drawn = True
            elif len(self.waiting) < MAX_WAITING:
                self.waiting.append(command)
            else:
                await self.refuse(command.id, "too many commands are waiting")
            self._wake.set()

    async def _loop(self, source: Source) -> None:
        while True:
            self._wake.clear()
            try:
                rest = await self._turn(source)
            except WebSocketDisconnect:
                raise
            except Exception as error:
                await self.refuse(0, _message_of(error))
                self.stale = source.recover()
                rest = TICK if self.stale else None
            if rest != 0 and not self.waiting:
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(rest):  # wait_for can swallow a cancellation
                        await self._wake.wait()

    async def _turn(self, source: Source) -> float | None:
        """A command, a slice of work and a frame, each if it is due. Returns how long to rest."""
        if self.waiting:
            await self._obey(source, self.waiting.popleft())
        rest = await source.work()
        if not self.stale or not self._drawn or self.waiting:
            return rest
        too_early = self.next_frame - perf_counter()
        if source.at_full_speed and too_early > 0:
            return too_early if rest is None else rest
        await self._send_frame(source)
        return rest

    async def _obey(self, source: Source, command: commands.AnyCommand) -> None:
        try:
            with contextlib.suppress(Stopped):
                await source.obey(command)
        except WebSocketDisconnect:
            raise
        except Exception as error:
            await self.refuse(command.id, _message_of(error))
        self._last_id = command.id
        self.stale = True
        self.next_frame = 0

    async def _send_frame(self, source: Source) -> None:
        self.stale = False
        began = perf_counter()
        try:
            frame = await source.frame(self._last_id)
        except Stopped:
            return
        if frame is None:
            return
        # At full speed, frames take a seventh of the time at most.
        gap = 7 * (perf_counter() - began)
        self.next_frame = began + min(max(MIN_FRAME_GAP, gap), MAX_FRAME_GAP)
        self._drawn = False
        await self._socket.send_bytes(frame)


class _RateLimit:
    """A token bucket that holds two seconds' worth."""

    def __init__(self, per_second: int) -> None:
        self._rate = per_second
        self._tokens = 2.0 * per_second
        self._counted_at = perf_counter()

    def allows_one_more(self) -> bool:
        now = perf_counter()
        refill = (now - self._counted_at) * self._rate
        self._tokens = min(self._tokens + refill, 2 * self._rate) - 1
        self._counted_at = now
        return self._tokens >= 0


def _busy_with(job: Job, reason: replies.Reason | None) -> replies.Busy:
    """Work can be called off only if it reports what it is doing."""
    if not job.doing:
        return replies.Busy(text="Working")
    return replies.Busy(text=job.doing, share=job.share, reason=reason)


def _message_of(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    logging.getLogger("uvicorn.error").exception("A run failed")
    return f"the server failed at this ({type(error).__name__}); its log has the details"
