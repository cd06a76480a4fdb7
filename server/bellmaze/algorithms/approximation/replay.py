"""Learners that keep their latest steps in a replay memory."""

from typing import Any

import numpy as np

from bellmaze.algorithms.approximation import displays
from bellmaze.algorithms.approximation.approximating import Approximating
from bellmaze.algorithms.approximation.ledger import MEMORY
from bellmaze.algorithms.core.agent import Records
from bellmaze.algorithms.core.algorithm import Layer
from bellmaze.algorithms.core.space import Space, renumbering


class Replaying(Approximating):
    """Its tables include `replay`, a ring of MEMORY."""

    def fresh_memory(self) -> Records:
        return np.zeros(self.setting.parameters.capacity, MEMORY)

    def stored(self) -> Records:
        return self.tables.replay[: self.tables.tally["stored"][0]]  # type: ignore[no-any-return]

    def carry_over(self, kept: Any, old: Space) -> None:
        """Keeps, oldest first, the memories whose states and action still exist."""
        super().carry_over(kept, old)
        count, new = int(kept.tally["stored"][0]), self.setting.space
        entries = kept.replay[np.arange(max(0, count - len(kept.replay)), count) % len(kept.replay)]
        states, actions = old.places_in(new), renumbering(old.actions, new.actions)
        sound = np.ones(len(entries), np.bool_)
        for field, places in (("s", states), ("a", actions), ("s_next", states)):
            given = entries[field] >= 0
            entries[field] = np.where(given, places[entries[field]], -1)
            sound &= given == (entries[field] >= 0)
        self.tables.tally["stored"] = sound.sum()
        self.tables.replay[: sound.sum()] = entries[sound]

    def layers(self) -> dict[str, Layer]:
        about = "How many of the stored steps begin in each state."
        layer = displays.count_layer("Replay memory", about, self.stored()["s"], self.setting.space.size)
        return super().layers() | {"replay": layer}

    def facts(self) -> list[tuple[str, str]]:
        return [*super().facts(), ("Replay memory", f"{len(self.stored()):,} of {len(self.tables.replay):,}")]

    def why_waiting(self) -> str:
        wait = self.steps_until(self.setting.parameters.train_every)
        return f"it is only stored: the next round of learning is {wait} away"

    def steps_until(self, period: int) -> str:
        steps = period - self.steps % period
        return f"{steps:,} step{'s' * (steps > 1)}"
