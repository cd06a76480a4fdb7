"""`watch`: a student's own agent on the board. The script sends only data, and needs no reply."""

import atexit
import json
import secrets
import sys
import threading
import webbrowser
from contextlib import suppress
from time import monotonic, thread_time
from typing import Any

import gymnasium

from bellmaze.errors import InputError
from bellmaze.formats.environment import state_name
from bellmaze.homework import crashes
from bellmaze.homework.cells import display, live_page
from bellmaze.homework.environment import WorldEnv, world_of
from bellmaze.homework.grading import read_following
from bellmaze.homework.hosting import address_of
from bellmaze.homework.link import LEASE, TICK, Link
from bellmaze.homework.messages import MAX_TEXT, Hello, Snapshot
from bellmaze.homework.numbering import Numbering, numberings, ordered_actions
from bellmaze.homework.recorder import Recorder
from bellmaze.homework.tables import KINDS, Kind, readings

STARTING = 15.0  # seconds that a server of our own, or a page that we opened, is given to appear
IDLE = 0.2  # after so long without a step, the link's thread looks at the tables itself
RACING = 0.1  # seconds between snapshots at full speed
UNWATCHED = 1.0  # seconds between snapshots while no page is open
SHARE = 0.02  # of the script's time that snapshots may take


class Watched(gymnasium.Wrapper[Any, Any, Any, Any]):
    """The student's environment, unchanged but for the pace. `url` is the address of its page."""

    def __init__(self, env: Any, watcher: "Watcher") -> None:
        super().__init__(env)
        self._watcher = watcher
        self.page = watcher.page
        self.url = watcher.page.url
        self.step = watcher.recorder.step  # type: ignore[method-assign]
        self.reset = watcher.recorder.reset  # type: ignore[method-assign]

    def __getattr__(self, name: str) -> Any:
        if name == "env" or name.startswith("_"):
            raise AttributeError(name)
        return getattr(self.env, name)

    def show(self, *, values: object = None, q: object = None, policy: object = None) -> None:
        """Hands over other tables. It counts as a step, so a planner can be paused sweep by sweep."""
        watcher = self._watcher
        if watcher.recorder.due:
            watcher.attend()
        watcher.tables = watcher.tables | _given(values, q, policy)
        watcher.shown += 1

    def close(self) -> None:
        self._watcher.close(sys.exc_info()[1])  # `with` and `finally` call this while an exception passes
        super().close()


def watch(
    env: Any,
    *,
    values: object = None,
    q: object = None,
    policy: object = None,
    gamma: float | None = None,
    following: object = None,
    speed: float = 60,
    server: str | None = None,
    browser: bool = True,
) -> Watched:
    """`env`, with its moves and the given tables streamed to the page.

    A table is one that the script changes in place, or a function that returns it. `speed` is in steps a
    second, 0 for full speed, and holds only while the page is open.
    """
    if not isinstance(env, gymnasium.Env):
        raise InputError(f"watch needs a Gymnasium environment, such as make_env(world), not {env!r:.60}")
    watcher = Watcher(env, _given(values, q, policy), gamma, following, speed, server)
    if watcher.proxy != "colab":  # where the page has no address outside its cell
        print(f"Watch your agent at {watcher.page.url}", file=sys.stderr, flush=True)
    if browser:
        watcher.open_page()
    return Watched(env, watcher)


def _given(*tables: object) -> dict[Kind, Any]:
    return {kind: table for kind, table in zip(KINDS, tables, strict=True) if table is not None}


class Watcher:
    def __init__(
        self,
        env: Any,
        tables: dict[Kind, Any],
        gamma: float | None,
        following: object,
        speed: float,
        server: str | None,
    ) -> None:
        self.world, self.by_cell = world_of(env, gamma)
        self.inner = env.unwrapped
        self.tables = tables
        self.shown = 0
        self.actions = ordered_actions(self.world.model)
        self.recorder = Recorder(env, self.attend)
        self._numberings: dict[int, list[Numbering]] = {}
        self._read: dict[Kind, bytes] = {}
        self._read_tables(0, calling=False)  # a table that does not suit the world is refused at once
        policy = read_following(following, self.world, self._known(0), self.actions)
        hello = {
            "world": json.dumps(self.world.to_dict()),
            "following": None if policy is None else policy.astype("<f8").tobytes(),
            "speed": speed,
        }
        greeting = Hello.read(hello)
        address = address_of(server)
        key = secrets.token_urlsafe(12)
        self.page = live_page(address, f"watch={key}")
        self.proxy = address.proxy
        self._patience = LEASE if server else STARTING
        self._lock = threading.Lock()
        self._next_snapshot = 0.0
        self._next_step = 0.0
        self._attended = monotonic()
        self._episode = 0  # the one that a granted episode is in
        socket = f"ws{address.direct.removeprefix('http')}api/watch/{key}/script"
        self.link = Link(socket, greeting, self._tick)
        self.link.thread.start()
        atexit.register(self._close_at_exit)

    def open_page(self) -> None:
        """Waits a little for the page, so that it sees the first step."""
        link, failed = self.link, threading.Event()

        def open_browser() -> None:
            if not webbrowser.open(self.page.url):
                failed.set()

        if not self.proxy:
            threading.Thread(target=open_browser, daemon=True).start()
        elif not display(self.page):  # the user's browser is on another computer
            return
        deadline = monotonic() + STARTING
        while not (link.orders.watched or link.refused or failed.wait(TICK)) and monotonic() < deadline:
            continue

    def attend(self) -> None:
        """On the script's thread, between an update and the next step: reports, and waits as it is told."""
        link, recorder = self.link, self.recorder
        reported = False
        while not link.closed:
            with link.changed:
                orders, now = link.orders, monotonic()
                self._attended, rest = now, self._rest(now)
                recorder.follow(closely=orders.paused or orders.speed > 0)
            if not reported and (now >= self._next_snapshot or rest > TICK):
                reported = True
                self._snapshot(calling=True)
            if rest <= 0:
                return
            link.wait(lambda known=orders: link.orders is not known, min(rest, IDLE / 2))  # type: ignore[misc]
        recorder.due = False

    def _rest(self, now: float) -> float:
        """Seconds until the next step may be made. If that is now, the step is taken off what was granted."""
        link, episodes = self.link, self.recorder.episodes
        link.episodes, self._episode = max(0, link.episodes - (episodes - self._episode)), episodes
        orders = link.orders
        if orders.paused:
            if not link.episodes and not link.steps:
                return LEASE
            link.steps = max(0, link.steps - 1)
        elif orders.speed:
            self._next_step = min(self._next_step, now + 1 / orders.speed)
            if now < self._next_step:
                return self._next_step - now
            self._next_step = max(self._next_step, now - TICK) + 1 / orders.speed
        return 0

    def _close_at_exit(self) -> None:
        self.close(crashes.uncaught())

    def close(self, error: BaseException | None = None) -> None:
        """Sends the last snapshot, unless the server is slow to take it. `error` is what ended the script."""
        link = self.link
        if link.closed:
            return
        atexit.unregister(self._close_at_exit)
        self._snapshot(calling=True, ended=True, crash=crashes.describe(error))
        link.closed = True
        if not link.refused:
            link.thread.join(LEASE if link.connected else self._patience)

    def _tick(self) -> None:
        now = monotonic()
        if self.link.orders.paused or self.link.orders.speed or now >= self._next_snapshot:
            self.recorder.due = True
        if now >= max(self._next_snapshot, self._attended) + IDLE:
            self._snapshot(calling=False)

    def _snapshot(self, *, calling: bool, ended: bool = False, crash: str = "") -> None:
        """The student's functions are called only on the student's own thread."""
        with self._lock:
            link, recorder, began = self.link, self.recorder, thread_time()
            if link.latest and link.latest.ended:
                return
            layout, trouble = self.inner.layout if isinstance(self.inner, WorldEnv) else 0, ""
            try:
                self._read_tables(layout, calling=calling)
            except Exception as error:  # whatever their function raises is shown, and stops nothing
                trouble = f"Your table cannot be shown: {error or type(error).__name__}"[:MAX_TEXT]
            snapshot = Snapshot.model_construct(
                steps=recorder.steps + self.shown,
                episodes=recorder.episodes,
                layout=layout,
                tables=self._read.copy(),
                trail=self._trail(),
                curve=recorder.curve(),
                trouble=trouble,
                ended=ended,
                crash=crash,
                **recorder.episode(),
            )
            if snapshot != link.latest:
                link.latest = snapshot
            orders = link.orders
            gap = TICK if orders.paused or orders.speed else RACING if orders.watched else UNWATCHED
            self._next_snapshot = monotonic() + max(gap, (thread_time() - began) / SHARE)

    def _known(self, layout: int) -> list[Numbering]:
        if layout not in self._numberings:
            self._numberings[layout] = numberings(self.world, self.world.layout(layout), by_cell=self.by_cell)
        return self._numberings[layout]

    def _read_tables(self, layout: int, *, calling: bool) -> None:
        model = self.world.layout(layout)
        for kind, source in self.tables.items():
            if calling or not callable(source):
                table = source() if callable(source) else source
                reading = next(readings(kind, table, model, self._known(layout), self.actions))
                self._read[kind] = reading.astype("<f8").tobytes()

    def _trail(self) -> list[tuple[int | None, float, int]]:
        """Empty where wrappers have changed states or actions beyond recognition."""
        columns = [self.world.model.actions.index(action) for action in self.actions]
        with suppress(LookupError, TypeError, ValueError):
            steps = self.recorder.moves()
            return [(None if a is None else columns[int(a)], float(r), self._slot(s)) for a, r, s in steps]
        return []

    def _slot(self, state: Any) -> int:
        if isinstance(self.inner, WorldEnv):
            return int(self.inner.slots[state])
        return int(state) if self.world.model.shape else self.world.model.index[state_name(state)]
