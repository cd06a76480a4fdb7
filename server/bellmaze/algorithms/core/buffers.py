"""Making the arrays of an `Agent`, and growing them when they are full. A kernel cannot allocate."""

from typing import Any

import numpy as np

from bellmaze.algorithms.core.agent import (
    CURVE_DETAIL,
    CURVE_POINT,
    EPISODE,
    KEPT_EPISODES,
    STATUS,
    TRANSITION,
    UPDATE,
    Agent,
)
from bellmaze.algorithms.core.arrays import NONE, grown, map_arrays, overlaid, record
from bellmaze.algorithms.core.histories import indexed
from bellmaze.algorithms.core.memory import FIRST_ROWS, HistorySpace
from bellmaze.algorithms.core.rng import seeded
from bellmaze.algorithms.core.space import Space, carry, states
from bellmaze.world.model import Ints

SHOWN_BRANCHES = 4
BRANCH = record(step=np.int64, rest=np.float64, weight=np.float64, G=np.float64)
_BY_HISTORY = ("visits", "td_errors", "met_at", "latest")  # fields of `Agent` that follow the histories


def new_agent(space: Space, memory: int, trajectory_length: int, seed: int) -> Agent:
    status = np.zeros(1, STATUS)
    status["epsilon_scale"] = 1
    status["last_t"] = NONE
    status["n_histories"] = 1  # the blank one
    return Agent(
        status=status,
        streams=seeded(seed),
        trajectory=np.zeros(trajectory_length, TRANSITION),
        updates=np.zeros(1, UPDATE),
        branches=np.zeros((0, SHOWN_BRANCHES), BRANCH),
        episode_log=np.zeros(1024, EPISODE),
        curve=np.zeros(1024, CURVE_POINT),
        **_by_state(space, *_no_histories(memory)),
    )


def with_more_histories(agent: Agent, space: HistorySpace) -> Agent:
    fresh = _by_state(space.base, *indexed(agent.histories[: space.count], space.larger()))
    for name in _BY_HISTORY:
        fresh[name] = overlaid(getattr(agent, name), fresh[name])
    return agent._replace(**fresh)


def with_room_for_episodes(agent: Agent) -> Agent:
    """Grows the episode log and the learning curve, if they are full."""
    episodes = int(agent.status[0]["episodes"])
    if episodes == len(agent.episode_log) < KEPT_EPISODES:
        agent = agent._replace(episode_log=grown(agent.episode_log, 2 * episodes))
    if agent.status[0]["curve_point"] == len(agent.curve):
        agent = agent._replace(curve=grown(agent.curve, len(agent.curve) + 512))
    return agent


def episodes_that_fit(agent: Agent) -> int:
    """How many more episodes can end before the episode log or the learning curve is full."""
    episodes = int(agent.status[0]["episodes"])
    free_points = len(agent.curve) - int(agent.status[0]["curve_point"]) - 1
    in_curve = 1 + free_points * max(1, episodes // CURVE_DETAIL)
    if len(agent.episode_log) >= KEPT_EPISODES:  # from here on, it overwrites its oldest entries
        return in_curve
    return min(in_curve, len(agent.episode_log) - episodes)


def renumbered(agent: Agent, old_space: Space, base: Space) -> Agent:
    """The agent after an edit, for the states or observations of `base`. It shares `status` with the old."""
    if not isinstance(old_space, HistorySpace):
        moved = agent._replace(**_by_state(base, *_no_histories(0)))
        carry(agent.visits, old_space, moved.visits, base)
        return moved
    histories, lookup, count = old_space.translated(base)
    moved = agent._replace(**_by_state(base, histories, lookup))
    moved.status["n_histories"] = count
    new_space = HistorySpace.fixed(base, moved)
    latest = old_space.places_in(new_space).clip(0)[agent.latest]
    carry(latest, states(old_space.model), moved.latest, states(base.model))
    carry(agent.visits, old_space, moved.visits, new_space)
    return moved


def with_new_actions(agent: Agent, columns: Ints) -> Agent:
    """A copy whose episode has other numbers for its actions, given [S, A] the new number of each."""
    agent = map_arrays(np.copy, agent)
    steps = agent.trajectory[: agent.status[0]["t"]]
    steps["a"] = columns[steps["true_state"], steps["a"]]
    status = agent.status[0]
    if status["a_next"] != NONE:
        status["a_next"] = columns[status["true_state"], status["a_next"]]
    return agent


def resumed(agent: Agent, earlier: Agent) -> Agent:
    """The agent back in the episode of `earlier`, whose agent states are numbered alike."""
    for field in "n_histories", "n_updates", "last_t":
        earlier.status[field] = agent.status[field]
    return earlier._replace(
        histories=agent.histories,
        lookup=agent.lookup,
        **{name: overlaid(getattr(earlier, name), getattr(agent, name)) for name in _BY_HISTORY},
    )


def _no_histories(memory: int) -> tuple[Ints, Ints]:
    return indexed(np.zeros((0, memory + 1), np.int32), FIRST_ROWS if memory else 0)


def _by_state(base: Space, histories: Ints, lookup: Ints) -> dict[str, Any]:
    """Fresh values for the fields of `Agent` whose lengths depend on the space."""
    met_at = np.zeros(0, np.int32)
    latest = np.zeros(0, np.int32)
    if len(histories):
        met_at = np.append(base.typical_slots(), np.int32(NONE))[histories[:, -1]]
        latest = np.zeros(base.model.n_slots, np.int32)
    elif base.observations is not None:
        met_at = base.typical_slots()
    size = len(histories) or base.size
    return {
        "visits": np.zeros(size, np.int64),
        "td_errors": np.zeros(size),
        "met_at": met_at,
        "histories": histories,
        "lookup": lookup,
        "latest": latest,
    }
