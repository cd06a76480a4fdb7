"""One socket: commands in order, work in slices, and a frame whenever the page has drawn the last."""

import asyncio
import contextlib
import logging
from collections import deque
from collections.abc import Awaitable, Callable
from functools import partial
from time import perf_counter
from typing import Literal

from fastapi import WebSocket, WebSocketDisconnect
from pydantic import BaseModel, ValidationError

from bellmaze.errors import InputError, describe
from bellmaze.jit import compiling
from bellmaze.progress import Job, Stopped
from bellmaze.runs.timeline import Work
from bellmaze.runs.view import View
from bellmaze.web import commands, parking, replies
from bellmaze.web.background_solver import BackgroundSolver
from bellmaze.web.capacity import Seat
from bellmaze.web.frames import Framer
from bellmaze.web.session import Session
from bellmaze.web.workers import T, in_turn, promptly, until_one_ends, work_for

TURN = 0.012  # seconds of work between looks at the socket
TICK = 1 / 60
RACING_FRAME = 1 / 38  # seconds between frames at full speed
PATIENCE = 0.25  # seconds before the page is told why it waits
MAX_WAITING = 1000
MAX_RATE = 5000  # messages a second from one page
TRY_LATER = 1013  # the close code
INTERRUPTS = (commands.Open, commands.Revise, commands.Seek, commands.Pause, commands.Restart)
COMPILING = replies.Busy(text="Compiling. This takes a few seconds, the first time only")
Reason = Literal["command", "export", "view"] | None
# Long work gives way only to commands that would make it pointless.
GIVES_WAY: dict[Reason, tuple[type, ...]] = {
    "command": INTERRUPTS,
    "export": (commands.Cancel,),
    "view": (commands.Open, commands.Revise, commands.Look, commands.EditWorld, commands.Restart),
    None: (),
}


class Channel:
    def __init__(self, socket: WebSocket, seat: Seat) -> None:
        self.socket, self.seat = socket, seat
        self.waiting: deque[commands.AnyCommand] = deque()
        self.wake = asyncio.Event()
        self.framer: Framer | None = None
        self.done = 0  # id of the last command obeyed
        self.obeying = False  # a command may be changing the recipe
        self.stale = False  # the page lacks the latest state
        self.may_send = True
        self.next_frame = 0.0  # while playing, frames wait until then
        self.solver = BackgroundSolver(self._solved)

    async def serve(self) -> None:
        """Until the page leaves, which also ends its work."""
        try:
            await until_one_ends(self._listen(), self._work())
        finally:
            if self.framer and not self.obeying:
                parking.park(self.framer.session.timeline)
            self._replace(None)

    def _replace(self, framer: Framer | None) -> None:
        """Unfinished work refers to its session, which would keep the memory until a full collection."""
        if self.framer:
            self.framer.session.motion = self.framer.session.replay = None
        self.solver.stop()
        self.framer = framer

    async def _listen(self) -> None:
        allowance, counted = 2.0 * MAX_RATE, perf_counter()
        while (message := await self.socket.receive())["type"] == "websocket.receive":
            now = perf_counter()
            allowance, counted = min(allowance + (now - counted) * MAX_RATE, 2 * MAX_RATE) - 1, now
            if allowance < 0:
                await self.socket.close(TRY_LATER, f"More than {MAX_RATE} messages a second were sent")
                return
            try:
                command = commands.Command.model_validate_json(message.get("text") or "").root
            except ValidationError as error:
                await self._send(replies.Refusal(id=0, text=f"bad message: {describe(error)}"))
                continue
            if isinstance(command, commands.Drawn):
                self.may_send = True
            elif len(self.waiting) < MAX_WAITING:
                self.waiting.append(command)
            else:
                await self._send(replies.Refusal(id=command.id, text="too many commands are waiting"))
            self.wake.set()

    async def _work(self) -> None:
        while True:
            self.wake.clear()
            try:
                rest = await self._turn()
            except WebSocketDisconnect:
                raise
            except Exception as error:
                rest = await self._recover(error)
            if rest != 0 and not self.waiting:
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(rest):  # wait_for can swallow a cancellation
                        await self.wake.wait()

    async def _recover(self, error: Exception) -> float | None:
        """After a failure between commands: stops the run, or else shows it plainly, or else just waits."""
        await self._send(replies.Refusal(id=0, text=_worded(error)))
        if self.framer is None:
            return None
        session = self.framer.session
        self.stale = bool(session.motion or session.replay) or session.view != View()
        if not (session.motion or session.replay):
            session.view = View()
        session.motion = session.replay = None
        return TICK if self.stale else None

    async def _turn(self) -> float | None:
        """Does the most urgent piece of work. Returns how long to rest: None is until something happens."""
        if self.waiting:
            self.obeying = True
            await self._obey(self.waiting.popleft())
            self.obeying = False
        if self.framer is None:
            return None
        session = self.framer.session
        await self._replay(session)
        if session.replay:
            return 0
        step, rest = session.timeline.step, None
        if session.motion:
            paced = session.paced and session.view.speed > 0
            turn = partial(work_for, session.motion, 0) if paced else partial(self._race, session.motion)
            if await self._announced(turn, pool=promptly if paced else in_turn):
                session.motion = None
            self.stale |= session.motion is None or session.timeline.step != step
            rest = TICK if paced else 0
        self.solver.follow(session.monitor)
        if await self._sample(session):
            rest = 0
        if (
            self.stale
            and self.may_send
            and not self.waiting
            and (rest != 0 or perf_counter() >= self.next_frame)
        ):
            await self._send_frame(self.framer)
        return rest

    def _race(self, motion: Work) -> bool:
        """A turn at full speed, which ends as the next frame falls due if that is soon."""
        left = self.next_frame - perf_counter()
        return work_for(motion, left if 0 < left < RACING_FRAME else TURN)

    async def _obey(self, command: commands.AnyCommand) -> None:
        try:
            if isinstance(command, commands.Open):
                session = await self._announced(partial(Session, command.experiment, self.seat))
                self._replace(Framer(session, command.id))
            elif self.framer is None:
                raise InputError("no experiment is open")
            elif isinstance(command, commands.Look):
                self.framer.session.view = command.view
            elif isinstance(command, commands.Export):
                text = await self._announced(partial(self.framer.session.export, command), "export")
                await self._send(replies.File(id=command.id, text=text))
            else:
                # The others change the timeline, and cannot be left half done.
                reason: Reason = "command" if isinstance(command, commands.Play) else None
                await self._announced(partial(self.framer.session.obey, command), reason)
                if isinstance(command, commands.Revise):
                    self.framer.revised(command.id)
        except WebSocketDisconnect:
            raise
        except Stopped:
            if isinstance(command, commands.Export):
                await self._send(replies.Refusal(id=command.id, text="the export was cancelled"))
        except Exception as error:
            await self._send(replies.Refusal(id=command.id, text=_worded(error)))
        self.done, self.stale, self.next_frame = command.id, True, 0

    async def _replay(self, session: Session) -> None:
        """Works on a seek until it is done or called off. Other commands wait for it."""
        began = perf_counter()
        while session.replay:
            if await self._announced(partial(work_for, session.replay, 4 * TURN)):
                session.replay = None
            elif session.timeline.step == session.heading:
                continue
            elif any(isinstance(command, INTERRUPTS) for command in self.waiting):
                break
            elif perf_counter() > began + PATIENCE:
                share, began = session.timeline.step / max(session.heading, 1), perf_counter()
                await self._send(
                    replies.Busy(text=f"Replaying to step {session.heading:,}", share=share, reason="replay")
                )
        while session.replay and not isinstance(self.waiting[0], INTERRUPTS):
            skipped = self.waiting.popleft()
            if isinstance(skipped, commands.Look):
                session.view = skipped.view
            else:
                await self._send(replies.Refusal(id=skipped.id, text="the replay was called off before this"))

    async def _sample(self, session: Session) -> bool:
        """Fills in a chart that needs the past revisited. Returns whether there is more to do."""
        chart = session.view.chart
        if (chart != "error" and chart != "value") or not session.monitor.lacks_samples(chart):
            return False
        await self.solver.wait_briefly()
        if self.solver.working:  # its end wakes the channel
            return False
        self.stale = True
        return not await self._announced(
            partial(work_for, session.monitor.sampling(chart), TURN), pool=in_turn
        )

    def _solved(self) -> None:
        self.stale = True
        self.wake.set()

    async def _send_frame(self, framer: Framer) -> None:
        await self.solver.wait_briefly()  # a small maze's notes make this very frame
        self.stale = False
        began = perf_counter()
        with contextlib.suppress(Stopped):
            frame = await self._announced(lambda: replies.encode(framer.frame(self.done)), "view")
            # At full speed, frames take a seventh of the time at most.
            self.next_frame = began + min(max(RACING_FRAME, 7 * (perf_counter() - began)), 0.25)
            self.may_send = False
            await self.socket.send_bytes(frame)

    async def _announced(
        self,
        work: Callable[[], T],
        reason: Reason = None,
        pool: Callable[[Callable[[], T], Job], Awaitable[T]] = promptly,
    ) -> T:
        """Awaits work, and tells the page why if it takes long. Raises Stopped if it has given way."""
        job = Job()
        future = asyncio.ensure_future(pool(work, job))
        try:
            while not (await asyncio.wait([future], timeout=PATIENCE))[0]:
                job.stopped |= any(isinstance(command, GIVES_WAY[reason]) for command in self.waiting)
                busy = replies.Busy(
                    text=job.doing or "Working", share=job.share, reason=reason if job.doing else None
                )
                await self._send(COMPILING if compiling() else busy)
                self.stale = True
        finally:
            future.cancel()
        return future.result()

    async def _send(self, reply: BaseModel) -> None:
        await self.socket.send_bytes(replies.encode(reply))


def _worded(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    logging.getLogger("uvicorn.error").exception("A run failed")
    return f"the server failed at this ({type(error).__name__}); its log has the details"
