"""What an agent in fog is told on arriving in a state: a signal.

A signal is an observation together with the actions on offer, since an agent must know what it can choose
from. A terminal state gives none: the agent knows that its episode is over. States that can give the same
signal belong to one group, so a belief never reaches beyond one group.
"""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from scipy.sparse import coo_array, csr_array, eye_array
from scipy.sparse.csgraph import connected_components

from bellmaze.world.model import Floats, Ints, Model

START = -1  # in place of an action, for the arrival that begins an episode


class Signals(NamedTuple):
    """S slots, Z signals and G groups. An arrival is a slot in one of `rows` rows.

    A maze has one row. A graph has one for each action, and a last one for the start of an episode.
    """

    rows: int
    first: Ints  # [rows * S + 1] where the signals of each arrival begin in the next two
    signal: Ints
    prob: Floats
    observation: Ints  # [Z] the slot itself, where the agent sees its state
    group_of_signal: Ints  # [Z]
    group: Ints  # [S] −1 where the agent does not act
    place: Ints  # [S] within the group
    bounds: Ints  # [G + 1] where each group begins in `members`
    members: Ints


_compiled: WeakKeyDictionary[Model, Signals] = WeakKeyDictionary()


def signals_of(model: Model) -> Signals:
    if model not in _compiled:
        _compiled[model] = _compile(model)
    return _compiled[model]


def members(signals: Signals, g: int) -> Ints:
    return signals.members[signals.bounds[g] : signals.bounds[g + 1]]


def widest(signals: Signals) -> int:
    """The size of the largest group."""
    return int(np.diff(signals.bounds).max())


def observation_name(model: Model, z: int) -> str:
    o = int(signals_of(model).observation[z])
    return model.sight.names[o] if model.sight.names else model.name(o)


def _compile(model: Model) -> Signals:
    sensors = model.sight.sensors
    size = model.n_slots
    if sensors.sees_state:
        readings = eye_array(size, format="csr")
    else:
        readings = csr_array((sensors.prob, sensors.observation, sensors.first))[sensors.source.ravel()]
    seen = readings.tocoo()
    acts = model.acting[seen.row % size]
    arrival = seen.row[acts]
    slot = seen.row[acts] % size

    offers = np.packbits(model.allowed, axis=1)
    menu = np.unique(offers.view(f"V{offers.shape[1]}").ravel(), return_inverse=True)[1]
    codes, signal = np.unique(seen.col[acts].astype(np.int64) * size + menu[slot], return_inverse=True)

    nodes = size + len(codes)
    links = coo_array((np.ones(len(slot)), (slot, size + signal)), shape=(nodes, nodes))
    part = connected_components(links, directed=False)[1]
    parts, group_of_signal = np.unique(part[size:], return_inverse=True)
    group = np.where(model.acting, np.searchsorted(parts, part[:size]), -1)
    members = np.argsort(group, kind="stable")[np.count_nonzero(~model.acting) :]
    bounds = np.searchsorted(group[members], np.arange(len(parts) + 1))
    place = np.zeros(size, np.intp)
    place[members] = np.arange(len(members)) - bounds[group[members]]
    return Signals(
        readings.shape[0] // size,
        np.searchsorted(arrival, np.arange(readings.shape[0] + 1)).astype(np.int32),
        signal.astype(np.int32),
        seen.data[acts],
        *(a.astype(np.int32) for a in (codes // size, group_of_signal, group, place, bounds, members)),
    )
