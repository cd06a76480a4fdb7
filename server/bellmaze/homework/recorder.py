"""What a watched script has done. `step` is all that runs on every step, so it does very little."""

from array import array
from collections import deque
from collections.abc import Callable
from typing import Any

from bellmaze.homework.messages import POINTS, TRAIL


class Recorder:
    def __init__(self, env: Any, attend: Callable[[], None]) -> None:
        """`attend` is called before a step whenever `due` has been set."""
        self.env, self.inner, self.attend = env, env.unwrapped, attend
        self.due = True
        self.steps = self.began = self.length = 0
        self.total = self.last_total = 0.0
        self.ending = "going-on"
        self.trail: deque[tuple[Any, Any, Any]] = deque(maxlen=TRAIL)  # action, reward, state
        self.totals = array("d", [0])  # the running sum of all returns
        self.knows_state = False

    def step(self, action: Any) -> Any:
        if self.due:
            self.attend()
        state, reward, terminated, truncated, _ = outcome = self.env.step(action)
        self.trail.append((action, reward, self.inner.s if self.knows_state else state))
        self.steps += 1
        self.total += reward
        if terminated or truncated:
            self.finish("terminal" if terminated else "cut")
        return outcome

    def start(self, observation: Any) -> None:
        self.finish("cut")  # a script may leave an episode of its own accord
        self.knows_state = hasattr(self.inner, "s")
        self.trail.append((None, 0, self.inner.s if self.knows_state else observation))

    def finish(self, ending: str) -> None:
        if self.steps > self.began:
            self.totals.append(self.totals[-1] + self.total)
            self.length, self.last_total, self.ending = self.steps - self.began, self.total, ending
            self.began, self.total = self.steps, 0.0

    @property
    def episodes(self) -> int:
        return len(self.totals) - 1

    def episode(self) -> dict[str, Any]:
        """The episode under way, or the one that has just ended."""
        if self.steps > self.began:
            return {"length": self.steps - self.began, "total": float(self.total), "ending": "going-on"}
        return {"length": self.length, "total": float(self.last_total), "ending": self.ending}

    def curve(self) -> list[tuple[int, float]]:
        """The mean return of equal groups of episodes."""
        stride = 1 << (4 * self.episodes // POINTS).bit_length()
        sums = self.totals[::stride]
        return [(i * stride, (sums[i] - sums[i - 1]) / stride) for i in range(1, len(sums))]
