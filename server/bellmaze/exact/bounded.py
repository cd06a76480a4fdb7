"""Worlds with one solution to the Bellman equation: γ < 1, or every step has a cost.

Values are found as a sum of parts. Taking a part φ out of the values turns each reward into its
advantage r + γ·φ(s′) − φ(s), and leaves a problem of the same kind with the same best actions.

1. The baseline is the value of earning a state's usual reward for ever. Far from the goal, the rest is
   tiny, and keeps its own sixteen digits only once the baseline is out of it.
2. The bulk comes from sweeps, helped by exact evaluations of the greedy policy when they are slow.
3. Corrections follow where a long horizon could add up the rounding of the bulk to something visible.
"""

import numpy as np

from bellmaze.exact.answer import SMALLEST, Answer
from bellmaze.exact.layout import Layouts
from bellmaze.exact.linear import System
from bellmaze.exact.reach import Backward, matrix
from bellmaze.exact.rules import SOLVING, Rules, row_best
from bellmaze.exact.sweeps import PRECISION, Sweeper
from bellmaze.exact.ties import TIE, magnitude, possibly_best
from bellmaze.progress import report
from bellmaze.world.model import Floats, Ints

ERROR = 2e-8  # allowed in a value
TIE_LOSS = 2e-7  # allowed over a whole episode, from treating nearly equal actions as equal
SWEEPS = 200  # cost about as much as one elimination
CORRECTIONS = 16
LONGEST = 1e20  # steps; over a longer horizon, a correction would be all rounding
ROUNDING = 1e-15
FLOOR = 1e-305  # smaller changes are lost to underflow
SCALE = 2.0**900  # moves the numbers to the top of the floating-point range, to leave room for far states


def step_cost(rules: Rules) -> float:
    """The least that a step costs, of those that do not end the episode."""
    return -float(np.max(rules.reward, where=rules.acting[rules.next], initial=-np.inf))


def solve_bounded(rules: Rules, gamma: float, policy: Floats | None = None) -> Answer:
    """The optimal values, or those of `policy`. At γ = 1, `step_cost` must be above 0."""
    problem = _Problem(rules, gamma, policy)
    allowed = rules.allowed
    expected, spread = rules.rewards()
    usual, typical = _usual_rewards(rules, expected, spread)

    # The baseline
    for_ever = min(1 / problem.leak, 1e4 * len(usual))
    # With γ very near 1, no state's value is tiny, and a baseline would be so large that it cost digits.
    rate, scale = (usual, SCALE) if for_ever <= max(1001, len(usual) / 10) else (0 * usual, 1.0)
    baseline = rate * for_ever
    extra = expected - rate[:, None]
    drift, drift_size = rules.drift(baseline)
    reward = (extra + gamma * drift) * scale
    terms = (spread + np.abs(extra) + gamma * drift_size) * scale

    # The bulk
    bulk = (np.minimum(usual, typical) * for_ever - baseline) * (problem.live * scale)
    depth = problem.depth(reward, bulk)
    problem.optimise(reward, bulk, depth, FLOOR)
    values = baseline + bulk / scale
    score, drift_size = _advantage(rules, gamma, reward, bulk)

    # Corrections
    horizon = _horizon(rules, problem.leak, values)
    part = bulk
    for _ in range(CORRECTIONS if horizon < LONGEST else 0):
        if PRECISION * np.abs(part).max() / scale * horizon <= max(ERROR, ROUNDING * np.abs(values).max()):
            break
        part = np.zeros(len(values))
        problem.optimise(score, part, depth, ERROR / horizon * scale)
        score = _advantage(rules, gamma, score, part)[0]
        values += part / scale

    # The best actions: those whose advantage is within rounding error of the highest
    rounding = ROUNDING * (terms + gamma * drift_size + np.abs(score)) + 16 * FLOOR
    q = expected + gamma * rules.expect(values)
    never_ending = rules.acting & ~problem.live
    risky = rules.expect(never_ending) > 0 if never_ending.any() else np.zeros_like(allowed)
    q[risky] = -np.inf
    score[risky | ~allowed] = -np.inf
    choice = row_best(score + rounding)[1]  # of nearly equal actions, the one with the most rounding error
    size = problem.magnitude(terms, bulk, choice)
    behind = terms + gamma * rules.expect(size)
    slack = TIE_LOSS / horizon * scale if horizon < LONGEST else ROUNDING * behind
    best = possibly_best(score, rounding + np.minimum(TIE * behind, slack))
    best[never_ending] |= allowed[never_ending] & ~best[never_ending].any(axis=1, keepdims=True)
    gain = np.where(never_ending, -1.0, 0.0)
    return Answer(gain, values, q, best, underflow=size <= SMALLEST * scale, rough=horizon >= LONGEST)


class _Problem:
    """An MDP to optimise. To evaluate a policy, it is that policy's chain, with one action in each state."""

    def __init__(self, rules: Rules, gamma: float, policy: Floats | None) -> None:
        self.rules = rules if policy is None else rules.under(policy)
        self.gamma = gamma
        self.policy = policy
        self.leak = max(1 - gamma, 1e-100)  # above 0, so that a policy that never ends has a finite value
        self.backward = Backward(self.rules)
        self.live = rules.acting
        self.usable = self.rules.allowed
        self._last: tuple[Ints, System] | None = None
        self._layouts = Layouts(self.rules)
        if gamma == 1:
            self.usable = self.backward.sure(~self.live)
            self.live = np.count_nonzero(self.usable, axis=1) > 0

    def depth(self, reward: Floats, values: Floats) -> Ints:
        """Each state's distance from where values rise, or else from an ending. The rest come last."""
        rising = row_best(_advantage(self.rules, self.gamma, self._offered(reward), values)[0])[0] > 0
        depth = self.backward.distance(rising if rising.any() else ~self.rules.acting)
        return np.where(depth < 0, depth.max() + 1, depth)

    def optimise(self, reward: Floats, values: Floats, depth: Ints, floor: float) -> None:
        """Brings `values` to the optimum: policy iteration, with sweeps that look far ahead to improve."""
        rules = self.rules
        live = self.live
        reward = self._offered(reward)
        sweeper = Sweeper(rules, reward, self.gamma, self.leak, live, depth)
        states = np.arange(len(live))
        choice = row_best(reward)[1]
        tried = set()
        while not sweeper.settle(values, floor, SWEEPS if rules.width > 1 else SWEEPS // 3):
            score = _advantage(rules, self.gamma, reward, values)[0]
            top, better = row_best(score)
            choice = np.where(top > score[states, choice] + ROUNDING * np.abs(values), better, choice)
            values[:] = self._system(choice).solve(np.where(live, reward[states, choice], 0))
            if rules.width == 1 or choice.tobytes() in tried:
                return
            tried.add(choice.tobytes())

    def magnitude(self, terms: Floats, values: Floats, greedy: Ints) -> Floats:
        choice = greedy if self.policy is None else np.zeros_like(greedy)
        return magnitude(self.rules, self.gamma, self._averaged(terms), values, choice)

    def _system(self, choice: Ints) -> System:
        """The last one is kept, as a correction mostly follows the same policy."""
        if self._last is None or not np.array_equal(self._last[0], choice):
            moves = matrix(self.rules.choosing(np.where(self.live, choice, -1))) * self.gamma
            self._last = choice, System(moves, np.where(self.live, self.leak, 1.0), self._layouts)
        return self._last[1]

    def _averaged(self, table: Floats) -> Floats:
        return table if self.policy is None else np.einsum("sa,sa->s", self.policy, table)[:, None]

    def _offered(self, reward: Floats) -> Floats:
        return np.where(self.usable, self._averaged(reward), -np.inf)


def _advantage(rules: Rules, gamma: float, reward: Floats, values: Floats) -> tuple[Floats, Floats]:
    """[S, A] r + γ·v(s′) − v(s), and the expected size of v(s′) − v(s)."""
    report(SOLVING)
    drift, drift_size = rules.drift(values)
    return reward + gamma * drift - ((1 - gamma) * values)[:, None], drift_size


def _usual_rewards(rules: Rules, reward: Floats, spread: Floats) -> tuple[Floats, float]:
    """Each state's best certain reward for carrying on, and the median, which stands in where it has none."""
    acting = rules.acting
    certain = rules.allowed & (spread == 0) & (rules.drift(acting.astype(np.float64))[0] == 0)
    usual = row_best(np.where(certain, reward, -np.inf))[0]
    known = usual[usual > -np.inf]
    typical = float(np.partition(known, len(known) // 2)[len(known) // 2]) if len(known) else 0.0
    return np.where(usual > -np.inf, usual, typical) * acting, typical


def _horizon(rules: Rules, leak: float, values: Floats) -> float:
    """A bound on the expected number of discounted steps: where each has a cost, values tell how many."""
    if leak >= 0.005 or (cost := step_cost(rules)) <= 0:
        return 1 / leak
    return min(1 / leak, 1 + float(max(rules.reward.max(), 0) - values.min()) / cost)
