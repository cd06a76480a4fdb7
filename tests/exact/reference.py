"""A slow solver that shares nothing with the real one: exact fractions, and policies tried one by one."""

import itertools
import math
from fractions import Fraction

NEARLY_ONE = 1 - Fraction(1, 10**40)


def meant(number):
    """The short fraction that a float stands for."""
    return Fraction(number).limit_denominator(10**7)


class Reference:
    def __init__(self, model):
        self.gamma = NEARLY_ONE if model.gamma == 1 else Fraction(model.gamma)
        self.n = model.n_slots
        self.start = [meant(chance) for chance in model.start]
        self.moves = {
            s: {
                a: [(meant(p), reached, meant(r)) for p, reached, r in model.outcomes(s, a)]
                for a in range(len(model.actions))
                if model.allowed[s, a]
            }
            for s in range(self.n)
            if model.acting[s]
        }

    def evaluate(self, policy):
        """Gauss-Jordan elimination. `policy` is {state: {action: chance}}, by number."""
        rows = [[Fraction(i == j) for j in range(self.n + 1)] for i in range(self.n)]
        for s, actions in self.moves.items():
            for a, chance in policy[s].items():
                for p, reached, r in actions[a]:
                    rows[s][reached] -= self.gamma * chance * p
                    rows[s][-1] += chance * p * r
        for i in range(self.n):
            rows[i] = [x / rows[i][i] for x in rows[i]]
            for j in range(self.n):
                if j != i and rows[j][i]:
                    rows[j] = [x - rows[j][i] * y for x, y in zip(rows[j], rows[i], strict=True)]
        return [row[-1] for row in rows]

    def random(self):
        return self.evaluate({s: dict.fromkeys(by, Fraction(1, len(by))) for s, by in self.moves.items()})

    def mean(self, values):
        return sum(chance * value for chance, value in zip(self.start, values, strict=True))

    def q(self, values):
        return {
            s: {a: sum(p * (r + self.gamma * values[t]) for p, t, r in by[a]) for a in by}
            for s, by in self.moves.items()
        }

    def enumerate(self):
        choices = itertools.product(*self.moves.values())
        tables = [self.evaluate({s: {a: 1} for s, a in zip(self.moves, c, strict=True)}) for c in choices]
        return [max(column) for column in zip(*tables, strict=True)]

    def iterate(self):
        """Howard's policy iteration, for worlds with too many policies to try."""
        values, before = self.random(), None
        while values != before:
            greedy = {s: {max(q, key=q.get): 1} for s, q in self.q(values).items()}
            values, before = self.evaluate(greedy), values
        return values


def limit(value):
    return math.copysign(math.inf, value) if abs(value) > 10**25 else float(value)
