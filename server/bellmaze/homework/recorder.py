"""What a watched script has done. `step` is all that runs on every step, so it does very little."""

from array import array
from collections import deque
from collections.abc import Callable
from typing import Any

from bellmaze.homework.messages import POINTS, TRAIL


class Recorder:
    def __init__(self, env: Any, attend: Callable[[], None]) -> None:
        """`attend` is called before a step whenever `due` has been set."""
        self.env = env
        self.inner = env.unwrapped
        self.attend = attend
        self.due = True
        self.tracing = True
        self.steps = 0
        self.began = 0
        self.length = 0
        self.total = 0.0
        self.last_total = 0.0
        self.ending = "going-on"
        self.trail: deque[tuple[Any, Any, Any]] = deque(maxlen=TRAIL)  # action, reward, state
        self.totals = array("d", [0])  # the running sum of the episodes' total rewards

    def step(self, action: Any) -> Any:
        if self.due:
            self.attend()
        outcome = self.env.step(action)
        if self.tracing:
            self._trace(action, outcome[1], outcome[0])
        self.steps += 1
        self.total += outcome[1]
        if outcome[2] or outcome[3]:
            self.finish("terminal" if outcome[2] else "cut")
        return outcome

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Any:
        outcome = self.env.reset(seed=seed, options=options)
        if self.steps > self.began:  # the script reset in the middle of an episode
            self.finish("cut")
        if self.tracing:
            self._trace(None, 0, outcome[0])
        return outcome

    def follow(self, closely: bool) -> None:
        """Sets whether every step is reported. At full speed, a trail is kept only if `env.s` is missing."""
        self.due = closely
        self.trail = self.moves()
        self.tracing = closely or not self.trail or not hasattr(self.inner, "s")

    def moves(self) -> deque[tuple[Any, Any, Any]]:
        return self.trail.copy() if self.tracing else deque([(None, 0, self.inner.s)], TRAIL)

    def _trace(self, action: Any, reward: Any, observation: Any) -> None:
        self.trail.append((action, reward, getattr(self.inner, "s", observation)))

    def finish(self, ending: str) -> None:
        self.totals.append(self.totals[-1] + self.total)
        self.length = self.steps - self.began
        self.last_total = self.total
        self.ending = ending
        self.began = self.steps
        self.total = 0.0

    @property
    def episodes(self) -> int:
        return len(self.totals) - 1

    def episode(self) -> dict[str, Any]:
        """The episode under way, or the one that has just ended."""
        if self.steps > self.began:
            return {"length": self.steps - self.began, "total": float(self.total), "ending": "going-on"}
        return {"length": self.length, "total": float(self.last_total), "ending": self.ending}

    def curve(self) -> list[tuple[int, float]]:
        """The mean total reward of equal groups of episodes."""
        stride = 1 << (4 * self.episodes // POINTS).bit_length()
        sums = self.totals[::stride]
        return [(i * stride, (sums[i] - sums[i - 1]) / stride) for i in range(1, len(sums))]
