"""A page's own run as the source of a channel: which thread does its work, and what may interrupt it."""

from collections.abc import Callable
from functools import partial
from threading import Lock
from time import perf_counter

from bellmaze import memory
from bellmaze.errors import InputError
from bellmaze.progress import Stopped
from bellmaze.runs.timeline import Work
from bellmaze.runs.view import View
from bellmaze.web import checkpoint_cache, commands, replies
from bellmaze.web.background_solver import BackgroundSolver
from bellmaze.web.channel import BUSY_AFTER, CALLED_OFF_BY, MIN_FRAME_GAP, TICK, Channel
from bellmaze.web.frames import Framer
from bellmaze.web.session import Session
from bellmaze.web.workers import Pool, in_turn, preparing, promptly, work_for

TURN = 0.012  # seconds of work between looks at the socket
PREPARED = (commands.Open, commands.Restart, commands.Recast, commands.Export)


class Playground:
    def __init__(self, channel: Channel) -> None:
        self.at_full_speed = False
        self._channel = channel
        self._framer: Framer | None = None  # of the open experiment
        self._timeline_lock = Lock()  # held by a thread that changes the timeline
        self._solver = BackgroundSolver(self._solved)
        # A whole class may open a world, or get its solution, at one moment. What follows from that is
        # prepared in turn, and only what follows from a click is done promptly.
        self._pool = promptly

    async def serve(self) -> None:
        try:
            await self._channel.serve(self)
        finally:
            self._cache_checkpoint()
            self._close_session()

    async def obey(self, command: commands.AnyCommand) -> None:
        self._pool = preparing if isinstance(command, PREPARED) else promptly
        if isinstance(command, commands.Open):
            await self._open(command)
        elif self._framer is None:
            raise InputError("no experiment is open")
        elif isinstance(command, commands.Look):
            self._framer.session.view = command.view
        elif isinstance(command, commands.Export):
            await self._export(self._framer.session, command)
        else:
            # Only `play` can be called off. The others change the timeline, and cannot be left half done.
            reason: replies.Reason | None = "command" if isinstance(command, commands.Play) else None
            await self._channel.in_thread(partial(self._change, self._framer, command), reason, self._pool)
        if isinstance(command, PREPARED):
            memory.discarded()

    async def work(self) -> float | None:
        if self._framer is None:
            return None
        session = self._framer.session
        await self._replay(session)
        if session.replay:
            return 0
        rest = await self._play(session, session.motion) if session.motion else None
        self._solver.follow(session.monitor)
        if await self._fill_chart(session):
            rest = 0
        self.at_full_speed = rest == 0
        return rest

    async def frame(self, command_id: int) -> bytes | None:
        framer = self._framer
        if framer is None:
            return None
        # A small maze is solved in time for this very frame, and then needs no second one.
        await self._solver.wait_briefly()
        self._channel.stale = False
        pool = self._pool
        self._pool = promptly
        with framer.late.during_frame(self._solved):
            return await self._channel.in_thread(
                lambda: replies.encode(framer.frame(command_id)), "view", pool
            )

    def recover(self) -> bool:
        """Stops the run. If it stood still already, the view must be at fault, and is reset."""
        if self._framer is None:
            return False
        session = self._framer.session
        if session.motion or session.replay:
            session.stop()
            return True
        had_own_view = session.view != View()
        session.view = View()
        return had_own_view

    def _solved(self) -> None:
        if not self._channel.stale:
            self._pool = preparing
        self._channel.redraw()

    async def _open(self, command: commands.Open) -> None:
        self._cache_checkpoint()  # first, because the new run may be able to use it
        with memory.replacing():
            session = await self._channel.in_thread(partial(Session, command.experiment), pool=self._pool)
        self._close_session()
        self._framer = Framer(session, command.id)

    def _change(self, framer: Framer, command: commands.AnyCommand) -> None:
        with self._timeline_lock, memory.replacing():
            framer.session.obey(command)
        if isinstance(command, commands.Revise):
            framer.revised(command.id)

    def _cache_checkpoint(self) -> None:
        """Does nothing during a change, when the recipe and the checkpoints may not belong together."""
        if self._framer and self._timeline_lock.acquire(blocking=False):
            entry = checkpoint_cache.entry_for(self._framer.session.timeline)
            self._timeline_lock.release()
            checkpoint_cache.store(entry)

    def _close_session(self) -> None:
        # Unfinished work refers to its session, which would keep the memory until a full garbage collection.
        if self._framer:
            self._framer.session.stop()
            self._framer.late.stop()
        self._solver.stop()
        self._framer = None

    async def _export(self, session: Session, command: commands.Export) -> None:
        try:
            text = await self._channel.in_thread(partial(session.export, command), "export", self._pool)
        except Stopped:
            raise InputError("the export was cancelled") from None
        await self._channel.send(replies.File(id=command.id, text=text))

    async def _replay(self, session: Session) -> None:
        """Works on a seek until it is done or called off. Other commands wait for it."""
        channel = self._channel
        told_at = perf_counter()
        pool = self._pool
        while session.replay:
            try:
                ended = await self._move(session, partial(work_for, session.replay, 4 * TURN), "replay", pool)
            except Stopped:
                await self._skip_to_interruption(session)
                return
            pool = in_turn
            if ended:
                session.replay = None
            elif session.timeline.step == session.target_step:
                continue  # it is about to end
            elif channel.is_called_off("replay"):
                await self._skip_to_interruption(session)
                return
            elif perf_counter() > told_at + BUSY_AFTER:
                told_at = perf_counter()
                text = f"Replaying to step {session.target_step:,}"
                share = session.timeline.step / max(session.target_step, 1)
                await channel.send(replies.Busy(text=text, share=share, reason="replay"))

    async def _skip_to_interruption(self, session: Session) -> None:
        """Refuses the commands that were meant for the step which the replay will not reach now."""
        waiting = self._channel.waiting
        while not isinstance(waiting[0], CALLED_OFF_BY["replay"]):
            skipped = waiting.popleft()
            if isinstance(skipped, commands.Look):
                session.view = skipped.view
            else:
                await self._channel.refuse(skipped.id, "the replay was called off before this")

    async def _play(self, session: Session, motion: Work) -> float:
        """Plays for one turn. Returns the seconds until the next."""
        step = session.timeline.step
        paced = session.paced and session.view.speed > 0
        turn = partial(work_for, motion, 0) if paced else partial(self._turn_at_full_speed, motion)
        try:
            ended = await self._move(session, turn, "command", promptly if paced else in_turn)
        except Stopped:
            ended = True
        if ended:
            session.motion = None
        if ended or session.timeline.step != step:
            self._channel.stale = True
        return TICK if paced else 0

    async def _move(
        self, session: Session, turn: Callable[[], bool], reason: replies.Reason, pool: Pool
    ) -> bool:
        """If the turn is called off, even in the middle of a long step, the run stops where it began."""
        step = session.timeline.step
        try:
            return await self._channel.in_thread(turn, reason, pool)
        except Stopped:
            await self._channel.in_thread(partial(session.return_to, step), pool=pool)
            raise

    def _turn_at_full_speed(self, motion: Work) -> bool:
        """If the next frame is due soon, the turn ends just then."""
        until_frame = self._channel.next_frame - perf_counter()
        return work_for(motion, until_frame if 0 < until_frame < MIN_FRAME_GAP else TURN)

    async def _fill_chart(self, session: Session) -> bool:
        """Works on a chart that needs earlier steps revisited. Returns whether there is more to do."""
        chart = session.view.chart
        if (chart != "error" and chart != "value") or not session.monitor.lacks_samples(chart):
            return False
        await self._solver.wait_briefly()
        if self._solver.working:  # its end wakes the channel
            return False
        self._channel.stale = True
        sampling = session.monitor.sampling(chart)
        return not await self._channel.in_thread(partial(work_for, sampling, TURN), pool=in_turn)
