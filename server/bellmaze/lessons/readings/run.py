"""Placeholders for what a run has learned and done."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bellmaze.algorithms.approximation.approximating import Approximating
from bellmaze.errors import InputError, unknown
from bellmaze.lessons.moment import Moment
from bellmaze.lessons.readings.vocabulary import (
    Action,
    Actions,
    Cells,
    PolicyValue,
    State,
    argmax_cells,
    likeliest_of,
    offered,
    word,
)


@word
def step(m: Moment) -> int:
    """Steps made so far"""
    return m.timeline.step


@word
def rounds(m: Moment) -> int:
    """Finished episodes or sweeps"""
    return m.board.rounds


@word
def parameter(m: Moment, name: str) -> float:
    """A parameter of the method, or a number among the world's rules"""
    given = m.timeline.stage.world.to_dict() | {"gamma": m.model.gamma} | dict(m.board.setting.parameters)
    numbers = {key: value for key, value in given.items() if type(value) in (int, float)}
    if name not in numbers:
        raise unknown("parameter", name, numbers)
    return numbers[name]


@word
def value(m: Moment, state: State) -> float:
    """The run's value of a state"""
    return float(m.evaluator.by_slot(m.board.values())[state])


@word
def q(m: Moment, state: State, action: Action) -> float:
    """The run's value of an action"""
    table = m.board.q()
    if table is None:
        raise InputError(f"{m.board.title} has no action values")
    return float(m.evaluator.by_slot(table)[state, action])


@word
def greedy(m: Moment, state: State) -> Actions:
    """The action that the run thinks best"""
    return likeliest_of(m, state, m.evaluator.policy_of(m.board))


@word
def highest(m: Moment) -> Cells:
    """The state that the run values most"""
    return argmax_cells(np.where(m.model.acting, m.evaluator.by_slot(m.board.values()), -np.inf))


@word
def changed(m: Moment) -> int:
    """How many states have left their initial value"""
    initial = getattr(m.board.setting.parameters, "initial_value", 0)
    return int((m.evaluator.by_slot(m.board.values()) != initial)[m.model.acting].sum())


@word
def error(m: Moment) -> float:
    """The RMS error against the exact answer"""
    return m.evaluator.rms_error(m.board)


@word
def greedy_value(m: Moment) -> PolicyValue:
    """What the run's policy earns from the start, on what the agent can observe and remember"""
    return PolicyValue.of_board(m)


@word
def weights(m: Moment) -> int:
    """How many weights the approximator has"""
    return m.board_as(Approximating, "keeps a table, not weights").approximator.n_weights()  # type: ignore[type-abstract]


# The last update


def _term(m: Moment, name: str) -> float:
    if (term := getattr(m.explanation, name)) is None:
        raise InputError("the last update changed no single value")
    return float(term)


@word
def updated(m: Moment) -> Cells:
    """The state of the last update"""
    if (state := m.explanation.state) not in m.model.index:
        raise InputError("the last update is of no single state")
    return Cells([m.model.index[state]])


@word
def before(m: Moment) -> float:
    """The value before the last update"""
    return _term(m, "before")


@word
def target(m: Moment) -> float:
    """The target of the last update"""
    return _term(m, "target")


@word
def after(m: Moment) -> float:
    """The value after the last update"""
    return _term(m, "after")


# Experience


def _episode(m: Moment) -> NDArray[Any]:
    steps = m.learner.episode()[1]
    if not len(steps):
        raise InputError("the agent has not moved yet")
    return steps


@word
def action(m: Moment) -> Actions:
    """The agent's last move"""
    last = _episode(m)[-1]
    return Actions([m.learner.last_setting.model.actions[last["a"]]], offered(m, last["true_state"]))


@word
def reward(m: Moment) -> float:
    """The reward of that move"""
    return float(_episode(m)[-1]["r"])


@word
def reached(m: Moment) -> Cells:
    """The state that it led to"""
    return Cells([int(_episode(m)[-1]["true_state_next"])])


@word
def length(m: Moment) -> int:
    """The moves of the latest episode"""
    return m.learner.episode()[0] + len(_episode(m))


def _rewards(m: Moment) -> NDArray[Any]:
    if m.learner.episode()[0]:
        raise InputError("the episode is too long to be added up")
    return np.asarray(_episode(m)["r"])


@word
def total(m: Moment) -> float:
    """That episode's total reward"""
    return float(_rewards(m).sum())


@word
def discounted(m: Moment) -> float:
    """That episode's return: the discounted sum of its rewards"""
    rewards = _rewards(m)
    return float(rewards @ m.model.gamma ** np.arange(len(rewards)))


@word
def mean_return(m: Moment, count: int) -> float:
    """The mean total reward of the latest episodes"""
    totals = m.learner.finished_episodes()["total"]
    if not 0 < count <= len(totals):
        raise InputError(f"{len(totals):,} finished episodes are on record")
    return float(totals[-count:].mean())


@word
def visits(m: Moment, state: State) -> int:
    """How often the agent has left a state"""
    return int(m.evaluator.by_slot(m.learner.state.visits)[state])


@word
def visited(m: Moment) -> int:
    """How many states the agent has been in"""
    return int(m.evaluator.by_slot(m.board.touched())[m.model.acting].sum())
