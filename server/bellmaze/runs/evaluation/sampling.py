"""Sampled evaluation: the mean return of simulated episodes, with a 95% confidence interval.

The seed is fixed and the effort is counted in steps, so one policy always gets the same estimate.
"""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from bellmaze.algorithms.core.agent import Records, record
from bellmaze.algorithms.core.rng import AGENT, WORLD, Streams, draw, natural, random, seeded
from bellmaze.algorithms.hidden_state.beliefs import readings
from bellmaze.algorithms.hidden_state.signals import START, Signals
from bellmaze.exact import Solution
from bellmaze.jit import inline
from bellmaze.progress import report
from bellmaze.runs.evaluation.results import COUNTED_STEPS, Evaluation, Sampling, row_shares
from bellmaze.world.lazy import lazy
from bellmaze.world.model import Dynamics, Flags, Floats, Ints, Model

MIN_EPISODES = 30
MAX_EPISODES = 20_000
# Work is counted in simple operations, of which a second holds several hundred million.
USUAL_WORK = 50_000_000
MAX_WORK = 3_000_000_000  # episodes are cut sooner if the fewest of them would take more
SLICE_WORK = 1_000_000  # between two chances to cancel
NEGLIGIBLE = 1e-6  # an episode is cut once γᵗ is this small
LONGEST = 10_000  # steps of an episode, or ten for each state if that is more

STATUS = record(
    episodes=np.int64,  # finished or cut so far
    horizon=np.int64,
    steps_left=np.int64,  # of this call
    t=np.int64,
    slot=np.int64,  # where the agent really is
    a=np.int64,  # the action that led there, or START
    weight=np.float64,  # γᵗ
)


class Episodes(NamedTuple):
    """The episodes so far. A kernel loops: `while running(…)`: `observe`, fill in `chances`, `act`."""

    status: Records  # [1] STATUS
    streams: Streams
    chances: Floats  # [A] of the agent's next action
    returns: Floats  # [MAX_EPISODES]
    first_slots: Ints  # [MAX_EPISODES]
    ended: Flags  # [MAX_EPISODES] false for one that was cut
    counts: Floats  # [S, A] of the actions in each episode's first steps
    taken: Flags  # [S, A]


@inline
def running(episodes: Episodes) -> bool:
    now = episodes.status[0]
    return bool(now.steps_left > 0 and now.episodes < len(episodes.returns))


@inline
def observe(rules: Dynamics, signals: Signals, episodes: Episodes) -> int:
    """Draws the signal that the agent gets where it stands. Begins an episode if none is under way."""
    now = episodes.status[0]
    if now.t == 0:
        start = np.searchsorted(rules.start_cumulative, random(episodes.streams, WORLD), side="right")
        now.slot = rules.starts[start]
        now.a = START
        now.weight = 1.0
        episodes.first_slots[now.episodes] = now.slot
    begin, end = readings(signals, now.a, now.slot)
    return natural(signals.signal[draw(episodes.streams, WORLD, signals.prob, begin, end)])


@inline
def act(rules: Dynamics, episodes: Episodes) -> None:
    """Takes an action drawn from `episodes.chances`."""
    now = episodes.status[0]
    u = random(episodes.streams, AGENT)
    for a, chance in enumerate(episodes.chances):
        if chance > 0:
            episodes.taken[now.slot, a] = True
            episodes.counts[now.slot, a] += chance if now.t < COUNTED_STEPS else 0.0
            now.a = a if u >= 0 else now.a
            u -= chance
    pair = natural(now.slot * len(episodes.chances) + now.a)
    k = draw(episodes.streams, WORLD, rules.prob, rules.first[pair], rules.first[pair + 1])
    episodes.returns[now.episodes] += now.weight * rules.reward[k]
    now.slot = rules.next[k]
    now.weight *= rules.gamma
    now.t += 1
    now.steps_left -= 1
    terminated = rules.n_legal[now.slot] == 0
    if terminated or now.t == now.horizon:
        episodes.ended[now.episodes] = terminated
        now.episodes += 1
        now.t = 0


class Sampled(Evaluation):
    """Nothing is sampled until it is asked for."""

    def __init__(self, model: Model, run_kernel: Callable[[Episodes], None], step_work: int) -> None:
        """`step_work` is roughly how many operations one step of the agent takes."""
        self.model = model
        self._run_kernel = run_kernel
        self._step_work = step_work

    @property
    def start_value(self) -> float:
        return float(self._episodes.returns.mean())

    @property
    def sampling(self) -> Sampling:
        returns = self._episodes.returns
        n = len(returns)
        margin = stdtrit(n - 1, 0.975) * returns.std(ddof=1) / math.sqrt(n)
        return Sampling(margin=margin + self._cut_off(), episodes=n, horizon=self._horizon)

    @property
    def values(self) -> Floats:
        slots = self._episodes.first_slots
        totals = np.bincount(slots, self._episodes.returns, self.model.n_slots)
        with np.errstate(invalid="ignore"):
            return totals / np.bincount(slots, minlength=self.model.n_slots)

    @property
    def moves(self) -> Floats:
        return row_shares(self._episodes.counts)

    @property
    def unfinished(self) -> float:
        return float(np.mean(~self._episodes.ended))

    def attains(self, optimum: Solution) -> bool:
        """As far as the sample shows. The first action that is not a best one ends the sampling."""
        mistakes = optimum.policy == 0
        for episodes in self._sampling():
            if (episodes.taken & mistakes).any():
                return False
        # With no discount, best actions alone may still wait for ever.
        return self.model.gamma < 1 or self.unfinished == 0

    @lazy
    def _horizon(self) -> int:
        gamma = self.model.gamma
        steps = min(max(LONGEST, 10 * self.model.n_slots), MAX_WORK // (MIN_EPISODES * self._step_work))
        if gamma < 1:
            steps = min(steps, math.ceil(math.log(NEGLIGIBLE, max(gamma, NEGLIGIBLE))))
        return max(1, steps)

    def _cut_off(self) -> float:
        """The most that the episodes which were cut could still have added to the mean."""
        gamma = self.model.gamma
        reward = self.unfinished * float(np.abs(self.model.dynamics.reward).max())
        if reward == 0:
            return 0.0
        return math.inf if gamma == 1 else reward * gamma**self._horizon / (1 - gamma)

    @lazy
    def _episodes(self) -> Episodes:
        *_, episodes = self._sampling()
        done = slice(episodes.status[0]["episodes"])
        return episodes._replace(
            returns=episodes.returns[done],
            first_slots=episodes.first_slots[done],
            ended=episodes.ended[done],
        )

    def _sampling(self) -> Iterator[Episodes]:
        """Yields the episodes so far after each slice of work."""
        shape = self.model.allowed.shape
        episodes = Episodes(
            status=np.zeros(1, STATUS),
            streams=seeded(0),
            chances=np.zeros(shape[1]),
            returns=np.zeros(MAX_EPISODES),
            first_slots=np.zeros(MAX_EPISODES, np.int32),
            ended=np.zeros(MAX_EPISODES, np.bool_),
            counts=np.zeros(shape),
            taken=np.zeros(shape, np.bool_),
        )
        now = episodes.status[0]
        now["horizon"] = self._horizon
        steps = max(1, SLICE_WORK // self._step_work)
        work = 0
        while now["episodes"] < (MAX_EPISODES if work < USUAL_WORK else MIN_EPISODES):
            report("Sampling episodes")
            now["steps_left"] = steps
            self._run_kernel(episodes)
            work += steps * self._step_work
            yield episodes
