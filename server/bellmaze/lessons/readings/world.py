"""Placeholders for the world: its exact answer, its chain under a policy, and its fog."""

import numpy as np

from bellmaze.algorithms.hidden_state.planning import BeliefPlanner
from bellmaze.chains.sequences import Tree, tree
from bellmaze.errors import InputError
from bellmaze.exact import evaluate_model
from bellmaze.lessons.moment import Moment
from bellmaze.lessons.readings.vocabulary import (
    Action,
    Actions,
    Cells,
    Percent,
    PolicyValue,
    State,
    argmax_cells,
    likeliest_of,
    word,
)

MAX_PRODUCTS = 10**9  # steps times entries of P, for one placeholder: a second or so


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
    return float(m.evaluator.optimum.values[state])


@word
def exact_q(m: Moment, state: State, action: Action) -> float:
    """The optimal value of an action, q*"""
    return float(m.evaluator.optimum.q[state, action])


@word
def exact_start(m: Moment) -> float:
    """The optimal value of the start"""
    return m.evaluator.optimum.start_value


@word
def best(m: Moment, state: State) -> Actions:
    """The optimal action in a state"""
    return likeliest_of(m, state, m.evaluator.optimum.policy)


@word
def best_state(m: Moment) -> Cells:
    """The state of highest optimal value"""
    return argmax_cells(np.where(m.model.acting, m.evaluator.optimum.values, -np.inf))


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
    chain = m.chain
    if count > (most := MAX_PRODUCTS // chain.P.nnz):
        raise InputError(f"this chain has too many moves to follow for more than {most:,} steps")
    return Percent.of(chain.distribution(count, m.origin)[m.model.name(state)])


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
    if (current := m.walk.current) is None:
        raise InputError("the walk is over")
    return argmax_cells(current.spread(m.model.n_slots))


@word
def sights(m: Moment) -> int:
    """How many different sights the states give the agent"""
    sight = m.model.sight
    return len(np.unique(sight.typical[m.model.acting])) if sight.names else int(m.model.acting.sum())


@word
def planned_value(m: Moment) -> float:
    """A belief planner's own estimate of the start's value"""
    return m.board_as(BeliefPlanner, "does not plan over beliefs").start_value  # type: ignore[type-abstract]


@word
def frozen_value(m: Moment) -> PolicyValue:
    """The same as greedy-value"""
    return PolicyValue.of_board(m)
