"""A learner's life inside a kernel: acting, noting updates, and ending episodes.

A kernel's loop reads: `while running(agent)`: choose, `act`, learn and `note` each update, `finish`.
To hand control back to Python after the present step, as when an array is full, it sets `stop_step` to 0.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bellmaze.algorithms.core.histories import BLANK, SPARE_ROWS, extend, locate
from bellmaze.algorithms.core.rng import WORLD, Streams, draw, natural, random
from bellmaze.jit import inline, kernel
from bellmaze.world.model import Dynamics, Floats, Ints, Sensors

Records = NDArray[Any]
EXPLOITED, EXPLORED, BY_POLICY, GIVEN = range(4)  # how an action was chosen
ONGOING, TERMINATED, TRUNCATED = range(3)  # how a step left its episode
KEPT_EPISODES = 100_000
DIVERGED = 1e100  # far below overflow, so that one more update still gives a number
# The learning curve has a point for each early episode; later, each point sums 1 in 128 of all so far.
CURVE_DETAIL = 128


def record(**fields: type) -> np.dtype[Any]:
    return np.dtype(list(fields.items()), align=True)


STATUS = record(
    steps=np.int64,
    episodes=np.int64,
    truncations=np.int64,
    true_state=np.uint32,  # where the agent really is
    s=np.uint32,  # its agent state
    t=np.int64,  # steps made in this episode. State that lasts one episode is cleared when this is 0
    last_t=np.int64,  # the last step's place in its episode, or -1
    total=np.float64,  # reward so far in this episode
    decay=np.float64,  # what is left of ε
    pending=np.int64,  # an action already chosen for the next step, or -1
    how=np.int64,  # of the action chosen last
    chance=np.float64,
    n_updates=np.int64,
    diverged=np.int64,
    point=np.int64,  # of the learning curve
    n_traces=np.int64,  # live eligibility traces
    n_histories=np.int64,  # rows of `histories` in use
    tau=np.int64,  # the earliest step of this episode that still waits for its update
    # Set by the caller before each call:
    stop_step=np.int64,
    stop_episode=np.int64,
    stop_t=np.int64,  # the trail is full here, for a method that needs whole episodes
    follow=np.int64,  # take the actions on the tape
)
TRANSITION = record(
    true_state=np.int32,
    s=np.int32,
    a=np.int32,
    true_state_next=np.int32,
    s_next=np.int32,
    how=np.int16,
    end=np.int16,
    r=np.float64,
    chance=np.float64,
)
UPDATE = record(
    s=np.int32,
    a=np.int32,  # -1 in a table of state values
    s_next=np.int32,  # what the target looked ahead to, or -1
    a_next=np.int32,
    kind=np.int32,  # the algorithm's own use
    t=np.int32,  # the step of the episode that it is about
    before=np.float64,
    r=np.float64,
    ahead=np.float64,  # the estimate that the target was completed with
    target=np.float64,
    alpha=np.float64,  # as applied: after = before + alpha * (target - before)
)
EPISODE = record(total=np.float64, length=np.int64)
POINT = record(episodes=np.int64, total=np.float64, length=np.int64)


class Agent(NamedTuple):
    """All that learners have in common. The rings' lengths are powers of two."""

    status: Records  # [1] STATUS
    streams: Streams
    trajectory: Records  # ring of TRANSITION, by step within the episode
    updates: Records  # the UPDATEs of the last step
    episode_log: Records  # ring of EPISODE
    curve: Records  # POINTs: sums over ever more episodes
    visits: NDArray[np.int64]  # [N]
    surprise: Floats  # [N] target − before, at the latest update
    met_at: Ints  # [N] the slot in which each agent state was last met, or -1. Empty if they are the slots
    # Empty without memory:
    histories: Ints  # [N, memory + 1] what each agent state remembers
    lookup: Ints  # finds a row of `histories`
    latest: Ints  # [S] the agent state last met in each slot


class Env(NamedTuple):
    """What a learner acts in."""

    rules: Dynamics
    sensors: Sensors
    action_log: NDArray[np.int16]  # ring of actions by step, which is read when following


@inline
def running(agent: Agent) -> bool:
    now = agent.status[0]
    return bool(now.steps < now.stop_step and now.t < now.stop_t)


@inline
def act(env: Env, agent: Agent, a: int) -> tuple[int, float, int, int]:
    """Takes `a`, or the tape's action when following. Returns (a, r, s_next, end) as they happened."""
    now, rules = agent.status[0], env.rules
    spot = natural(now.steps & (len(env.action_log) - 1))
    if now.follow and _is_legal(rules, now.true_state, env.action_log[spot]):
        a, now.how, now.chance = env.action_log[spot], GIVEN, 1.0
    env.action_log[spot] = a
    pair = natural(now.true_state * rules.legal.shape[1] + a)
    k = draw(agent.streams, WORLD, rules.prob, rules.first[pair], rules.first[pair + 1])
    slot, r = natural(rules.next[k]), rules.reward[k]
    s_next = _perceive(env, agent, now.s, a, slot)
    end = TERMINATED if rules.n_legal[slot] == 0 else TRUNCATED if now.t + 1 >= rules.step_limit else ONGOING

    step = transition(agent, now.t)
    step.true_state, step.s, step.a, step.r, step.true_state_next, step.s_next = (
        now.true_state,
        now.s,
        a,
        r,
        slot,
        s_next,
    )
    step.how, step.chance, step.end = now.how, now.chance, end
    agent.visits[now.s] += 1
    now.true_state, now.s, now.last_t, now.n_updates = slot, s_next, now.t, 0
    now.total += r
    now.t += 1
    now.steps += 1
    return natural(a), r, natural(s_next), end


@inline
def _is_legal(rules: Dynamics, slot: int, a: int) -> bool:
    pair = slot * rules.legal.shape[1] + a
    return bool(rules.first[pair] < rules.first[pair + 1])


@inline
def transition(agent: Agent, t: int) -> Any:
    """Step `t` of the episode, counted from 0."""
    return agent.trajectory[natural(t & (len(agent.trajectory) - 1))]


@inline
def note(agent: Agent, s: int, a: int, before: float, target: float, alpha: float) -> Any:
    """Journals an update. Returns its record, for the caller to add the terms of the target."""
    now = agent.status[0]
    update = agent.updates[now.n_updates]
    now.n_updates += 1
    update.s, update.a, update.before, update.target, update.alpha = s, a, before, target, alpha
    update.t, update.kind, update.a_next = now.last_t, 0, -1
    agent.surprise[s] = target - before
    if not abs(target - before) < DIVERGED:
        now.diverged, now.stop_step = 1, 0
    return update


@inline
def step_size(alpha: float, counts: NDArray[np.int64], entry: int) -> float:
    """α, or where it is None, one over the entry's count, which makes the estimate a sample mean."""
    return alpha if alpha > 0 else float(1 / counts.flat[entry])


@inline
def finish(env: Env, agent: Agent, end: int, epsilon_decay: float) -> None:
    """Closes a step. If it ended the episode, books that and begins the next."""
    if end == ONGOING:
        return
    now = agent.status[0]
    episode, point = agent.episode_log[now.episodes & (len(agent.episode_log) - 1)], agent.curve[now.point]
    episode.total, episode.length = now.total, now.t
    point.episodes += 1
    point.total += now.total
    point.length += now.t
    now.episodes += 1
    now.truncations += end == TRUNCATED
    if point.episodes * CURVE_DETAIL >= now.episodes:
        now.point += 1
    now.decay = now.decay * epsilon_decay if now.decay > 1e-200 else 0.0
    if now.episodes >= now.stop_episode:
        now.stop_step = 0
    _begin(env, agent)


@inline
def _begin(env: Env, agent: Agent) -> None:
    now, chances = agent.status[0], env.rules.start_cumulative
    low, high = 0, len(chances) - 1
    u = random(agent.streams, WORLD) if high else 0.0
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if u < chances[middle] else (middle + 1, high)
    now.true_state = env.rules.starts[low]
    now.s = _perceive(env, agent, BLANK, len(env.sensors.source) - 1, now.true_state)
    now.t, now.tau, now.total, now.pending = 0, 0, 0.0, -1


@kernel
def begin_episode(env: Env, agent: Agent) -> None:
    _begin(env, agent)


@inline
def _perceive(env: Env, agent: Agent, s: int, a: int, slot: int) -> int:
    """The agent state that follows `s` on arriving in `slot` by action `a`."""
    if len(agent.met_at) == 0:
        return int(slot)
    now, sensors, o = agent.status[0], env.sensors, int(slot)
    if not sensors.sees_state:
        z = source_of(sensors, a, slot)
        o = sensors.observation[
            draw(agent.streams, WORLD, sensors.prob, sensors.first[z], sensors.first[z + 1])
        ]
    if len(agent.histories):
        place = _place(env, agent, s, a, o)
        if agent.lookup[place] == BLANK:
            agent.lookup[place] = now.n_histories
            now.n_histories += 1
            if now.n_histories + SPARE_ROWS > len(agent.histories):
                now.stop_step = 0
        o = agent.latest[slot] = agent.lookup[place]
    if env.rules.n_legal[slot]:
        agent.met_at[o] = slot
    return o


@inline
def source_of(sensors: Sensors, a: int, slot: int) -> int:
    """The distribution of what is observed on arriving in `slot` by action `a`."""
    return int(sensors.source[min(a, len(sensors.source) - 1), slot])


@inline
def recalled(env: Env, agent: Agent, s: int, a: int, o: int) -> int:
    """The agent state that would follow `s`, action `a` and observation `o`. BLANK if it was never met."""
    return int(agent.lookup[_place(env, agent, s, a, o)]) if len(agent.histories) else int(o)


@inline
def _place(env: Env, agent: Agent, s: int, a: int, o: int) -> int:
    scratch = agent.status[0].n_histories
    extend(agent.histories, scratch, s, a, o, env.rules.legal.shape[1])
    return locate(agent.histories, agent.lookup, scratch)
