"""An agent that acts on its observation, and on the last few steps if it has memory."""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from bellmaze.algorithms.core.algorithm import greedy, share_among_best
from bellmaze.algorithms.core.histories import BLANK, indexed, locate
from bellmaze.algorithms.core.rng import natural
from bellmaze.algorithms.hidden_state.beliefs import readings
from bellmaze.algorithms.hidden_state.signals import START, Signals, signals_of
from bellmaze.jit import inline, kernel
from bellmaze.runs.evaluation.chain import END, Exact, Unfolded
from bellmaze.runs.evaluation.results import Evaluation, row_shares
from bellmaze.runs.evaluation.sampling import Episodes, Sampled, act, observe, running
from bellmaze.world.limits import MAX_GRAPH_STATES
from bellmaze.world.model import Dynamics, Flags, Floats, Ints, Model

# A chain is solved exactly up to these limits.
MAX_OUTCOMES = 200_000
MAX_TANGLED_NODES = MAX_GRAPH_STATES
TOO_LARGE = -1
# A row of `nodes` holds the true state, the row of the sensors that applies there, and the remembered steps.
SLOT, ARRIVAL, PAST = range(3)


class HistoryPolicy(NamedTuple):
    """A row of `table` for each history that the agent has met. At any other, it acts at random."""

    histories: Ints  # laid out as in `core.histories`; the last row is scratch
    lookup: Ints  # finds a row of `histories`
    table: Floats  # [N, A]
    greedy: bool  # it takes the best of the actions on offer. Otherwise `table` holds their chances
    allowed: Flags  # [S, A] the actions on offer


def evaluate_observations(model: Model, table: Floats, *, is_greedy: bool) -> Evaluation:
    """For an agent without memory. `table` has a row for each observation."""
    signals = signals_of(model)
    if signals.rows > 1:  # what is observed depends on the last action, so the true state is not enough
        observations = np.arange(-1, len(table), dtype=np.int32)[:, None]
        with_blank = np.vstack([np.zeros(table.shape[1]), table])
        return evaluate_histories(model, observations, with_blank, is_greedy=is_greedy)
    # π(a|s) = Σ Z(z|s) π(a|z)
    offered = model.allowed[signals.members[signals.bounds[signals.group_of_signal]]]
    rows = table[signals.observation] * offered
    by_signal = greedy(rows, offered)
    if not is_greedy:
        by_signal = np.where(rows.any(axis=1, keepdims=True), row_shares(rows), by_signal)
    sensors = csr_array((signals.prob, signals.signal, signals.first), shape=(model.n_slots, len(rows)))
    return Exact.of_policy(model, np.asarray(sensors @ by_signal))


def evaluate_histories(model: Model, histories: Ints, table: Floats, *, is_greedy: bool) -> Evaluation:
    """`table` has a row for each of `histories`, of which the first is the blank one."""
    table = table.copy()
    table[BLANK] = 0
    policy = HistoryPolicy(*indexed(histories, len(histories) + 1), table, is_greedy, model.allowed)
    memory = histories.shape[1] - 1
    nodes = _unfolded(model, policy)
    # With a short memory, a maze's chain is nearly planar, which makes it quick to solve at any size.
    planar = model.shape is not None and memory <= 1
    if nodes and (planar or len(nodes.slots) <= MAX_TANGLED_NODES):
        return Exact.of_unfolded(model, nodes)
    past = np.zeros(memory, np.int32)
    run_kernel = partial(_sample, model.dynamics, signals_of(model), policy, past)
    return Sampled(model, run_kernel, step_work=40 + 4 * memory + 4 * len(model.actions))


def _unfolded(model: Model, policy: HistoryPolicy) -> Unfolded | None:
    """The chain, unless it has too many outcomes. Most chains are small, so little room is tried first."""
    starts = model.dynamics.starts
    signals = signals_of(model)
    first_nodes = np.full((1 + len(starts), PAST + policy.histories.shape[1] - 1), -1, np.int32)
    first_nodes[1:, SLOT] = starts
    first_nodes[1:, ARRIVAL] = signals.rows - 1
    first_nodes[END, SLOT] = 0
    for outcomes in MAX_OUTCOMES // 100, MAX_OUTCOMES:
        size = len(first_nodes) + outcomes + 1
        nodes, index = indexed(first_nodes, size)
        chain = Unfolded(
            slots=np.zeros(size, np.int32),
            chances=np.zeros((size, len(model.actions))),
            start=np.zeros(size),
            first=np.zeros(size + 1, np.int32),
            next=np.zeros(outcomes, np.int32),
            prob=np.zeros(outcomes),
            reward=np.zeros(outcomes),
        )
        chain.start[1 : len(first_nodes)] = model.start[starts]
        chances = np.zeros(len(model.actions))
        n = _unfold(model.dynamics, signals, policy, nodes, index, len(first_nodes), chain, chances)
        if n != TOO_LARGE:
            k = chain.first[n]
            by_node = chain.slots[:n], chain.chances[:n], chain.start[:n], chain.first[: n + 1]
            return Unfolded(*by_node, chain.next[:k], chain.prob[:k], chain.reward[:k])
    return None


@kernel
def _unfold(
    rules: Dynamics,
    signals: Signals,
    policy: HistoryPolicy,
    nodes: Ints,
    index: Ints,
    count: int,
    chain: Unfolded,
    chances: Floats,
) -> int:
    """Fills `chain` by a breadth-first search from the first `count` nodes. Returns how many it found.

    A node is the moment of arriving, before the observation, which makes for far fewer nodes under noise.
    """
    n_actions = len(chances)
    outcome = 0
    node = END + 1
    while node < count:
        slot = natural(nodes[node, SLOT])
        past = nodes[node, PAST:]
        chain.slots[node] = slot
        begin, end = readings(signals, natural(nodes[node, ARRIVAL]), slot)
        for e in range(begin, end):
            o = signals.observation[signals.signal[e]]
            _decide(policy, past, o, slot, chances)
            for a in range(n_actions):
                chance = signals.prob[e] * chances[a]
                chain.chances[node, a] += chance
                pair = slot * n_actions + a
                for k in range(rules.first[pair], rules.first[pair + 1]):
                    if chance * rules.prob[k] == 0:
                        continue
                    if outcome == len(chain.next):
                        return TOO_LARGE
                    if rules.n_legal[rules.next[k]]:
                        # The first unused row holds the next node while it is looked up.
                        nodes[count, SLOT] = rules.next[k]
                        nodes[count, ARRIVAL] = min(a, signals.rows - 1)
                        _remember(past, o * n_actions + a, nodes[count, PAST:])
                        place = locate(nodes, index, count)
                        if index[place] == BLANK:
                            index[place] = count
                            count += 1
                        chain.next[outcome] = index[place]
                    chain.prob[outcome] = chance * rules.prob[k]
                    chain.reward[outcome] = rules.reward[k]
                    outcome += 1
        node += 1
        chain.first[node] = outcome
    return count


@kernel
def _sample(rules: Dynamics, signals: Signals, policy: HistoryPolicy, past: Ints, episodes: Episodes) -> None:
    now = episodes.status[0]
    while running(episodes):
        o = signals.observation[observe(rules, signals, episodes)]
        if now.a == START:
            past[:] = -1
        _decide(policy, past, o, now.slot, episodes.chances)
        act(rules, episodes)
        _remember(past, o * len(episodes.chances) + now.a, past)


@inline
def _decide(policy: HistoryPolicy, past: Ints, o: int, slot: int, chances: Floats) -> None:
    """Fills in the chance of each action, after the steps in `past` and the observation `o`."""
    scratch = len(policy.histories) - 1
    for i in range(len(past)):
        policy.histories[scratch, i] = past[i]
    policy.histories[scratch, len(past)] = o
    row = policy.table[policy.lookup[locate(policy.histories, policy.lookup, scratch)]]
    offered = policy.allowed[slot]
    total = 0.0
    for a in range(len(chances)):
        total += row[a] * offered[a]
    if policy.greedy or total == 0:
        share_among_best(row, offered, len(chances), 0.0, chances)
    else:
        for a in range(len(chances)):
            chances[a] = row[a] * offered[a] / total


@inline
def _remember(past: Ints, step: int, into: Ints) -> None:
    """Writes `past` without its oldest step, and then `step`."""
    for i in range(len(past)):
        into[i] = past[i + 1] if i + 1 < len(past) else step
