"""v = (I − γP)⁻¹R with its numbers, and one sampled return beside it."""

import numpy as np

from bellmaze.chains import Chain
from bellmaze.exact import evaluate_model
from bellmaze.notation import factor, number
from bellmaze.web.chains import replies
from bellmaze.web.chains.matrix import moves_of, weighted_sum

SIDE = 6
EPISODE = 10_000  # steps sampled at most
PAYMENTS = 12


class Values:
    def __init__(self, chain: Chain) -> None:
        self.chain = chain
        self.resolvent = chain.resolvent()
        if self.resolvent is None:
            self.values = evaluate_model(chain.model, chain.policy).values
        else:
            self.values = np.zeros(chain.model.n_slots)
            self.values[chain.slots] = self.resolvent.solve(chain.R)

    def seen_from(self, origin: int, seed: int) -> replies.Valuation:
        chain = self.chain
        model = self.chain.model
        acting = np.flatnonzero(model.acting[chain.slots])
        i = int(chain.rank[origin])
        first = max(0, min(int(np.searchsorted(acting, i)) - SIDE // 2, len(acting) - SIDE))
        shown = acting[first : first + SIDE]
        columns = (
            [self.resolvent.solve(chain.beginning(s)) for s in chain.slots[shown]] if self.resolvent else []
        )

        path, rewards = chain.walk(chain.beginning(origin), EPISODE, seed)
        trail = chain.slots[path]
        length = int(np.append(model.acting[trail[:-1]], False).argmin())
        weights = model.gamma ** np.arange(length, dtype=np.float64)
        return replies.Valuation(
            size=len(acting),
            rows=[
                replies.ValueRow(
                    slot=chain.slots[k],
                    value=self.values[chain.slots[k]],
                    inverse=[column[k] for column in columns],
                    reward=chain.R[k],
                )
                for k in shown
            ],
            singular=self.resolvent is None,
            bellman=self._bellman(origin),
            payments=[
                replies.WeightedReward(slot=trail[t], reward=rewards[t], weight=weights[t])
                for t in range(min(length, PAYMENTS))
            ],
            length=length,
            ended=not model.acting[trail[length]],
            total=weights @ rewards[:length],
            expected=self.values[origin],
            trail=trail[: min(length, PAYMENTS) + 1].tolist(),
        )

    def _bellman(self, s: int) -> str:
        chain = self.chain
        i = int(self.chain.rank[s])
        if not chain.model.acting[s]:
            return "0"
        ahead = weighted_sum([(p, self.values[chain.slots[j]]) for p, j in moves_of(chain, i)])
        return f"{number(chain.R[i])} + {factor(chain.model.gamma)} ({ahead}) = {number(self.values[s])}"
