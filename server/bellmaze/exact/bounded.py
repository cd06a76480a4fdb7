"""Worlds with one solution to the Bellman equation: γ < 1, or every step has a cost.

Values are found as a sum of parts. Taking a part φ out of the values turns each reward into its
advantage r + γ·φ(s′) − φ(s), and leaves a problem of the same kind with the same best actions.

1. The baseline is the value of earning a state's usual reward for ever. Far from the goal, the rest is
   tiny, and keeps its own sixteen digits only once the baseline is out of it.
2. The bulk comes from sweeps, helped by exact evaluations of the greedy policy when they are slow.
3. A correction follows where a long horizon could add up the rounding of the bulk to something visible.
"""

import numpy as np

from bellmaze.exact.answer import Answer
from bellmaze.exact.elimination import Elimination
from bellmaze.exact.reach import Backward, matrix
from bellmaze.exact.rules import Rules, row_best
from bellmaze.exact.sweeps import PRECISION, Sweeper
from bellmaze.exact.ties import TIE, contenders, magnitude
from bellmaze.world.model import Flags, Floats, Ints

ERROR = 2e-8  # allowed in a value
TIE_LOSS = 2e-7  # allowed over a whole episode, from treating nearly equal actions as equal
SWEEPS = 200  # cost about as much as one elimination
FLOOR = 1e-305
ZOOM = 2.0**900  # moves the numbers to the top of the floating-point range, to leave room for far states


def step_cost(rules: Rules) -> float:
    """The least that a step costs, of those that do not end the episode."""
    return -float(np.max(rules.reward, where=rules.acting[rules.next], initial=-np.inf))


def solve_bounded(rules: Rules, gamma: float, policy: Floats | None = None) -> Answer:
    """The optimal values, or those of `policy`. At γ = 1, `step_cost` must be above 0."""
    followed = rules if policy is None else rules.under(policy)
    backward, acting = Backward(followed), rules.acting
    usable = followed.allowed if gamma < 1 else backward.sure(~acting)
    live = acting if gamma < 1 else usable.any(axis=1)
    leak = max(1 - gamma, 1e-100)
    reach = min(1 / leak, 1e3 * len(live))

    reward, terms = rules.rewards()
    usual, typical = _usual_rewards(rules, reward, terms)
    shifted = leak * max(1000, len(live) / 10) >= 1
    rate, zoom = (usual, ZOOM) if shifted else (np.zeros(len(live)), 1.0)
    baseline = rate / leak
    drift, spread = rules.drift(baseline)
    reward -= rate[:, None]
    terms = (terms + np.abs(reward) + gamma * spread) * zoom
    reward = (reward + gamma * drift) * zoom

    def as_followed(table: Floats) -> Floats:
        return np.where(
            usable, table if policy is None else np.einsum("sa,sa->s", policy, table)[:, None], -np.inf
        )

    bulk = np.where(live, np.minimum(usual, typical) * reach - baseline, 0) * zoom
    depth = _depth(
        backward, row_best(advantage(followed, gamma, as_followed(reward), bulk)[0])[0] > 0, acting
    )
    _optimise(followed, as_followed(reward), leak, live, depth, bulk, FLOOR)
    values = baseline + bulk / zoom
    score, spread = advantage(rules, gamma, reward, bulk)

    horizon = _horizon(rules, leak, values)
    if horizon < 1e13 and PRECISION * np.abs(bulk).max() / zoom * horizon > ERROR:
        correction = np.zeros(len(live))
        _optimise(followed, as_followed(score), leak, live, depth, correction, ERROR / horizon * zoom)
        score = advantage(rules, gamma, score, correction)[0]
        q = values[:, None] + (score + correction[:, None]) / zoom
        values += correction / zoom
    else:
        q = values[:, None] + score / zoom

    allowed, doomed = rules.allowed, acting & ~live
    score[~allowed] = -np.inf
    if doomed.any():
        risky = rules.expect(doomed) > 0
        q[risky] = score[risky] = -np.inf
    choice = row_best(score)[1]
    size = magnitude(rules, gamma, terms, bulk, choice)
    rounding = 1e-15 * (terms + gamma * spread) + (TIE * size if horizon >= 1e13 else 0)
    best = contenders(score, np.minimum(TIE * size + 16 * FLOOR, rounding + TIE_LOSS / horizon * zoom))
    if doomed.any():
        hopeless = ~best.any(axis=1)
        best[hopeless] = allowed[hopeless]
    with np.errstate(divide="ignore"):
        signal = np.log10(size[np.arange(len(live)), choice]) - np.log10(zoom)
    return Answer(-1.0 * doomed, values, np.where(allowed, q, 0), best, signal)


def advantage(rules: Rules, gamma: float, reward: Floats, values: Floats) -> tuple[Floats, Floats]:
    """[S, A] r + γ·v(s′) − v(s), and the expected size of v(s′) − v(s)."""
    drift, spread = rules.drift(values)
    return reward + gamma * drift - ((1 - gamma) * values)[:, None], spread


def _usual_rewards(rules: Rules, reward: Floats, spread: Floats) -> tuple[Floats, float]:
    """Each state's best certain reward for carrying on, and the median, which stands in where it has none."""
    acting = rules.acting
    certain = rules.allowed & (spread == 0) & (rules.drift(acting.astype(np.float64))[0] == 0)
    usual = row_best(np.where(certain, reward, -np.inf))[0]
    known = usual[usual > -np.inf]
    typical = float(np.partition(known, len(known) // 2)[len(known) // 2]) if len(known) else 0.0
    return np.where(usual > -np.inf, usual, typical) * acting, typical


def _depth(backward: Backward, sources: Flags, acting: Flags) -> Ints:
    """Each state's distance from where values rise, or else from an ending. The rest come last."""
    depth = backward.distance(sources if sources.any() else ~acting)
    return np.where(depth < 0, depth.max() + 1, depth)


def _horizon(rules: Rules, leak: float, values: Floats) -> float:
    """A bound on the expected number of discounted steps: where each has a cost, values tell how many."""
    if leak >= 0.005 or (cost := step_cost(rules)) <= 0:
        return 1 / leak
    return min(1 / leak, 1 + float(max(rules.reward.max(), 0) - values.min()) / cost)


def _optimise(
    rules: Rules, reward: Floats, leak: float, live: Flags, depth: Ints, values: Floats, floor: float
) -> None:
    """Brings `values` to the optimum: policy iteration, with sweeps that look far ahead to improve."""
    sweeper, states = Sweeper(rules, reward, leak, live, depth), np.arange(len(live))
    choice, tried = row_best(reward)[1], set()
    while not sweeper.settle(values, floor, SWEEPS):
        score = advantage(rules, 1 - leak, reward, values)[0]
        top, better = row_best(score)
        choice = np.where(top > score[states, choice] + 1e-15 * np.abs(values), better, choice)
        moves = matrix(rules.choosing(np.where(live, choice, -1))) * (1 - leak)
        values[:] = Elimination(moves, np.where(live, leak, 1.0)).solve(
            np.where(live, reward[states, choice], 0)
        )
        if rules.width == 1 or choice.tobytes() in tried:
            return
        tried.add(choice.tobytes())
