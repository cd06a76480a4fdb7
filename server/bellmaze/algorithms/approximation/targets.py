"""The nets that DQN takes its targets from."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bellmaze.algorithms.approximation.minibatch import enlist
from bellmaze.algorithms.approximation.network import Net, forward
from bellmaze.algorithms.core.agent import Records
from bellmaze.algorithms.core.rng import natural
from bellmaze.jit import inline, kernel
from bellmaze.world.model import Flags, Floats, Ints


class Outlook(NamedTuple):
    """A net to take targets from. Its answers are kept for as long as its weights stand still."""

    net: Net
    Q: Floats  # [N, A]
    versions: NDArray[np.int64]  # [N] of the weights that gave each row; 0 for none
    histories: Ints  # the agent's
    allowed: Flags  # by observation


@kernel
def look_ahead(outlook: Outlook, version: int, place: Ints, batch: Records) -> None:
    """Sets each sample's `ahead` to Q(s′, a′). Where `a_next` is still open, it becomes the best action."""
    (net, Q, versions, histories, allowed), n = outlook, natural(0)
    for sample in batch:
        if sample.s_next >= 0 and versions[sample.s_next] != version:
            n = enlist(net, place, sample.s_next, n)
    if n:
        forward(net, n)
    for i in range(n):
        versions[net.states[i]] = version
        for a in range(Q.shape[1]):
            Q[net.states[i], a] = net.out[i, a]
    for sample in batch:
        sample.ahead = 0.0
        if sample.s_next >= 0:
            q, best = Q[sample.s_next], sample.a_next
            seen = histories[sample.s_next, -1] if len(histories) else sample.s_next
            for a in range(len(q) if best < 0 else 0):
                if allowed[seen, a] and (best < 0 or q[a] > q[best]):
                    best = a
            # An edit may have left the state without actions.
            sample.a_next, sample.ahead = best, q[best] if best >= 0 else 0.0


@inline
def sync(online: Net, fixed: Net, since: int) -> None:
    """w⁻ ← w, for the weights that have changed."""
    for j in range(len(online.dense)):
        fixed.dense[j] = online.dense[j]
    for f in range(len(online.rows)):
        if online.stamps[1 + f] > since:
            for j in range(online.rows.shape[1]):
                fixed.rows[f, j] = online.rows[f, j]
