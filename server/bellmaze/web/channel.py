"""One socket: commands in order, work in slices, and a frame whenever the page has drawn the last."""

import asyncio
import contextlib
import logging
from collections import deque
from collections.abc import Awaitable, Callable
from functools import partial
from time import perf_counter

from fastapi import WebSocket, WebSocketDisconnect
from pydantic import BaseModel, ValidationError

from bellmaze.errors import InputError, describe
from bellmaze.jit import compiling
from bellmaze.runs.timeline import Work
from bellmaze.runs.view import View
from bellmaze.web import commands, parking, replies
from bellmaze.web.frames import Framer
from bellmaze.web.session import Session
from bellmaze.web.workers import T, in_turn, promptly, until_one_ends, work_for

TURN = 0.012  # seconds of work between looks at the socket
TICK = 1 / 60
PATIENCE = 0.25  # seconds before the page is told why it waits
MAX_WAITING = 1000
MAX_RUNS = 500  # open at once on one server
MAX_RATE = 5000  # messages a second from one page
TRY_LATER = 1013  # the close code
INTERRUPTS = (commands.Open, commands.Seek, commands.Pause, commands.Restart)


class Channel:
    open_now = 0

    def __init__(self, socket: WebSocket) -> None:
        self.socket = socket
        self.waiting: deque[commands.AnyCommand] = deque()
        self.wake = asyncio.Event()
        self.framer: Framer | None = None
        self.done = 0  # id of the last command obeyed
        self.obeying = False  # a command may be changing the recipe
        self.stale = False  # the page lacks the latest state
        self.may_send = True
        self.next_frame = 0.0  # while playing, frames wait until then
        self.survey: asyncio.Future[None] | None = None

    async def serve(self) -> None:
        """Until the page leaves, which also ends its work."""
        if Channel.open_now >= MAX_RUNS:
            return await self.socket.close(TRY_LATER, f"The server is full: it holds {MAX_RUNS} runs at most")
        Channel.open_now += 1
        try:
            return await until_one_ends(self._listen(), self._work())
        finally:
            Channel.open_now -= 1
            if self.framer and not self.obeying:
                parking.park(self.framer.session.timeline)
            self._replace(None)

    def _replace(self, framer: Framer | None) -> None:
        """Unfinished work refers to its session, which would keep the memory until a full collection."""
        if self.framer:
            self.framer.session.motion = self.framer.session.replay = None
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
            if await self._patiently(promptly if paced else in_turn, session.motion, 0 if paced else TURN):
                session.motion = None
            self.stale |= session.motion is None or session.timeline.step != step
            rest = TICK if paced else 0
        if await self._sample(session):
            rest = 0
        self._start_survey(session)
        if (
            self.stale
            and self.may_send
            and not self.waiting
            and (rest != 0 or perf_counter() >= self.next_frame)
        ):
            await self._send_frame(self.framer)
        return rest

    async def _obey(self, command: commands.AnyCommand) -> None:
        try:
            if isinstance(command, commands.Open):
                self._replace(Framer(await self._announced(promptly(partial(Session, command.experiment)))))
            elif self.framer is None:
                raise InputError("no experiment is open")
            elif isinstance(command, commands.Look):
                self.framer.session.view = command.view
            elif isinstance(command, commands.Export):
                text = await promptly(partial(self.framer.session.export, command))
                await self._send(replies.File(id=command.id, text=text))
            else:
                await self._announced(promptly(partial(self.framer.session.obey, command)))
        except WebSocketDisconnect:
            raise
        except Exception as error:
            await self._send(replies.Refusal(id=command.id, text=_worded(error)))
        self.done, self.stale, self.next_frame = command.id, True, 0

    async def _replay(self, session: Session) -> None:
        """Works on a seek until it is done or called off. Other commands wait for it."""
        began = perf_counter()
        while session.replay:
            if await self._patiently(promptly, session.replay, 4 * TURN):
                session.replay = None
            elif session.timeline.step == session.heading:
                continue
            elif any(isinstance(command, INTERRUPTS) for command in self.waiting):
                break
            elif perf_counter() > began + PATIENCE:
                share, began = session.timeline.step / max(session.heading, 1), perf_counter()
                await self._send(replies.Busy(text=f"Replaying to step {session.heading:,}", share=share))
        while session.replay and not isinstance(self.waiting[0], INTERRUPTS):
            skipped = self.waiting.popleft()
            if isinstance(skipped, commands.Look):
                session.view = skipped.view
            else:
                await self._send(replies.Refusal(id=skipped.id, text="the replay was called off before this"))

    async def _sample(self, session: Session) -> bool:
        """Fills in a chart that needs the past revisited. Returns whether there is more to do."""
        chart = session.view.chart
        if (chart != "error" and chart != "value") or not session.judge.lacks_samples(chart):
            return False
        self.stale = True
        return not await self._patiently(in_turn, session.judge.sampling(chart), TURN)

    def _start_survey(self, session: Session) -> None:
        """Solves the world beside the run, so that a huge maze holds up no frame."""
        truths = map(session.judge.truth, range(len(session.timeline.boards)))
        truth = next((truth for truth in truths if truth.outlook is None), None)
        if truth and self.survey is None:
            self.survey = asyncio.ensure_future(promptly(truth.survey))
            self.survey.add_done_callback(self._surveyed)

    def _surveyed(self, survey: asyncio.Future[None]) -> None:
        if not survey.cancelled():
            survey.result()
            self.survey, self.stale = None, True
            self.wake.set()

    async def _send_frame(self, framer: Framer) -> None:
        if self.survey:
            await asyncio.wait([self.survey], timeout=0.005)  # a small maze's notes make this very frame
        self.stale = False
        began = perf_counter()
        frame = await self._announced(promptly(lambda: replies.encode(framer.frame(self.done))))
        # At full speed, frames take a seventh of the time at most.
        self.next_frame = perf_counter() + min(max(TICK, 6 * (perf_counter() - began)), 0.2)
        self.may_send = False
        await self.socket.send_bytes(frame)

    async def _patiently(
        self, pool: Callable[[Callable[[], bool]], Awaitable[bool]], work: Work, seconds: float
    ) -> bool:
        return await self._announced(pool(partial(work_for, work, seconds)))

    async def _announced(self, job: Awaitable[T]) -> T:
        """Awaits a job, and tells the page why if it takes long."""
        future = asyncio.ensure_future(job)
        while not (await asyncio.wait([future], timeout=PATIENCE))[0]:
            text = "Compiling. This takes a few seconds, the first time only" if compiling() else "Working"
            await self._send(replies.Busy(text=text))
            self.stale = True
        return future.result()

    async def _send(self, reply: BaseModel) -> None:
        await self.socket.send_bytes(replies.encode(reply))


def _worded(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    logging.getLogger("uvicorn.error").exception("A run failed")
    return f"the server failed at this ({type(error).__name__}); its log has the details"
