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
from bellmaze.exact.reach import distance_to, matrix, sure_actions
from bellmaze.exact.rules import SOLVING, Rules, row_best
from bellmaze.exact.scores import FLOOR, ROUNDING, Scores, judge_actions, take_out_baseline, take_out_bulk
from bellmaze.exact.sweeps import PRECISION, Sweeper
from bellmaze.exact.ties import magnitude
from bellmaze.progress import report
from bellmaze.world.model import Floats, Ints
from bellmaze.world.tables import uniform

ERROR = 2e-8  # allowed in a value
TIE_LOSS = 2e-7  # allowed over a whole episode, from treating nearly equal actions as equal
SWEEPS = 200  # cost about as much as one elimination
CORRECTIONS = 16
LONGEST = 1e20  # steps; over a longer horizon, a correction would be all rounding
SCALE = 2.0**900  # moves the numbers to the top of the floating-point range, to leave room for far states


def step_cost(rules: Rules) -> float:
    """The least that a step costs, of those that do not end the episode."""
    return -float(np.max(rules.reward, where=rules.acting[rules.next], initial=-np.inf))


def solve_bounded(
    rules: Rules, gamma: float, policy: Floats | None = None, layouts: Layouts | None = None
) -> Answer:
    """The optimal values, or those of `policy`. At γ = 1, `step_cost` must be above 0."""
    problem = _Problem(rules, gamma, policy, layouts)
    expected, spread, usual = rules.rewards_and_usual()
    scores = Scores(expected, np.zeros(expected.shape), spread, np.empty(expected.shape))
    safe = allowed = rules.allowed
    never_ending = problem.acting ^ problem.live
    if endless := np.count_nonzero(never_ending):
        safe = allowed & (rules.expect(never_ending) == 0)

    # The baseline. The median stands in for the usual reward of a state that has none.
    known = usual > -np.inf
    typical = _median(usual[known])
    usual = np.where(known, usual, typical * problem.acting)
    for_ever = min(1 / problem.leak, 1e4 * len(usual))
    # With γ very near 1, no state's value is tiny, and a baseline would be so large that it cost digits.
    rate, scale = (usual, SCALE) if for_ever <= max(1001, len(usual) / 10) else (0 * usual, 1.0)
    baseline = rate * for_ever
    take_out_baseline(rules, gamma, rate, baseline, scale, scores)

    # The bulk
    bulk = (np.minimum(usual, typical) * for_ever - baseline) * (problem.live * scale)
    depth = problem.depth(scores.advantage, bulk)
    problem.optimise(scores.advantage, bulk, depth, FLOOR)
    values = baseline + bulk / scale
    choice = np.empty(len(values), np.int32)
    take_out_bulk(rules, gamma, bulk, safe, scores, choice)

    # Corrections
    horizon = _horizon(rules, problem.leak, values)
    part = bulk
    for _ in range(CORRECTIONS if horizon < LONGEST else 0):
        error = PRECISION * np.abs(part).max() / scale * horizon
        if error <= ERROR or error <= ROUNDING * np.abs(values).max():
            break
        part = np.zeros(len(values))
        problem.optimise(scores.advantage, part, depth, ERROR / horizon * scale)
        scores.advantage[:] = _advantage(rules, gamma, scores.advantage, part)
        values += part / scale

    # The best actions
    size = problem.magnitude(scores.terms, bulk, choice)
    slack = TIE_LOSS / horizon * scale if horizon < LONGEST else 0.0
    judge_actions(rules, gamma, values, size, slack, safe, scores)
    greedy = scores.advantage
    gain = np.zeros(len(values))
    if endless:
        gain[never_ending] = -1
        scores.q[allowed & ~safe] = -np.inf
        hopeless = never_ending & ~safe.any(axis=1)
        greedy[hopeless] = uniform(allowed[hopeless])
    underflow = size <= SMALLEST * scale
    return Answer(gain, values, scores.q, greedy, underflow, rough=horizon >= LONGEST)


class _Problem:
    """An MDP to optimise. To evaluate a policy, it is that policy's chain, with one action in each state."""

    def __init__(self, rules: Rules, gamma: float, policy: Floats | None, layouts: Layouts | None) -> None:
        self.rules = rules if policy is None else rules.under(policy)
        self.gamma = gamma
        self.policy = policy
        self.leak = max(1 - gamma, 1e-100)  # above 0, so that a policy that never ends has a finite value
        self.acting = rules.acting
        self.live = self.acting
        self.usable = self.rules.allowed
        self._last: tuple[Ints, System] | None = None
        self._layouts = layouts or Layouts(self.rules)
        if gamma == 1:
            self.usable = sure_actions(self.rules, ~self.acting)
            self.live = np.count_nonzero(self.usable, axis=1) > 0

    def depth(self, reward: Floats, values: Floats) -> Ints:
        """Each state's distance from where values rise, or else from an ending. The rest come last."""
        advantage = _advantage(self.rules, self.gamma, self._averaged(reward), values)
        rising = ((advantage > 0) & self.usable).ravel().nonzero()[0] // self.rules.width
        seeds = np.zeros(len(values), np.bool_)
        seeds[rising if len(rising) else ~self.acting] = True
        depth = distance_to(self.rules, seeds)
        depth[depth < 0] = depth.max() + 1
        return depth

    def optimise(self, reward: Floats, values: Floats, depth: Ints, floor: float) -> None:
        """Brings `values` to the optimum: policy iteration, with sweeps that look far ahead to improve."""
        rules = self.rules
        live = self.live
        reward = self._averaged(reward)
        sweeper = Sweeper(rules, reward, self.usable, self.gamma, self.leak, live, depth)
        choice = None
        tried = set()
        while not sweeper.settle(values, floor, SWEEPS if rules.width > 1 else SWEEPS // 3):
            states = np.arange(len(live))
            offered = np.where(self.usable, reward, -np.inf)
            score = _advantage(rules, self.gamma, offered, values)
            top, better = row_best(score)
            choice = row_best(offered)[1] if choice is None else choice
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


def _advantage(rules: Rules, gamma: float, reward: Floats, values: Floats) -> Floats:
    """[S, A] r + γ·v(s′) − v(s)."""
    report(SOLVING)
    if not values.any():
        return reward
    return reward + gamma * rules.drift(values)[0] - ((1 - gamma) * values)[:, None]


def _median(numbers: Floats) -> float:
    """It rearranges them."""
    if not len(numbers):
        return 0.0
    numbers.partition(len(numbers) // 2)
    return float(numbers[len(numbers) // 2])


def _horizon(rules: Rules, leak: float, values: Floats) -> float:
    """A bound on the expected number of discounted steps: where each has a cost, values tell how many."""
    if leak >= 0.005 or (cost := step_cost(rules)) <= 0:
        return 1 / leak
    return min(1 / leak, 1 + float(max(rules.reward.max(), 0) - values.min()) / cost)
