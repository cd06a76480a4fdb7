"""The closed vocabulary of placeholders. Each function is one word; its docstring is its help."""

from collections.abc import Callable
from typing import Any, NamedTuple, NewType

import numpy as np
from numpy.typing import NDArray

from bellmaze.algorithms.approximation.approximating import Approximating
from bellmaze.algorithms.hidden_state.planning import BeliefPlanner
from bellmaze.chains.sequences import Tree, tree
from bellmaze.errors import InputError, unknown
from bellmaze.exact import evaluate_model
from bellmaze.fog.frozen import Frozen
from bellmaze.lessons.moment import Moment

State = NewType("State", int)  # a slot
Action = NewType("Action", int)


class Percent(float):
    """A chance, out of 100."""

    @classmethod
    def of(cls, chance: float) -> "Percent":
        return cls(100 * chance)


class Actions(NamedTuple):
    """All that tie, and those that were on offer."""

    names: list[str]
    offered: list[str]


class Cells(NamedTuple):
    slots: list[int]


Reading = int | float | Actions | Cells
VOCABULARY: dict[str, Callable[..., Reading]] = {}


def word(read: Callable[..., Reading]) -> Callable[..., Reading]:
    VOCABULARY[read.__name__.replace("_", "-")] = read
    return read


# The run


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
    return float(m.truth.by_slot(m.board.values())[state])


@word
def q(m: Moment, state: State, action: Action) -> float:
    """The run's value of an action"""
    table = m.board.q()
    if table is None:
        raise InputError(f"{m.board.title} has no action values")
    return float(m.truth.by_slot(table)[state, action])


@word
def greedy(m: Moment, state: State) -> Actions:
    """The action that the run thinks best"""
    return _likeliest(m, state, m.truth.policy_of(m.board))


@word
def highest(m: Moment) -> Cells:
    """The state that the run values most"""
    return _top(np.where(m.model.acting, m.truth.by_slot(m.board.values()), -np.inf))


@word
def changed(m: Moment) -> int:
    """How many states have left their initial value"""
    initial = getattr(m.board.setting.parameters, "initial_value", 0)
    return int((m.truth.by_slot(m.board.values()) != initial)[m.model.acting].sum())


@word
def error(m: Moment) -> float:
    """The RMS error against the exact answer"""
    return m.truth.rms_error(m.board)


@word
def greedy_value(m: Moment) -> float:
    """The exact value, from the start, of following the run's arrows"""
    return m.truth.greedy_value(m.board)


@word
def weights(m: Moment) -> int:
    """How many weights the approximator has"""
    return m.board_as(Approximating, "keeps a table, not weights").n_weights()  # type: ignore[type-abstract]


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
    return Actions([m.learner.then.model.actions[last["a"]]], _offered(m, last["slot"]))


@word
def reward(m: Moment) -> float:
    """The reward of that move"""
    return float(_episode(m)[-1]["r"])


@word
def reached(m: Moment) -> Cells:
    """The state that it led to"""
    return Cells([int(_episode(m)[-1]["slot_next"])])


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
    """The sum of that episode's rewards"""
    return float(_rewards(m).sum())


@word
def discounted(m: Moment) -> float:
    """That episode's discounted return"""
    rewards = _rewards(m)
    return float(rewards @ m.model.gamma ** np.arange(len(rewards)))


@word
def mean_return(m: Moment, count: int) -> float:
    """The mean sum of rewards over the latest episodes"""
    totals = m.learner.history()["total"]
    if not 0 < count <= len(totals):
        raise InputError(f"{len(totals):,} finished episodes are on record")
    return float(totals[-count:].mean())


@word
def visits(m: Moment, state: State) -> int:
    """How often the agent has left a state"""
    return int(m.truth.by_slot(m.learner.state.visits)[state])


@word
def visited(m: Moment) -> int:
    """How many states the agent has been in"""
    return int(m.truth.by_slot(m.board.touched())[m.model.acting].sum())


# The world and its exact answer


@word
def states(m: Moment) -> int:
    """How many states there are, terminal ones aside"""
    return int(m.model.acting.sum())


@word
def actions(m: Moment) -> int:
    """How many actions there are"""
    return len(m.model.actions)


@word
def probability(m: Moment, state: State, action: Action, next_state: State) -> Percent:
    """The chance that an action leads to a state"""
    return Percent.of(sum(p for p, to, _ in m.model.outcomes(state, action) if to == next_state))


@word
def expected_reward(m: Moment, state: State, action: Action) -> float:
    """The mean reward of an action"""
    return float(sum(p * r for p, _, r in m.model.outcomes(state, action)))


@word
def exact(m: Moment, state: State) -> float:
    """The optimal value of a state, v*"""
    return float(m.truth.optimum.values[state])


@word
def exact_q(m: Moment, state: State, action: Action) -> float:
    """The optimal value of an action, q*"""
    return float(m.truth.optimum.q[state, action])


@word
def exact_start(m: Moment) -> float:
    """The optimal value of the start"""
    return m.truth.optimum.start_value


@word
def best(m: Moment, state: State) -> Actions:
    """The optimal action in a state"""
    return _likeliest(m, state, m.truth.optimum.policy)


@word
def best_state(m: Moment) -> Cells:
    """The state of highest optimal value"""
    return _top(np.where(m.model.acting, m.truth.optimum.values, -np.inf))


# The policy on show, and its chain


@word
def chance(m: Moment, state: State, action: Action) -> Percent:
    """The chance that the policy takes an action"""
    return Percent.of(m.policy[state, action])


@word
def policy_value(m: Moment, state: State) -> float:
    """The exact value of a state under the policy"""
    return float(evaluate_model(m.model, m.policy).values[state])


@word
def policy_reward(m: Moment, state: State) -> float:
    """The mean reward of a step under the policy"""
    chain = m.chain
    return float(chain.R[chain.rank[state]])


@word
def transition(m: Moment, state: State, next_state: State) -> float:
    """An entry of the policy's transition matrix"""
    chain = m.chain
    return float(chain.P[chain.rank[state], chain.rank[next_state]])


@word
def stationary(m: Moment, state: State) -> Percent:
    """A state's share of time in the long run"""
    return Percent.of(m.chain.stationary(m.origin)[m.model.name(state)])


@word
def distribution(m: Moment, state: State, count: int) -> Percent:
    """The chance of being in a state after some steps"""
    return Percent.of(m.chain.distribution(count, m.origin)[m.model.name(state)])


def _tree(m: Moment) -> Tree:
    return tree(m.timeline.stage.world, m.origin, m.view.chains.depth)


@word
def depth(m: Moment) -> int:
    """The depth of the state tree"""
    return m.view.chains.depth


@word
def leaves(m: Moment) -> int:
    """The leaves of the state tree"""
    return _tree(m).leaves


@word
def leaf_states(m: Moment) -> int:
    """How many different states those leaves are in"""
    return len(_tree(m).reached)


# Fog


@word
def belief(m: Moment, state: State) -> Percent:
    """The walker's belief in a state"""
    return Percent.of(m.walk.belief.get(m.model.name(state), 0))


@word
def likeliest(m: Moment) -> Cells:
    """The state in which the walker believes most"""
    if (held := m.walk.held) is None:
        raise InputError("the walk is over")
    return _top(held.spread(m.model.n_slots))


@word
def sights(m: Moment) -> int:
    """How many different sights the states give the agent"""
    sight = m.model.sight
    return len(np.unique(sight.typical[m.model.acting])) if sight.names else int(m.model.acting.sum())


@word
def planned_value(m: Moment) -> float:
    """A belief planner's value of the start"""
    return m.board_as(BeliefPlanner, "does not plan over beliefs").start_value  # type: ignore[type-abstract]


@word
def frozen_value(m: Moment) -> float:
    """The exact value of a learner's policy, memory included"""
    return Frozen(m.learner).verdict().start_value


def _offered(m: Moment, s: int) -> list[str]:
    return [m.model.actions[a] for a in np.flatnonzero(m.model.allowed[s])]


def _likeliest(m: Moment, s: int, policy: NDArray[Any]) -> Actions:
    if not m.model.acting[s]:
        raise InputError(f"episodes end in {m.model.name(s)}, so it has no action")
    return Actions([m.model.actions[a] for a in _top(policy[s]).slots], _offered(m, s))


def _top(numbers: NDArray[Any]) -> Cells:
    """The places of the largest, and of those that only rounding parts from it."""
    return Cells(np.flatnonzero(np.isclose(numbers, numbers.max(), rtol=1e-9, atol=0)).tolist())
