"""A graph of named states, compiled to the array model."""

import math
from array import array
from functools import partial
from itertools import chain

import numpy as np

from bellmaze.progress import report
from bellmaze.world.document import CHECKING, Graph
from bellmaze.world.model import Model, assemble
from bellmaze.world.sight import graph_sight


def compile_graph(graph: Graph) -> Model:
    index = {state: s for s, state in enumerate(graph.states)}
    actions = {action: a for a, action in enumerate(graph.actions)}
    counts = np.zeros((len(index), len(actions)), np.int32)
    outcomes = array("d")  # next state, chance and reward of each
    for state, choices in graph.states.items():
        for action in sorted(choices, key=actions.__getitem__):
            report(CHECKING)
            total = math.fsum(p for p, _, _ in choices[action])
            possible = [(index[reached], p / total, r) for p, reached, r in choices[action] if p]
            counts[index[state], actions[action]] = len(possible)
            outcomes.extend(chain.from_iterable(possible))
    first = np.append(0, np.cumsum(counts)).astype(np.int32)
    reached, prob, reward = np.frombuffer(outcomes).reshape(-1, 3).T.copy()
    chances = graph.start_chances
    start = np.array([chances.get(state, 0.0) for state in index], np.float64)
    dynamics = assemble(graph.gamma, graph.step_limit, (first, reached.astype(np.int32), prob, reward), start)
    is_state = np.ones(len(index), np.bool_)
    return Model(dynamics, tuple(actions), is_state, None, list(index), partial(graph_sight, graph))
