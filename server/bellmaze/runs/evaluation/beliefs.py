"""An agent that keeps a belief by Bayes' rule, and takes the action that is best for that belief."""

from collections import defaultdict
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from bellmaze.algorithms.core.algorithm import share_among_best
from bellmaze.algorithms.core.rng import natural
from bellmaze.algorithms.hidden_state.beliefs import Belief, Forecast, condition, foresee, readings, span
from bellmaze.algorithms.hidden_state.point_based import PointBased
from bellmaze.algorithms.hidden_state.signals import START, Signals, members, signals_of, widest
from bellmaze.algorithms.hidden_state.vectors import ENDLESS, Bench, Vectors, look_ahead, unbounded
from bellmaze.exact import Solution
from bellmaze.jit import kernel
from bellmaze.progress import report
from bellmaze.runs.evaluation.chain import END, Exact, Unfolded
from bellmaze.runs.evaluation.results import Evaluation
from bellmaze.runs.evaluation.sampling import Episodes, Sampled, act, observe, running
from bellmaze.world.lazy import lazy
from bellmaze.world.limits import MAX_GRAPH_STATES
from bellmaze.world.model import Dynamics, Flags, Floats, Ints, Model

# A chain is solved exactly up to these limits.
MAX_BELIEFS = 1000
MAX_BELIEF_ENTRIES = 20_000_000  # beliefs × the most states that look alike
MAX_OUTCOMES = 50_000
DIGITS = 12  # beliefs that agree to so many decimals are one
CONVERGED = 1e-4  # the share of its value by which a converged plan may fall short


class Lookahead(NamedTuple):
    """The α-vectors of a point-based planner, and room to work with them."""

    vectors: Vectors
    bench: Bench


class BeliefPolicy(NamedTuple):
    q: Floats  # [S, A] without a `Lookahead`, the agent acts on Q(b, a) = Σ b(s) q(s, a)
    accuracy: float  # actions tie within this
    allowed: Flags  # [S, A]
    forecast: Forecast  # scratch
    scores: Floats  # [A] scratch for Q(b, a)


def evaluate_beliefs(
    model: Model, q: Floats, accuracy: float, lookahead: Lookahead | None = None
) -> Evaluation:
    signals = signals_of(model)
    finite_q = np.nan_to_num(q, nan=-ENDLESS).clip(-ENDLESS, ENDLESS)
    policy = BeliefPolicy(
        finite_q, float(accuracy), model.allowed, Forecast.blank(signals), np.zeros(q.shape[1])
    )
    try:
        return Exact.of_unfolded(model, _Unfolding(model, policy, lookahead).chain())
    except _TooLarge:
        width = widest(signals)
        work = width * (4 + len(signals.signal) // len(signals.first) + len(model.actions))
        if lookahead:
            work *= 1 + len(model.actions) * int(lookahead.vectors.sizes.max()) // 20
        run_kernel = partial(_sample, model.dynamics, signals, policy, lookahead, np.zeros(width))
        return Sampled(model, run_kernel, step_work=100 + work)


class Plan(Evaluation):
    """A point-based planner's α-vectors are the exact values of its plans, so they need no solving.

    The plans themselves are not kept, so the moves are those of acting on the vectors, as a walk does.
    """

    sampling = None

    def __init__(self, planner: PointBased) -> None:
        self.model = planner.setting.model
        vectors = Vectors(planner.tables.alpha.copy(), planner.tables.sizes.copy())
        self._lookahead = Lookahead(vectors, Bench.blank(signals_of(self.model), vectors))
        self._start_value = planner.start_value
        self._accuracy = planner.accuracy

    @property
    def start_value(self) -> float:
        return self._start_value

    @property
    def values(self) -> Floats:
        """Each first signal picks a vector, which holds that plan's value in each true state."""
        model = self.model
        signals = signals_of(model)
        vectors, bench = self._lookahead
        no_belief = Belief(signals.members[:0], np.zeros(0))
        look_ahead(model.dynamics, signals, vectors, *no_belief, START, Forecast.blank(signals), bench)
        first = csr_array((signals.prob, signals.signal, signals.first))[-model.n_slots :].tocoo()
        terms = first.data * vectors.alpha[first.row, bench.pick[first.col]]
        values = np.bincount(first.row, terms, model.n_slots).astype(np.float64)
        return np.where(model.start > 0, unbounded(values), np.nan)

    @property
    def moves(self) -> Floats:
        return self._acting.moves

    @property
    def unfinished(self) -> float:
        return self._acting.unfinished

    def attains(self, optimum: Solution) -> bool:
        close = np.isclose(self.start_value, optimum.start_value, rtol=CONVERGED)
        return bool(close) and self._acting.attains(optimum)

    @lazy
    def _acting(self) -> Evaluation:
        return evaluate_beliefs(
            self.model, np.zeros(self.model.allowed.shape), self._accuracy, self._lookahead
        )


class _TooLarge(Exception):
    pass


class _Unfolding:
    """A breadth-first search over the pairs of a true state and the number of a belief."""

    def __init__(self, model: Model, policy: BeliefPolicy, lookahead: Lookahead | None) -> None:
        self.model = model
        self.signals = signals_of(model)
        self.policy = policy
        self.lookahead = lookahead
        self.max_beliefs = min(MAX_BELIEFS, MAX_BELIEF_ENTRIES // widest(self.signals))
        self.beliefs = [Belief(self.signals.members[:0], np.zeros(0))]  # the first is held before the start
        self.nodes = [(0, 0)]  # (slot, belief); the first is END
        self._belief_numbers: dict[tuple[bytes, bytes], int] = {}
        self._node_numbers: dict[tuple[int, int], int] = {}
        self._chances: dict[int, Floats] = {}
        self._posteriors: dict[tuple[int, int], dict[int, int]] = {}

    def chain(self) -> Unfolded:
        model = self.model
        start: dict[int, float] = defaultdict(float)
        for slot in model.dynamics.starts.tolist():
            for node, chance in self._arrivals(0, START, slot):
                start[node] += model.start[slot] * chance
        first = [0, 0]
        chances = [np.zeros(len(model.actions))]
        outcomes: list[tuple[int, float, float]] = []
        while len(chances) < len(self.nodes):
            slot, b = self.nodes[len(chances)]
            chances.append(self._decision(b))
            for a in np.flatnonzero(chances[-1]).tolist():
                for p, slot_next, r in model.outcomes(slot, a):
                    arrivals = self._arrivals(b, a, slot_next)
                    outcomes += [(node, chances[-1][a] * p * seen, r) for node, seen in arrivals]
            first.append(len(outcomes))
            if len(outcomes) > MAX_OUTCOMES:
                raise _TooLarge
        reached, prob, reward = np.array(outcomes).T.copy()
        return Unfolded(
            slots=np.array([slot for slot, _ in self.nodes], np.int32),
            chances=np.array(chances),
            start=np.bincount(list(start), list(start.values()), len(self.nodes)).astype(np.float64),
            first=np.array(first, np.int32),
            next=reached.astype(np.int32),
            prob=prob,
            reward=reward,
        )

    def _arrivals(self, b: int, a: int, slot: int) -> list[tuple[int, float]]:
        """Each node, and its chance, that may follow belief `b` on arriving in `slot` by action `a`."""
        if not self.model.acting[slot]:
            return [(END, 1.0)]
        if len(self.nodes) > MAX_GRAPH_STATES:
            raise _TooLarge
        signals = self.signals
        posteriors = self._posteriors_of(b, a)
        arrivals = []
        for e in range(*readings(signals, a, slot)):
            # A signal has no posterior only if its chance was too small for a float.
            posterior = posteriors.get(int(signals.signal[e]))
            arrivals.append(
                (END if posterior is None else self._node(slot, posterior), float(signals.prob[e]))
            )
        return arrivals

    def _node(self, slot: int, b: int) -> int:
        if (slot, b) not in self._node_numbers:
            self._node_numbers[slot, b] = len(self.nodes)
            self.nodes.append((slot, b))
        return self._node_numbers[slot, b]

    def _decision(self, b: int) -> Floats:
        if b not in self._chances:
            chances = self._chances[b] = np.zeros(len(self.model.actions))
            _decide(self.model.dynamics, self.signals, self.policy, self.lookahead, *self.beliefs[b], chances)
        return self._chances[b]

    def _posteriors_of(self, b: int, a: int) -> dict[int, int]:
        """The belief that follows each signal."""
        if (b, a) not in self._posteriors:
            report("Following the beliefs")
            forecast = self.policy.forecast
            foresee(self.model.dynamics, self.signals, *self.beliefs[b], a, forecast)
            heard = forecast.heard[: forecast.counts[1]].tolist()
            self._posteriors[b, a] = {z: self._posterior(a, z) for z in heard}
        return self._posteriors[b, a]

    def _posterior(self, a: int, z: int) -> int:
        slots = members(self.signals, self.signals.group_of_signal[z])
        chances = np.zeros(len(slots))
        condition(self.signals, self.policy.forecast, a, z, chances)
        belief = Belief(slots[chances > 0], chances[chances > 0])
        key = belief.slots.tobytes(), belief.chances.round(DIGITS).tobytes()
        if key not in self._belief_numbers:
            if len(self.beliefs) > self.max_beliefs:
                raise _TooLarge
            self._belief_numbers[key] = len(self.beliefs)
            self.beliefs.append(belief)
        return self._belief_numbers[key]


@kernel
def _decide(
    rules: Dynamics,
    signals: Signals,
    policy: BeliefPolicy,
    lookahead: Lookahead | None,
    slots: Ints,
    belief: Floats,
    chances: Floats,
) -> None:
    """Fills in the chance of each action. All states of a belief have the same actions on offer."""
    for a in rules.legal[slots[0], : rules.n_legal[slots[0]]]:
        score = 0.0
        if lookahead is None:
            for i, s in enumerate(slots):
                score += belief[i] * policy.q[s, a]
        else:
            vectors, bench = lookahead
            reward, ahead = look_ahead(
                rules, signals, vectors, slots, belief, natural(a), policy.forecast, bench
            )
            score = reward + rules.gamma * ahead
        policy.scores[a] = score
    share_among_best(policy.scores, policy.allowed[slots[0]], len(chances), policy.accuracy, chances)


@kernel
def _sample(
    rules: Dynamics,
    signals: Signals,
    policy: BeliefPolicy,
    lookahead: Lookahead | None,
    belief: Floats,
    episodes: Episodes,
) -> None:
    now = episodes.status[0]
    while running(episodes):
        z = observe(rules, signals, episodes)
        slots = signals.members[span(signals, signals.group_of_signal[z])]
        if now.a == START:
            foresee(rules, signals, slots, belief, now.a, policy.forecast)
        condition(signals, policy.forecast, now.a, z, belief)
        _decide(rules, signals, policy, lookahead, slots, belief, episodes.chances)
        act(rules, episodes)
        foresee(rules, signals, slots, belief, now.a, policy.forecast)
