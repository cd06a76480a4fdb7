"""The arrays of an `Agent`: made, grown when they are full, and laid out anew. A kernel cannot allocate."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bellmaze.algorithms.core import agent as life
from bellmaze.algorithms.core.agent import Agent
from bellmaze.algorithms.core.histories import indexed
from bellmaze.algorithms.core.memory import FIRST_ROWS, HistorySpace
from bellmaze.algorithms.core.rng import seeded
from bellmaze.algorithms.core.space import Space
from bellmaze.world.model import Ints


def newborn(space: Space, memory: int, trail_length: int, seed: int) -> Agent:
    status = np.zeros(1, life.STATUS)
    status["decay"], status["last_t"], status["n_histories"] = 1, -1, 1
    return Agent(
        status,
        seeded(seed),
        np.zeros(trail_length, life.TRANSITION),
        np.zeros(1, life.UPDATE),
        np.zeros(1024, life.EPISODE),
        np.zeros(1024, life.POINT),
        **by_state(space, *no_histories(memory)),
    )


def no_histories(memory: int) -> tuple[Ints, Ints]:
    return indexed(np.zeros((0, memory + 1), np.int32), FIRST_ROWS if memory else 0)


def by_state(base: Space, histories: Ints, lookup: Ints) -> dict[str, Any]:
    """Afresh, the fields of `Agent` whose lengths depend on the space."""
    size, nothing = len(histories) or base.size, np.zeros(0, np.int32)
    met_at, latest = nothing if base.observations is None else base.some_slots(), nothing
    if len(histories):
        met_at = np.append(base.some_slots(), np.int32(-1))[histories[:, -1]]
        latest = np.zeros(base.model.n_slots, np.int32)
    counts = {"visits": np.zeros(size, np.int64), "surprise": np.zeros(size)}
    return counts | {"met_at": met_at, "histories": histories, "lookup": lookup, "latest": latest}


def with_more_rows(agent: Agent, space: HistorySpace) -> Agent:
    fresh = by_state(space.base, *indexed(agent.histories[: space.count], space.larger()))
    for name in "visits", "surprise", "met_at", "latest":
        fresh[name] = overlaid(getattr(agent, name), fresh[name])
    return agent._replace(**fresh)


def with_room_for_episodes(agent: Agent) -> tuple[Agent, int]:
    """Grows the record of episodes and the learning curve. Also tells how many more episodes fit."""
    episodes, point = int(agent.status[0]["episodes"]), int(agent.status[0]["point"])
    if episodes == len(agent.episode_log) < life.KEPT_EPISODES:
        agent = agent._replace(episode_log=grown(agent.episode_log, 2 * episodes))
    if point == len(agent.curve):
        agent = agent._replace(curve=grown(agent.curve, point + 512))
    curve_room = 1 + (len(agent.curve) - point - 1) * max(1, episodes // life.CURVE_DETAIL)
    wraps = len(agent.episode_log) >= life.KEPT_EPISODES
    return agent, curve_room if wraps else min(curve_room, len(agent.episode_log) - episodes)


def overlaid(old: NDArray[Any], fresh: NDArray[Any]) -> NDArray[Any]:
    """`old`, filled up from `fresh` if that is larger."""
    if fresh.size <= old.size:
        return old
    fresh[tuple(map(slice, old.shape))] = old
    return fresh


def grown(array: NDArray[Any], length: int) -> NDArray[Any]:
    larger = np.zeros(length, array.dtype)
    larger[: len(array)].view(np.uint8)[:] = array.view(np.uint8)
    return larger
