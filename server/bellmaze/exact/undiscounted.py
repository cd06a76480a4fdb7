"""γ = 1 where a step may be free or may pay: the limit of the discounted values.

As γ nears 1, the value of a policy is g / (1 − γ) + h + something that vanishes. The gain g is its reward
for each step in the long run, and h is its bias. So the limit is ±∞ by the sign of the best gain, and
the best bias where that gain is 0. Veinott's policy iteration finds both (Puterman, Markov Decision
Processes, chapter 10). It starts from the best policy for a γ just under 1, which is seldom far off.
"""

import numpy as np

from bellmaze.exact.answer import Answer
from bellmaze.exact.bounded import TIE_LOSS, solve_bounded
from bellmaze.exact.longrun import LongRun
from bellmaze.exact.reach import end_components
from bellmaze.exact.rules import Rules, row_best, unbounded
from bellmaze.exact.ties import TIE, contenders
from bellmaze.world.model import Flags, Floats, Ints
from bellmaze.world.tables import uniform

NEARLY_ONE = 1 - 1e-7
IMPROVEMENT = 1e-13


def evaluate_undiscounted(rules: Rules, policy: Floats) -> Answer:
    return _answer(rules, LongRun(rules.under(policy)))


def solve_undiscounted(rules: Rules) -> Answer:
    choice = solve_bounded(rules, NEARLY_ONE).best.argmax(axis=1).astype(np.int32)
    tried = set()
    while True:
        tried.add(choice.tobytes())
        run = LongRun(rules.choosing(choice))
        better = _improve(rules, run, choice)
        if better.tobytes() in tried:
            break
        choice = better
    answer = _answer(rules, run)
    _keep_value(rules, answer, choice)
    return answer


def _scores(rules: Rules, run: LongRun, tolerance: float) -> tuple[Flags, Floats, Floats]:
    """[S, A] The actions with the best gain; then the bias that each of those adds, and the doubt in it."""
    gain_doubt = tolerance * rules.expect(run.gain_size)
    keeps_gain = contenders(np.where(rules.allowed, rules.drift(run.gain)[0], -np.inf), gain_doubt)
    reward, spread = rules.rewards()
    score = np.where(keeps_gain, reward + rules.drift(run.bias)[0], -np.inf)
    return keeps_gain, score, tolerance * (spread + np.abs(reward) + rules.expect(run.bias_size))


def _improve(rules: Rules, run: LongRun, choice: Ints) -> Ints:
    """Changes the actions that lose gain or bias. With none, looks for a loop that beats leaving it."""
    states = np.arange(len(choice))
    _, score, doubt = _scores(rules, run, IMPROVEMENT)
    best = contenders(score, doubt)
    if (best[states, choice] == rules.acting).all():
        # Circling among equally good actions never collects the bias, which is a gain where that is negative.
        negative = (run.bias < -doubt[states, choice]) & (run.gain == 0)
        if not negative.any():
            return choice
        label, circling = end_components(rules, best)
        circling &= np.isin(label, label[negative])[:, None]
        if not circling.any():
            return choice
        circling[states, choice] = True
        delay = run.deviation(-run.bias)
        score = np.where(circling, rules.drift(delay)[0], -np.inf)
        best = contenders(
            score, IMPROVEMENT * (rules.expect(np.abs(delay)) + np.abs(run.bias)[:, None]) + doubt
        )
    return np.where(best[states, choice], choice, row_best(score)[1])


def _answer(rules: Rules, run: LongRun) -> Answer:
    gain = rules.expect(run.gain)
    gain[np.abs(gain) <= TIE * rules.expect(run.gain_size)] = 0
    q = unbounded(rules.rewards()[0] + rules.expect(run.bias), gain)
    _, score, doubt = _scores(rules, run, TIE)
    return Answer(run.gain, run.bias, q, contenders(score, doubt))


def _keep_value(rules: Rules, answer: Answer, choice: Ints) -> None:
    """Drops tied actions that lose value when they are taken again and again."""
    chosen = (choice[:, None] == np.arange(rules.width)) & rules.allowed
    while (shared := (answer.best != chosen).any(axis=1)).any():
        run = LongRun(rules.under(uniform(answer.best)))
        with np.errstate(invalid="ignore"):
            enough = answer.values - TIE_LOSS - TIE * np.abs(run.bias)
        losing = shared & (unbounded(run.bias, run.gain) < enough)
        if not losing.any():
            return
        answer.best[losing] = chosen[losing]
