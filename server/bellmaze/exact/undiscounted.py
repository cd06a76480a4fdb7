"""γ = 1 where a step may be free or may pay: the limit of the discounted values.

As γ nears 1, the value of a policy is g / (1 − γ) + h + something that vanishes. The gain g is its reward
for each step in the long run, and h is its bias. So the limit is ±∞ by the sign of the best gain, and
the best bias where that gain is 0. Veinott's policy iteration finds both (Puterman, Markov Decision
Processes, chapter 10). It starts from the best policy for a γ just under 1, which is seldom far off.
"""

import numpy as np

from bellmaze.exact.answer import Answer
from bellmaze.exact.bounded import ERROR, TIE_LOSS, solve_bounded
from bellmaze.exact.guess import SLIGHT, guess_policy, only_endings_pay
from bellmaze.exact.layout import HUGE, Layouts
from bellmaze.exact.longrun import LongRun
from bellmaze.exact.reach import end_components
from bellmaze.exact.rules import Rules, row_best, unbounded
from bellmaze.exact.scores import FLOOR, ROUNDING
from bellmaze.exact.sweeps import Sweeper
from bellmaze.exact.ties import TIE, possibly_best
from bellmaze.world.model import Flags, Floats, Ints
from bellmaze.world.tables import uniform

NEARLY_ONE = 1 - 1e-7
IMPROVEMENT = 1e-13
LOOKAHEAD = 40  # sweeps
STRIP = 512  # states
WINDOW = 8  # strips, which fit in the processor's cache together
LONGEST = 1e10  # steps, over which improvements too small to see could add up


def evaluate_undiscounted(rules: Rules, policy: Floats) -> Answer:
    run = LongRun(rules.under(policy))
    return _answer(rules, run, _best_actions(rules, run))


def solve_undiscounted(rules: Rules) -> Answer:
    layouts = Layouts(rules)
    choice = _first_policy(rules, layouts)
    tried = set()
    earlier = None
    while True:
        tried.add(choice.tobytes())
        run = LongRun(rules.choosing(choice), layouts)
        better = _improve(rules, run, choice, stalled=earlier is not None and _alike(run, *earlier))
        if better.tobytes() in tried:
            best = _best_actions(rules, run)
            _keep_value(rules, run, choice, best, layouts)
            return _answer(rules, run, best)._replace(rough=run.longest > LONGEST)
        choice = better
        earlier = (run.gain, run.bias)
        del run  # its factors are large


def _first_policy(rules: Rules, layouts: Layouts) -> Ints:
    if rules.shape[0] >= HUGE and only_endings_pay(rules):
        return guess_policy(rules, layouts)
    return row_best(solve_bounded(rules, NEARLY_ONE, layouts=layouts).greedy)[1]


def _alike(run: LongRun, gain: Floats, bias: Floats) -> bool:
    """Whether the last changes to the policy gained next to nothing."""
    slight = TIE * run.bias_size
    if len(gain) >= HUGE:  # gains far below the allowed error can trickle in for dozens of rounds
        slight = np.clip(ERROR, slight, SLIGHT * run.bias_size)
    gained = np.abs(run.gain - gain)
    added = np.abs(run.bias - bias)
    return bool((gained <= IMPROVEMENT * run.gain_size).all() and (added <= slight).all())


def _bias_scores(rules: Rules, run: LongRun, tolerance: float) -> tuple[Floats, Floats]:
    """[S, A] The bias of each action that has the best gain, −∞ for the others, and its rounding error."""
    gain = np.where(rules.allowed, rules.expect(run.gain), -np.inf)
    keeps_gain = possibly_best(gain, tolerance * rules.expect(run.gain_size))
    reward, spread = rules.rewards()
    score = np.where(keeps_gain, reward + rules.expect(run.bias), -np.inf)
    return score, tolerance * (spread + np.abs(reward) + rules.expect(run.bias_size))


def _third_term_scores(rules: Rules, run: LongRun) -> tuple[Floats, Floats]:
    """[S, A] The next term after the bias, which favours reward sooner and cost later, and its error."""
    third_term = run.deviation(-run.bias)
    return rules.expect(third_term), IMPROVEMENT * rules.expect(np.abs(third_term) + run.bias_size)


def _improve(rules: Rules, run: LongRun, choice: Ints, stalled: bool) -> Ints:
    """Changes the actions that lose gain or bias. With none, looks for a loop that beats leaving it.

    Once `stalled`, an action that ties is not changed: such changes can set one another off for a long time.
    """
    chosen = np.arange(len(choice)), choice
    score, error = _bias_scores(rules, run, TIE if stalled else IMPROVEMENT)
    best = possibly_best(score, error)
    if np.array_equal(best[chosen], rules.acting):
        # Circling among equally good actions puts the bias off for ever, which pays where it is negative.
        negative = (run.bias < -error[chosen]) & (run.gain == 0)
        if not negative.any():
            return choice
        label, circling = end_components(rules, best)
        circling &= np.isin(label, label[negative])[:, None]
        circling[chosen] = True
        third_term, error = _third_term_scores(rules, run)
        score = np.where(circling, third_term, -np.inf)
        best = possibly_best(score, error)
    elif len(choice) >= HUGE:
        enough = np.where(rules.acting, score[chosen] + error[chosen], 0)
        if np.isfinite(enough).all():  # no action loses gain
            return _look_ahead(rules, choice, score - error - enough[:, None])
    return np.where(best[chosen], choice, row_best(score)[1])


def _look_ahead(rules: Rules, choice: Ints, advantage: Floats) -> Ints:
    """Also makes the changes that pay only once others are made, which would each take a round of their own.

    Sweeps add up the `advantage` of each action over the chosen one. Rounding error has been taken off it,
    so a loop that gains nothing never looks better than the chosen way out.
    """
    chosen = np.arange(len(choice)), choice
    advantage[chosen] = 0
    usable = rules.allowed & np.isfinite(advantage)
    gained = np.zeros(len(choice))
    strips = np.arange(len(choice), dtype=np.int32) // STRIP
    sweeper = Sweeper(rules, advantage, usable, NEARLY_ONE, 1 - NEARLY_ONE, rules.acting, strips)
    sweeper.settle(gained, FLOOR, LOOKAHEAD, window=WINDOW)
    score = advantage + NEARLY_ONE * rules.expect(gained)
    top, better = row_best(score)
    return np.where(top > score[chosen], better, choice)


def _best_actions(rules: Rules, run: LongRun) -> Flags:
    return possibly_best(*_bias_scores(rules, run, TIE))


def _answer(rules: Rules, run: LongRun, best: Flags) -> Answer:
    gain = rules.expect(run.gain)
    gain[np.abs(gain) <= TIE * rules.expect(run.gain_size)] = 0
    q = unbounded(rules.rewards()[0] + rules.expect(run.bias), gain)
    return Answer(run.gain, run.bias, q, uniform(best))


def _keep_value(rules: Rules, run: LongRun, choice: Ints, best: Flags, layouts: Layouts) -> None:
    """Where taking the tied actions again and again loses value, leaves in `best` only those that do not."""
    chosen = (choice[:, None] == np.arange(rules.width)) & rules.allowed
    third_term, error = _third_term_scores(rules, run)
    as_soon = third_term + error >= third_term[np.arange(len(choice)), choice][:, None]
    enough = unbounded(run.bias - TIE_LOSS - ROUNDING * run.bias_size, run.gain)
    best |= chosen
    while not np.array_equal(best, chosen):
        shared = LongRun(rules.under(uniform(best)), layouts)
        losing = best & (unbounded(shared.bias, shared.gain) < enough)[:, None]
        dropped = losing & ~(as_soon if (losing & ~as_soon).any() else chosen)
        if not dropped.any():
            return
        best &= ~dropped
