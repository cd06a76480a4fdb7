"""What all learners share on the Python side: room for their kernel, live edits, and views."""

from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

from bellmaze.algorithms.core import agent as life
from bellmaze.algorithms.core.agent import Agent, Env, Records
from bellmaze.algorithms.core.algorithm import NEVER, Algorithm, Layer, Setting, best_of
from bellmaze.algorithms.core.chance import seeded
from bellmaze.algorithms.core.exploration import epsilon_now
from bellmaze.algorithms.core.parameters import Record
from bellmaze.algorithms.core.space import Space, carry, observed
from bellmaze.world.model import Flags, Floats, Model


class Learner(Algorithm):
    unit = "episode"
    off_policy: ClassVar[bool] = False  # learns its own target from anyone's actions
    whole_episodes: ClassVar[bool] = False  # the trail and the journal grow to hold an episode
    state: Agent

    def __init__(self, setting: Setting, seed: int) -> None:
        super().__init__(setting, seed)
        self.tape = np.zeros(1, np.int16)
        self.following = False
        self.state = Agent(
            np.zeros(1, life.STATUS),
            seeded(seed),
            np.zeros(256, life.TRANSITION),
            np.zeros(1, life.UPDATE),
            np.zeros(1024, life.EPISODE),
            np.zeros(1024, life.POINT),
            np.zeros(setting.space.size, np.int64),
            np.zeros(setting.space.size),
        )
        self.status["decay"], self.status["last_t"] = 1, -1
        life.begin_episode(self.env, self.state)

    @classmethod
    def space_of(cls, model: Model) -> Space:
        return observed(model)

    @abstractmethod
    def run_kernel(self) -> None:
        """Calls the kernel, which goes on while `running(agent)`."""

    def most_updates(self) -> int:
        """How many updates one step can hold."""
        return len(self.state.trail) if self.whole_episodes else 1

    def written(self, update: Record) -> tuple[Floats, Any]:
        """The table and the index that a journalled update wrote to."""
        return (
            (self.tables.V, update["s"]) if update["a"] < 0 else (self.tables.Q, (update["s"], update["a"]))
        )

    def can_follow(self, leader: "Learner") -> bool:
        """Whether the leader's episodes are sound experience for this method."""
        same_policy = self.predicts and leader.predicts
        return self.off_policy or (
            same_policy and self.setting.parameters.policy == leader.setting.parameters.policy
        )

    @property
    def env(self) -> Env:
        model = self.setting.model
        return Env(model.dynamics, model.sight.sensors, self.tape)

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
        return epsilon_now(self.state, self.setting.packed)

    @property
    def n_updates(self) -> int:
        return int(self.status["n_updates"])

    def advance(self, steps: int, rounds: int = NEVER) -> int:
        begin = self.steps
        while self.steps < begin + steps and self.rounds < rounds and not self.finished:
            episode_room = self.make_room()
            now = self.status
            now["stop_step"], now["stop_episode"] = begin + steps, min(rounds, self.rounds + episode_room)
            now["stop_t"] = len(self.state.trail) if self.whole_episodes else NEVER
            now["follow"] = self.following
            self.then = self.setting
            self.run_kernel()
        return self.steps - begin

    def make_room(self) -> int:
        """Grows the arrays that are full, which a kernel cannot. Returns how many episodes now fit."""
        state, now = self.state, self.status
        episodes, point = int(now["episodes"]), int(now["point"])
        if self.whole_episodes and now["t"] == len(state.trail):
            state = state._replace(trail=grown(state.trail, 2 * len(state.trail)))
        if episodes == len(state.history) < life.KEPT_EPISODES:
            state = state._replace(history=grown(state.history, 2 * episodes))
        if point == len(state.curve):
            state = state._replace(curve=grown(state.curve, point + 512))
        self.state = state
        if len(state.journal) < self.most_updates():
            self.state = state._replace(journal=grown(state.journal, self.most_updates()))
        curve_room = 1 + (len(state.curve) - point - 1) * max(1, episodes // life.CURVE_DETAIL)
        wraps = len(state.history) >= life.KEPT_EPISODES
        return curve_room if wraps else min(curve_room, len(state.history) - episodes)

    def adapt(self, setting: Setting) -> None:
        old, now, model = self.setting.space, self.status, setting.model
        super().adapt(setting)
        moved = not setting.space.same_as(old)
        if moved:
            visits = np.zeros(setting.space.size, np.int64)
            carry(self.state.visits, old, visits, setting.space)
            self.state = self.state._replace(visits=visits, surprise=np.zeros(len(visits)))
            now["n_updates"], now["last_t"] = 0, -1
        if moved or not model.acting[now["slot"]]:
            # The ground has gone from under the agent: its episode is dropped, uncounted.
            life.begin_episode(self.env, self.state)
        elif now["t"] == 0 and not model.start[now["slot"]]:
            life.begin_episode(self.env, self.state)
        elif now["pending"] >= 0 and not model.allowed[now["slot"], now["pending"]]:
            now["pending"] = -1

    @contextmanager
    def at_update(self, update: int) -> Iterator[None]:
        later = self.state.journal[update + 1 : self.n_updates][::-1]
        places = [self.written(record) for record in later]
        latest = [table[index] for table, index in places]
        for (table, index), before in zip(places, later["before"], strict=True):
            table[index] = before
        try:
            yield
        finally:
            for (table, index), value in zip(places, latest, strict=True):
                table[index] = value

    def q(self) -> Floats | None:
        return np.where(self.setting.space.allowed, self.tables.Q, 0.0)

    def values(self) -> Floats:
        q = self.q()
        assert q is not None
        return best_of(q, self.setting.space.allowed)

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
        end, trail = int(self.status["last_t"]) + 1, self.state.trail
        begin = max(0, end - len(trail))
        return begin, trail[:end] if begin == 0 else np.roll(trail, -begin)

    def counted(self) -> Flags | None:
        """For a method that passes over some visits: which steps of `episode()` it learns from."""
        return None

    def history(self) -> Records:
        """The latest finished episodes, oldest first."""
        ring = self.state.history
        return ring[np.arange(max(0, self.rounds - life.KEPT_EPISODES), self.rounds) % len(ring)]

    def to_dict(self) -> dict[str, Any]:
        history = self.history()
        return super().to_dict() | {
            "returns": history["total"].tolist(),
            "lengths": history["length"].tolist(),
            "cuts": int(self.status["cuts"]),
            "diverged": self.finished is not None,
        }


def grown(array: NDArray[Any], length: int) -> NDArray[Any]:
    larger = np.zeros(length, array.dtype)
    larger[: len(array)].view(np.uint8)[:] = array.view(np.uint8)
    return larger
