"""What all learners share on the Python side: calling their kernel, live edits, and views."""

import copy
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, Literal

import numpy as np
from pydantic import create_model

from bellmaze.algorithms.core import agent as life
from bellmaze.algorithms.core import buffers
from bellmaze.algorithms.core.agent import Agent, Env, Records
from bellmaze.algorithms.core.algorithm import NEVER, Algorithm, Layer, Setting, best_of, greedy
from bellmaze.algorithms.core.exploration import chances_of, epsilon_now
from bellmaze.algorithms.core.histories import SPARE_ROWS
from bellmaze.algorithms.core.memory import HistorySpace, Memory
from bellmaze.algorithms.core.parameters import Exploring, Record
from bellmaze.algorithms.core.space import Space, carry, observed, states
from bellmaze.errors import InputError
from bellmaze.world.model import Flags, Floats, Ints, Model

LONGEST_EPISODE = 500_000  # a method that keeps whole episodes cuts them here at the latest


class Learner(Algorithm):
    unit = "episode"
    off_policy: ClassVar[bool] = False  # learns its own target from anyone's actions
    follows_anyone: ClassVar[bool] = False  # can do so too, though its target is its own exploring policy
    whole_episodes: ClassVar[bool] = False  # the trail and the journal grow to hold an episode
    trail_length: ClassVar[int] = 256  # the latest steps that a kernel can look back on; a power of two
    state: Agent

    def __init_subclass__(cls) -> None:
        """Gives every learner the parameter `memory`."""
        schema = vars(cls).get("schema")
        if schema and "memory" not in schema.model_fields:
            cls.schema = create_model(
                schema.__name__, __base__=schema, __module__=cls.__module__, memory=(Memory, 0)
            )
            cls.schema.__qualname__ = f"{cls.__qualname__}.schema"  # where pickle looks for it

    def __init__(self, setting: Setting, seed: int) -> None:
        self.action_log = np.zeros(1, np.int16)
        self.following = False
        self.state = buffers.newborn(setting.space, setting.parameters.memory, self.trail_length, seed)
        super().__init__(self._own(setting), seed)
        life.begin_episode(self.env, self.state)

    @classmethod
    def space_of(cls, model: Model) -> Space:
        return observed(model)

    @abstractmethod
    def run_kernel(self) -> None:
        """Calls the kernel, which goes on while `running(agent)`."""

    def most_updates(self) -> int:
        """How many updates one step can hold."""
        return len(self.state.trajectory) if self.whole_episodes else 1

    def written(self, update: Record) -> Floats:
        """The table that a journalled update wrote to. It may depend on `kind`, and on whether `a` is −1."""
        return self.tables.V if update["a"] < 0 else self.tables.Q  # type: ignore[no-any-return]

    def after(self, update: Record) -> float:
        """The estimate that a journalled update moved, as it stands."""
        table = self.written(update)
        return float(table[_entry(table, update)])

    def can_follow(self, leader: "Learner") -> bool:
        """Whether the leader's episodes are sound experience for this method."""
        same_policy = self.predicts and leader.predicts and self.strays == leader.strays
        return self.env.rules.step_limit == leader.env.rules.step_limit and (
            self.off_policy
            or self.follows_anyone
            or (same_policy and self.setting.parameters.policy == leader.setting.parameters.policy)
        )

    @property
    def env(self) -> Env:
        model = self.setting.model
        rules = model.dynamics
        if self.whole_episodes and rules.step_limit > LONGEST_EPISODE:
            rules = rules._replace(step_limit=LONGEST_EPISODE)
        return Env(rules, model.sight.sensors, self.action_log)

    @property
    def rounds(self) -> int:
        return int(self.status["episodes"])

    @property
    def finished(self) -> Literal["diverged"] | None:
        return "diverged" if self.status["diverged"] else None

    @property
    def epsilon(self) -> float | None:
        """ε as it has decayed by now, for a method that explores ε-greedily."""
        if getattr(self.setting.parameters, "exploration", None) != "epsilon-greedy":
            return None
        return epsilon_now(self.state, self.setting.parameters.exploring())

    @property
    def n_updates(self) -> int:
        return int(self.status["n_updates"])

    @property
    def states_met(self) -> int:
        """How many agent states it has stood in: the size of its table so far."""
        visits = self.state.visits
        return int(np.count_nonzero(visits) + (visits[self.status["s"]] == 0))

    @property
    def state_name(self) -> str:
        """Of the agent state in which it makes its next step."""
        return self.setting.space.name(int(self.status["s"]))

    def advance(self, steps: int, rounds: int = NEVER) -> int:
        begin = self.steps
        while self.steps < begin + steps and self.rounds < rounds and not self.finished:
            try:
                episode_room = self.make_room()
            except InputError:
                if self.steps == begin:
                    raise
                break  # the caller must hear of the steps that were made; its next call raises
            now = self.status
            now["stop_step"], now["stop_episode"] = begin + steps, min(rounds, self.rounds + episode_room)
            now["stop_t"] = len(self.state.trajectory) if self.whole_episodes else NEVER
            now["follow"] = self.following
            self.last_setting = self.setting
            self.run_kernel()
        return self.steps - begin

    def make_room(self) -> int:
        """Grows the arrays that are full, which a kernel cannot. Returns how many episodes now fit."""
        self._make_rows()
        trail = self.state.trajectory
        if self.whole_episodes and self.status["t"] == len(trail):
            self.state = self.state._replace(trajectory=buffers.grown(trail, 2 * len(trail)))
        if len(self.state.updates) < self.most_updates():
            self.state = self.state._replace(updates=buffers.grown(self.state.updates, self.most_updates()))
        self.state, episodes = buffers.with_room_for_episodes(self.state)
        return episodes

    def _make_rows(self) -> None:
        """Gives more rows to every array that is by agent state, once the histories have filled them."""
        space = self.setting.space
        if isinstance(space, HistorySpace) and space.count + SPARE_ROWS > space.size:
            self.state = buffers.with_more_rows(self.state, space)
            self.tables = self.tables._make(map(buffers.overlaid, self.tables, self.allocate()))

    def _own(self, setting: Setting) -> Setting:
        """With memory, the space is this learner's own. The same setting always gives the same object."""
        if not setting.parameters.memory:
            return setting
        held: Setting = vars(self).get("setting", setting)
        space = held.space
        if isinstance(space, HistorySpace) and space.owner is self and space.base is setting.space:
            return held
        return setting._replace(space=HistorySpace(setting.space, self))

    def restore(self, snapshot: tuple[Any, Any], setting: Setting) -> None:
        super().restore(snapshot, self._own(setting))

    def adapt(self, setting: Setting) -> None:
        now, model, own = self.status, setting.model, self._own(setting)
        moved = not setting.space.same_as(self.setting.space)
        if moved:
            self._move(setting.space, own.space)
            now["n_updates"], now["n_traces"], now["last_t"] = 0, 0, -1
        super().adapt(own)
        if (
            moved
            or not model.acting[now["true_state"]]
            or (now["t"] == 0 and not model.start[now["true_state"]])
        ):
            # The ground has gone from under the agent: its episode is dropped, uncounted.
            self._make_rows()
            life.begin_episode(self.env, self.state)
        elif now["pending"] >= 0 and not model.allowed[now["true_state"], now["pending"]]:
            now["pending"] = -1

    def _move(self, base: Space, new: Space) -> None:
        """Lays out the arrays of `state` for other observations or actions."""
        old, state = self.setting.space, self.state
        if isinstance(old, HistorySpace):
            histories, index, count = old.translated(base)
            # The old space must go on naming the old rows while the tables are carried over.
            old = HistorySpace(old.base, copy.copy(self))
            old.owner.state = state._replace(status=state.status.copy())
            self.setting = self.setting._replace(space=old)
            self.state = state._replace(**buffers.by_state(base, histories, index))
            self.status["n_histories"] = count
            latest = old.places_in(new).clip(0)[state.latest]
            carry(latest, states(old.model), self.state.latest, states(base.model))
        else:
            self.state = state._replace(**buffers.by_state(base, *buffers.no_histories(0)))
        carry(state.visits, old, self.state.visits, new)

    @contextmanager
    def at_update(self, update: int) -> Iterator[None]:
        later, undone = self.state.updates[update + 1 : self.n_updates][::-1], []
        # A long episode's updates are undone at once. Of those to one entry, the earliest is assigned last.
        switches = np.flatnonzero(np.diff(2 * later["kind"] + (later["a"] < 0))) + 1
        for alike in np.split(later, switches) if len(later) else ():
            table = self.written(alike[0])
            entries = _entry(table, alike)
            undone.append((table, entries, table[entries]))
            table[entries] = np.ascontiguousarray(alike["before"])
        try:
            yield
        finally:
            for table, entries, latest in reversed(undone):
                table[entries] = latest

    def q(self) -> Floats | None:
        return np.where(self.setting.space.allowed, self.tables.Q, 0.0)

    def values(self) -> Floats:
        q = self.q()
        assert q is not None
        return best_of(q, self.setting.space.allowed)

    def slots(self) -> Ints:
        """[N] The slot in which each agent state was last met, or −1."""
        met_at = self.state.met_at
        return met_at if len(met_at) else self.setting.space.of_slot

    def options(self) -> Flags:
        """[N, A] The actions that its policies choose among."""
        return self.setting.space.allowed

    def policy(self) -> Floats:
        q = self.q()
        assert q is not None
        return greedy(q, self.options())

    def behaviour(self) -> Floats:
        """The chances of `choose`, for a method that explores by it."""
        q, p = self.q(), self.setting.parameters
        if q is None or not isinstance(p, Exploring):
            return self.policy()
        return chances_of(self.env, self.state, q, self.options(), p)

    def initial(self, *, by_action: bool = True) -> Floats:
        """A fresh table of action values or of state values."""
        space = self.setting.space
        shape = (space.size, len(space.actions)) if by_action else (space.size,)
        return np.full(shape, self.setting.packed["initial_value"])

    def touched(self) -> Flags:
        return self.state.visits > 0

    def layers(self) -> dict[str, Layer]:
        return {
            "visits": Layer(
                "Visits", "How often the agent has left each state.", False, lambda: self.state.visits
            ),
            "surprise": Layer(
                "TD error",
                "Target minus estimate, at each state's latest update.",
                True,
                lambda: np.where(self.touched(), self.state.surprise, np.nan),
            ),
        }

    def episode(self) -> tuple[int, Records]:
        """The steps of the last step's episode that the trail still holds, and the place of the first."""
        end, trail = int(self.status["last_t"]) + 1, self.state.trajectory
        begin = max(0, end - len(trail))
        return begin, trail[:end] if begin == 0 else np.roll(trail, -begin)

    def counted(self) -> Flags | None:
        """For a method that passes over some visits: which steps of `episode()` it learns from."""
        return None

    def finished_episodes(self) -> Records:
        """The latest finished episodes, oldest first."""
        ring = self.state.episode_log
        return ring[np.arange(max(0, self.rounds - life.KEPT_EPISODES), self.rounds) % len(ring)]

    def to_dict(self) -> dict[str, Any]:
        history = self.finished_episodes()
        return super().to_dict() | {
            "returns": history["total"].tolist(),
            "lengths": history["length"].tolist(),
            "cuts": int(self.status["truncations"]),
            "diverged": self.finished is not None,
        }


def _entry(table: Floats, updates: Records) -> tuple[Any, ...]:
    """Where in a table one update wrote, or each of many."""
    return tuple(np.array(updates[field]) for field in ("s", "a")[: table.ndim])
