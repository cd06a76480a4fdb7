"""A sampled path and a stepped distribution, each on its way to the stationary distribution."""

import numpy as np

from bellmaze.algorithms.display.exhibits import float32s
from bellmaze.chains import Chain
from bellmaze.chains.classes import FOLLOWING, TRANSIENT
from bellmaze.chains.markov import MAX_STEPS
from bellmaze.errors import InputError
from bellmaze.progress import report
from bellmaze.web.chains import replies
from bellmaze.web.views import TRAIL
from bellmaze.world.lazy import lazy
from bellmaze.world.model import Floats

BARS = 8
STRIDE = 20  # steps between the distributions that are kept
MAX_PRODUCTS = 3_000_000_000  # steps times entries of P: a few seconds
CURVE_STEPS = np.unique(np.geomspace(1, MAX_STEPS, 120).astype(int))


class SampledPath:
    def __init__(self, chain: Chain, origin: int | None, seed: int) -> None:
        self.chain = chain
        self.start = chain.beginning(origin)
        self.seed = seed
        self.path = np.empty(0, np.int32)
        self.mixture = chain.classes.long_run(self.start)

    def at(self, length: int) -> tuple[Floats, replies.Approach]:
        """Once in a closed class, a path can only approach that class's own distribution."""
        if length >= len(self.path):
            self.path = self.chain.walk(self.start, min(4 * length, MAX_STEPS), self.seed)[0]
        classes = self.chain.classes
        size = len(self.mixture)
        label = classes.label[self.path[length]]
        stationary = self.mixture if label == TRANSIENT else classes.shares * (classes.label == label)
        steps = np.append(CURVE_STEPS[: np.searchsorted(CURVE_STEPS, length)], length)
        visits = np.zeros(size)
        gaps = []
        for stretch in np.split(self.path[: length + 1], steps[:-1] + 1):
            visits += np.bincount(stretch, minlength=size)
            gaps.append(_gap(visits / visits.sum(), stationary))
        now = visits / visits.sum()
        trail = self.chain.slots[self.path[: length + 1][-TRAIL:]]
        return now, _approach(self.chain, now, stationary, steps.tolist(), gaps, trail.tolist())


class Distributions:
    def __init__(self, chain: Chain, origin: int | None) -> None:
        self.chain = chain
        self.kept = [chain.beginning(origin)]
        self.gaps = list[float]()

    @lazy
    def stationary(self) -> Floats:
        return self.chain.classes.long_run(self.kept[0])

    def at(self, time: int) -> tuple[Floats, replies.Approach]:
        most = MAX_PRODUCTS // self.chain.P.nnz
        if time > most:
            raise InputError(f"This chain has too many moves to follow for more than {most:,} steps.")
        self.gaps = self.gaps or [_gap(self.kept[0], self.stationary)]
        known = min(time // STRIDE, len(self.kept) - 1)
        now = self.kept[known]
        arrivals = self.chain.P.T
        for t in range(known * STRIDE + 1, time + 1):
            report(FOLLOWING, t / time)
            now = np.asarray(arrivals @ now)
            if t == len(self.gaps):
                self.gaps.append(_gap(now, self.stationary))
            if t == len(self.kept) * STRIDE:
                self.kept.append(now)
        return now, _approach(self.chain, now, self.stationary, [*range(time + 1)], self.gaps[: time + 1], [])


def _gap(now: Floats, stationary: Floats) -> float:
    return float(np.abs(now - stationary).sum() / 2)


def _approach(
    chain: Chain, now: Floats, stationary: Floats, steps: list[int], gaps: list[float], trail: list[int]
) -> replies.Approach:
    shown = np.sort(np.argsort(-(stationary + now / 4), kind="stable")[:BARS])
    return replies.Approach(
        shares=[replies.Share(slot=chain.slots[i], now=now[i], stationary=stationary[i]) for i in shown],
        others=len(now) - len(shown),
        ends=not chain.model.acting[chain.slots].all(),
        steps=float32s(np.array(steps)),
        gaps=float32s(np.array(gaps)),
        trail=trail,
    )
