"""The networks that DQN takes its targets from."""

from typing import NamedTuple

from bellmaze.algorithms.approximation.network import Net, forward
from bellmaze.algorithms.approximation.optimiser import add_to_batch
from bellmaze.algorithms.core.agent import Agent
from bellmaze.algorithms.core.arrays import NONE, Counts, Records, unsigned
from bellmaze.jit import inline, kernel
from bellmaze.world.model import Flags, Floats, Ints


class TargetNetwork(NamedTuple):
    """A network with a cache of its outputs, which holds for as long as its weights do not change."""

    net: Net
    Q: Floats  # [N, A] the cached outputs
    versions: Counts  # [N] which version of the weights gave each row; 0 for none


@kernel
def evaluate_next_states(network: TargetNetwork, version: int, row_of: Ints, batch: Records) -> None:
    """Brings `Q[s_next]` up to date for every sample of the batch, in one forward pass."""
    net = network.net
    n = unsigned(0)
    for sample in batch:
        if sample.s_next != NONE and network.versions[sample.s_next] != version:
            n = add_to_batch(net, row_of, sample.s_next, n)
    if n:
        forward(net, n)
    for i in range(n):
        s = net.states[i]
        network.versions[s] = version
        for a in range(network.Q.shape[1]):
            network.Q[s, a] = net.out[i, a]


@inline
def best_action(agent: Agent, allowed: Flags, Q: Floats, s: int) -> int:
    """The first best action of a stored state, or NONE if an edit has left it with no actions.

    `allowed` is by observation, which with `memory` is the last entry of a history.
    """
    observation = agent.histories[s, -1] if len(agent.histories) else s
    best = NONE
    for a in range(Q.shape[1]):
        if allowed[observation, a] and (best == NONE or Q[s, a] > Q[s, best]):
            best = a
    return best


@inline
def sync(online: Net, target: Net, last_sync: int) -> None:
    """w⁻ ← w. Of the first layer, only the rows that have changed since the step `last_sync` are copied."""
    for j in range(len(online.dense)):
        target.dense[j] = online.dense[j]
    for f in range(len(online.rows)):
        if online.changed_at[1 + f] > last_sync:
            for j in range(online.rows.shape[1]):
                target.rows[f, j] = online.rows[f, j]
