"""The agent states of a learner with `memory`, as Python sees them. See `histories` for the arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Protocol

import numpy as np
from pydantic import Field

from bellmaze.algorithms.core.agent import Agent
from bellmaze.algorithms.core.histories import BLANK, SPARE_ROWS, indexed
from bellmaze.algorithms.core.parameters import Knob
from bellmaze.algorithms.core.space import Space
from bellmaze.errors import InputError
from bellmaze.world.document import Count
from bellmaze.world.model import Flags, Ints, Model

MAX_MEMORY = 32
MAX_HISTORIES = 250_000
MAX_ENTRIES = 2_500_000  # histories × actions
FIRST_ROWS = 64

Memory = Annotated[
    Count,
    Field(le=MAX_MEMORY),
    Knob(
        "", "memory", "How many past steps join the observation to make its state.", (0, 8, 1), restarts=True
    ),
]


class Owner(Protocol):
    state: Agent


@dataclass
class _FixedOwner:
    state: Agent


class HistorySpace(Space):
    """The histories that one learner has met, and spare rows. It grows as its owner acts."""

    def __init__(self, base: Space, owner: Owner) -> None:
        self.base = base
        self.owner = owner

    @classmethod
    def fixed(cls, base: Space, agent: Agent) -> "HistorySpace":
        """The histories that an agent has just now."""
        return cls(base, _FixedOwner(agent._replace(status=agent.status.copy())))

    def as_it_stands(self) -> "HistorySpace":
        return self.fixed(self.base, self.owner.state)

    @property
    def model(self) -> Model:
        return self.base.model

    @property
    def observations(self) -> Sequence[str]:
        return _Names(self)

    @property
    def size(self) -> int:
        return len(self.owner.state.histories)

    @property
    def count(self) -> int:
        """The rows in use, the blank one among them."""
        return int(self.owner.state.status[0]["n_histories"])

    @property
    def latest_observations(self) -> Ints:
        """[N] The state of `base` that each history ends in; −1 in the rows that hold none."""
        observations = self.owner.state.histories[:, -1].copy()
        observations[self.count :] = -1
        return observations

    @property
    def real(self) -> Flags:
        return self._inherit(self.base.real)

    @property
    def allowed(self) -> Flags:
        return self._inherit(self.base.allowed)

    @property
    def acting(self) -> Flags:
        return self._inherit(self.base.acting)

    @property
    def of_slot(self) -> Ints:
        return self.owner.state.latest

    def name(self, o: int) -> str:
        if not BLANK < o < self.count:
            return "(not met yet)"
        *steps, present = self.owner.state.histories[o].tolist()
        past = [divmod(step, len(self.actions)) for step in steps if step >= 0]
        base = self.base
        return "".join(f"{base.name(s)} —{base.action_name(s, a)}→ " for s, a in past) + base.name(present)

    def actions_in(self, new: Space) -> Ints:
        return self.base.actions_in(new)[self.latest_observations]

    @property
    def limit(self) -> int:
        """The most states that its table may hold."""
        return min(MAX_HISTORIES, MAX_ENTRIES // len(self.actions))

    @property
    def is_full(self) -> bool:
        """Whether the next step might meet more new histories than there are free rows."""
        return self.count + SPARE_ROWS > self.size

    def larger(self) -> int:
        """How many rows to grow to."""
        limit = self.limit
        if self.size >= limit + SPARE_ROWS:
            raise InputError(
                f"memory: the table has reached its limit of {limit:,} states. Remember fewer steps"
            )
        return min(2 * self.size, limit + SPARE_ROWS)

    def translated(self, base: Space) -> tuple[Ints, Ints, int]:
        """Rows, hash table and count of the histories whose observations and actions exist in `base`."""
        new_observation = self.base.places_in(base)
        new_action = self.base.actions_in(base)
        used = self.owner.state.histories[: self.count]
        o, a = np.divmod(used[:, :-1], len(self.actions))
        gone = (new_observation[o] < 0) | (new_action[o, a] < 0)
        past = np.where(gone, -1, new_observation[o] * len(base.actions) + new_action[o, a])
        rows = np.where(used < 0, -1, np.column_stack([past, new_observation[used[:, -1]]]))
        kept = rows[((rows < 0) == (used < 0)).all(axis=1)]
        return *indexed(kept, self.size), len(kept)

    @property
    def _key(self) -> object:
        return self.base._key

    def _inherit(self, flags: Flags) -> Flags:
        """Gives each history the flags of its latest observation."""
        observations = self.latest_observations
        inherited = flags[observations]
        inherited[observations < 0] = False
        return inherited


class _Names(Sequence[str]):
    """The names of the histories, each made only when it is asked for, since there may be very many."""

    def __init__(self, space: HistorySpace) -> None:
        self.space = space

    def __len__(self) -> int:
        return self.space.size

    def __getitem__(self, o: Any) -> Any:
        return self.space.name(range(len(self))[o])
