"""The agent-environment loop inside a kernel.

A learner's kernel repeats, while `running`: select an action, `take_action`, `record_update` for each update
that it makes, and `end_step`. It can stop after any step and go on later, since `Agent` holds its place.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bellmaze.algorithms.core.arrays import NONE, Counts, Record, Records, record, unsigned
from bellmaze.algorithms.core.histories import BLANK, SPARE_ROWS, extend, locate
from bellmaze.algorithms.core.rng import WORLD, Streams, draw, random
from bellmaze.jit import inline, kernel
from bellmaze.jit.lanes import prefetch
from bellmaze.world.model import Dynamics, Floats, Ints, Sensors

EXPLOITED, EXPLORED, BY_POLICY, GIVEN = range(4)  # how an action was chosen
ONGOING, TERMINATED, TRUNCATED = range(3)  # how a step left its episode
KEPT_EPISODES = 100_000
DIVERGED = 1e100  # far below overflow, so that one more update still gives a number
# The learning curve has a point for each early episode. Later, a point sums 1 in 128 of all episodes so far.
CURVE_DETAIL = 128

STATUS = record(
    steps=np.int64,
    episodes=np.int64,
    truncations=np.int64,  # episodes that met the step limit
    true_state=np.uint32,  # where the agent really is
    s=np.uint32,  # its agent state: the true state, an observation or a history
    t=np.int64,  # steps made in this episode
    last_t=np.int64,  # the last step's place in its episode, or NONE
    total=np.float64,  # total reward so far in this episode
    epsilon_scale=np.float64,  # the product of ε's decays so far
    a_next=np.int64,  # an action already chosen for the next step, or NONE
    chosen_by=np.int64,  # how the latest action was chosen
    probability=np.float64,  # that it had
    n_updates=np.int64,  # in the last step
    diverged=np.int64,
    curve_point=np.int64,  # the point of the learning curve that is being summed
    n_traces=np.int64,  # live eligibility traces
    n_histories=np.int64,  # rows of `histories` in use
    tau=np.int64,  # the earliest step of this episode that still waits for its n-step update
    # Python sets these before each call of the kernel:
    stop_step=np.int64,
    stop_episode=np.int64,
    stop_t=np.int64,  # where the trajectory is full, for a method that needs whole episodes
    epsilon_decay=np.float64,
    following=np.int64,  # whether to take the actions in `Env.action_log`
)
TRANSITION = record(
    true_state=np.int32,
    s=np.int32,
    a=np.int32,
    true_state_next=np.int32,
    s_next=np.int32,
    chosen_by=np.int16,
    end=np.int16,
    r=np.float64,
    probability=np.float64,  # of `a`, under the policy that chose it
)
UPDATE = record(
    s=np.int32,
    a=np.int32,  # NONE in a table of state values
    s_next=np.int32,  # the state that the target bootstraps from
    a_next=np.int32,  # the action that it bootstraps from, or NONE
    kind=np.int32,  # for an algorithm that makes several kinds of update
    t=np.int32,  # the step of the episode that it learns about
    before=np.float64,
    r=np.float64,
    bootstrap=np.float64,  # the estimate that completes the target, such as max Q(s′,·)
    target=np.float64,
    alpha=np.float64,  # as applied: after = before + alpha * (target - before)
)
EPISODE = record(total=np.float64, length=np.int64)
CURVE_POINT = record(episodes=np.int64, total=np.float64, length=np.int64)


class Agent(NamedTuple):
    """The state that all learners have. N counts agent states. A ring buffer's length is a power of two."""

    status: Records  # [1] STATUS
    streams: Streams
    trajectory: Records  # ring of TRANSITION, by step within the episode
    updates: Records  # the UPDATEs of the last step
    branches: Records  # [updates, SHOWN_BRANCHES] how their returns were built; see `n_step.record_branch`
    episode_log: Records  # ring of EPISODE
    curve: Records  # the learning curve, as CURVE_POINTs
    visits: Counts  # [N]
    td_errors: Floats  # [N] target − before, at each state's latest update
    met_at: Ints  # [N] the true state in which each was last met, or NONE. Empty if the agent sees its state
    # These are empty without `memory`:
    histories: Ints  # [N, memory + 1] the history that each agent state stands for
    lookup: Ints  # a hash table of the rows of `histories`
    latest: Ints  # [S] the agent state last met in each true state


class Env(NamedTuple):
    """What a learner acts in."""

    dynamics: Dynamics
    sensors: Sensors
    action_log: NDArray[np.int16]  # ring of actions by step. A learner that follows another reads it


@inline
def running(agent: Agent) -> bool:
    status = agent.status[0]
    return bool(status.steps < status.stop_step and status.t < status.stop_t)


@inline
def pause(agent: Agent) -> None:
    """Makes the kernel return after this step, for instance so that Python can grow a full array."""
    agent.status[0].stop_step = 0


@inline
def take_action(env: Env, agent: Agent, a: int) -> tuple[int, float, int, int]:
    """One step in the environment. Returns (a, r, s_next, end).

    The action that it returns differs from the one asked for when the user or another learner is driving.
    """
    status = agent.status[0]
    dynamics = env.dynamics
    logged = unsigned(status.steps & (len(env.action_log) - 1))
    if status.following and is_legal(dynamics, status.true_state, env.action_log[logged]):
        a = env.action_log[logged]
        status.chosen_by = GIVEN
        status.probability = 1.0
    env.action_log[logged] = a

    pair = unsigned(status.true_state * dynamics.legal.shape[1] + a)
    outcome = draw(agent.streams, WORLD, dynamics.prob, dynamics.first[pair], dynamics.first[pair + 1])
    r = dynamics.reward[outcome]
    true_state_next = unsigned(dynamics.next[outcome])
    _prefetch_outcomes(dynamics, true_state_next)
    s_next = _observe(env, agent, unsigned(status.s), unsigned(a), true_state_next)
    end = TRUNCATED if status.t + 1 >= dynamics.step_limit else ONGOING
    if dynamics.n_legal[true_state_next] == 0:
        end = TERMINATED

    step = transition(agent, status.t)
    step.true_state = status.true_state
    step.s = status.s
    step.a = a
    step.r = r
    step.true_state_next = true_state_next
    step.s_next = s_next
    step.chosen_by = status.chosen_by
    step.probability = status.probability
    step.end = end

    agent.visits[status.s] += 1
    status.true_state = true_state_next
    status.s = s_next
    status.last_t = status.t
    status.n_updates = 0
    status.total += r
    status.t += 1
    status.steps += 1
    return unsigned(a), r, unsigned(s_next), end


@inline
def _prefetch_outcomes(dynamics: Dynamics, true_state: int) -> None:
    """In a large world, they then arrive from memory while the agent learns and chooses."""
    first = unsigned(dynamics.first[unsigned(true_state * dynamics.legal.shape[1])])
    last = dynamics.first[unsigned((true_state + 1) * dynamics.legal.shape[1])] - 1
    for outcome in first, last:
        prefetch(dynamics.prob, outcome)
        prefetch(dynamics.next, outcome)
        prefetch(dynamics.reward, outcome)


@inline
def is_legal(dynamics: Dynamics, true_state: int, a: int) -> bool:
    pair = true_state * dynamics.legal.shape[1] + a
    return bool(dynamics.first[pair] < dynamics.first[pair + 1])


@inline
def transition(agent: Agent, t: int) -> Record:
    """Step `t` of the present episode, counted from 0, as a TRANSITION."""
    return agent.trajectory[unsigned(t & (len(agent.trajectory) - 1))]


@inline
def record_update(
    agent: Agent,
    s: int,
    a: int,
    before: float,
    target: float,
    alpha: float,
    r: float = 0.0,
    s_next: int = NONE,
    a_next: int = NONE,
    bootstrap: float = 0.0,
    t: int = NONE,
    kind: int = 0,
) -> None:
    """Keeps the terms of an update, so that it can be explained. By default `t` is this step."""
    status = agent.status[0]
    update = agent.updates[unsigned(status.n_updates)]
    status.n_updates += 1
    update.s = s
    update.a = a
    update.before = before
    update.target = target
    update.alpha = alpha
    update.r = r
    update.s_next = s_next
    update.a_next = a_next
    update.bootstrap = bootstrap
    update.t = status.last_t if t == NONE else t
    update.kind = kind
    agent.td_errors[s] = target - before
    if not abs(target - before) < DIVERGED:
        status.diverged = 1
        pause(agent)


@inline
def step_size(alpha: float, counts: Counts, i: int) -> float:
    """α. Where that is None, which a kernel reads as NaN, 1 / counts[i] makes the estimate a sample mean."""
    return alpha if alpha > 0 else float(1 / counts[i])


@inline
def end_step(env: Env, agent: Agent, end: int) -> None:
    """If the step ended its episode, logs the episode and begins the next."""
    if end == ONGOING:
        return
    status = agent.status[0]
    episode = agent.episode_log[status.episodes & (len(agent.episode_log) - 1)]
    episode.total = status.total
    episode.length = status.t
    status.episodes += 1
    status.truncations += end == TRUNCATED

    point = agent.curve[status.curve_point]
    point.episodes += 1
    point.total += status.total
    point.length += status.t
    if point.episodes * CURVE_DETAIL >= status.episodes:
        status.curve_point += 1

    # Arithmetic on denormal numbers is slow, so a tiny scale becomes 0.
    status.epsilon_scale = (
        status.epsilon_scale * status.epsilon_decay if status.epsilon_scale > 1e-200 else 0.0
    )
    if status.episodes >= status.stop_episode:
        pause(agent)
    _reset(env, agent)


@kernel
def begin_episode(env: Env, agent: Agent) -> None:
    _reset(env, agent)


@inline
def _reset(env: Env, agent: Agent) -> None:
    status = agent.status[0]
    status.true_state = _draw_start(env.dynamics, agent.streams)
    arrival = len(env.sensors.source) - 1  # the sensors' last row is for the start, which no action led to
    status.s = _observe(env, agent, unsigned(BLANK), arrival, unsigned(status.true_state))
    status.t = 0
    status.tau = 0
    status.total = 0.0
    status.a_next = NONE


@inline
def _draw_start(dynamics: Dynamics, streams: Streams) -> int:
    """A binary search, since a maze without an S starts anywhere."""
    low = 0
    high = len(dynamics.starts) - 1
    u = random(streams, WORLD) if high else 0.0
    while low < high:
        middle = (low + high) // 2
        if u < dynamics.start_cumulative[middle]:
            high = middle
        else:
            low = middle + 1
    return int(dynamics.starts[low])


@inline
def _observe(env: Env, agent: Agent, s: int, a: int, true_state: int) -> int:
    """The agent state that follows `s` on arriving in `true_state` by action `a`."""
    if len(agent.met_at) == 0:
        return int(true_state)
    sensors = env.sensors
    s_next = int(true_state)
    if not sensors.sees_state:
        z = source_of(sensors, a, true_state)
        reading = draw(agent.streams, WORLD, sensors.prob, sensors.first[z], sensors.first[z + 1])
        s_next = sensors.observation[reading]
    if len(agent.histories):
        s_next = _add_history(env, agent, s, a, s_next)
        agent.latest[true_state] = s_next
    if env.dynamics.n_legal[true_state]:
        agent.met_at[s_next] = true_state
    return s_next


@inline
def source_of(sensors: Sensors, a: int, true_state: int) -> int:
    """Which distribution the observation is drawn from, on arriving in `true_state` by action `a`."""
    return int(sensors.source[min(a, len(sensors.source) - 1), true_state])


@inline
def next_agent_state(env: Env, agent: Agent, s: int, a: int, o: int) -> int:
    """The agent state that would follow `s`, action `a` and observation `o`. BLANK if it was never met."""
    if len(agent.histories):
        return int(agent.lookup[_find_history(env, agent, s, a, o)])
    return int(o)


@inline
def _add_history(env: Env, agent: Agent, s: int, a: int, o: int) -> int:
    """The row of the history that follows `s`, `a` and `o`. A new one gets the next free row."""
    status = agent.status[0]
    place = _find_history(env, agent, s, a, o)
    if agent.lookup[place] == BLANK:
        agent.lookup[place] = status.n_histories
        status.n_histories += 1
        if status.n_histories + SPARE_ROWS > len(agent.histories):
            pause(agent)
    return int(agent.lookup[place])


@inline
def _find_history(env: Env, agent: Agent, s: int, a: int, o: int) -> int:
    """Writes that history into the next free row, and returns its place in the hash table."""
    free_row = agent.status[0].n_histories
    extend(agent.histories, free_row, s, a, o, env.dynamics.legal.shape[1])
    return locate(agent.histories, agent.lookup, free_row)
