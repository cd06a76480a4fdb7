"""Trouble in a world or a policy, put into words for a student."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bellmaze.exact.answer import SMALLEST, Answer
from bellmaze.exact.reach import distance_to, end_components, reachable
from bellmaze.exact.rules import Rules
from bellmaze.world.model import Flags, Floats, Ints, Model


class Note(NamedTuple):
    kind: str
    text: str
    states: Ints  # the slots to mark


# A kind, its states, and a text in which {} stands for their names. One with no states is dropped.
Finding = tuple[str, Flags, str]


def find_notes(model: Model, answer: Answer, policy: Floats, *, optimal: bool) -> list[Note]:
    """`policy` is the one that the values belong to."""
    rules = Rules.of(model)
    distance = distance_to(rules, ~model.acting)
    notes = []
    findings = list[Finding]()
    if (goals := _goals(model, rules)).any():
        findings += _layout(model, rules, goals, distance < 0)
    elif model.shape:  # a graph often goes on for ever by design
        text = "There is no goal or exit, so an episode stops only at the step limit."
        notes.append(Note("no-goal", text, np.empty(0, np.int32)))
    findings += _behaviour(model, rules.under(policy), answer.values, distance > 0, optimal)
    if optimal and answer.underflow is not None and 0 < model.gamma < 1:
        findings.append(_too_far(model, answer.underflow, distance))
    if optimal and answer.rough:
        text = "From {}, finishing takes so many steps that rounding may hide better moves than those shown."
        findings.append(("too-long", np.isfinite(answer.values) & (distance > 0), text))
    for kind, marked, text in findings:
        if len(states := np.flatnonzero(marked).astype(np.int32)):
            notes.append(Note(kind, text.format(_named(model, states)), states))
    return notes


def _named(model: Model, states: Ints) -> str:
    noun = "cell" if model.shape else "state"
    others = len(states) - 1
    first = f"{noun} {model.name(int(states[0]))}"
    return f"{first} and {others:,} other{'s' * (others > 1)}" if others else first


def _goals(model: Model, rules: Rules) -> Flags:
    """Terminal states, and the cells with an exit."""
    goals = model.is_state & ~model.acting
    if model.shape and "exit" in model.actions:
        goals |= rules.allowed[:, model.actions.index("exit")]
    return goals


def _layout(model: Model, rules: Rules, goals: Flags, sealed: Flags) -> Iterator[Finding]:
    starts = model.start > 0
    missed = goals & ~reachable(rules, starts)
    anywhere = np.array_equal(starts, model.acting) and (starts & ~sealed).any()
    if (starts & sealed).any() and not anywhere:
        text = "No path leads to a goal from the start at {}, so its episodes stop only at the step limit."
        yield "unreachable-goal", starts & sealed, text
    else:
        yield (
            "unreachable-goal",
            missed & ~_enclosed_by_same_tile(model, missed, goals & ~missed),
            "No path leads from a start to the goal at {}.",
        )
    yield "sealed", sealed, "There is no way to a goal from {}."


def _enclosed_by_same_tile(model: Model, missed: Flags, reached: Flags) -> Flags:
    """Missed goals in the same room as a reached one of the same tile, like the middle of a lake of holes."""
    if model.tiles is None or model.shape is None or not missed.any():
        return np.zeros_like(missed)
    from scipy.ndimage import label

    regions = label(model.is_state[:-1].reshape(model.shape))[0].ravel().astype(np.int64)
    kinds = np.append(regions * (int(model.tiles.max()) + 1) + model.tiles, -1)
    return np.isin(kinds, kinds[reached])


def _behaviour(
    model: Model, chain: Rules, values: Floats, can_end: Flags, optimal: bool
) -> Iterator[Finding]:
    endless = distance_to(chain, ~model.acting) < 0
    if model.gamma == 1:
        paid = values == np.inf
        text = (
            "From {}, a loop pays more than it costs. With γ = 1 that adds up without limit: the value is ∞."
        )
    else:
        paid = _paying_loops(model, chain) & can_end & optimal
        text = "Circling through {} for reward is worth more than finishing, so the best policy stays there."
    yield "reward-loop", paid, text

    avoiding = endless & can_end
    if optimal:
        avoiding &= (distance_to(chain, paid) < 0) if paid.any() else True
        avoiding &= model.gamma > 0
        yield "free-loop", avoiding, "From {}, never finishing is worth more than any way to a goal."
    else:
        yield "never-ends", avoiding, "From {}, this policy never reaches a goal, although there is a way."

    if model.gamma == 1:
        text = "From {}, the agent may be trapped for ever, paying as it goes. With γ = 1 the value is −∞."
        yield "endless-cost", (values == -np.inf) & can_end & ~avoiding, text
        text = "From {}, gains and losses go on for ever and cancel. The value is its limit as γ nears 1."
        yield "balanced", _balanced(chain, values, endless), text


def _paying_loops(model: Model, chain: Rules) -> Flags:
    """The loops with a reward in them that the agent stays in unless it slips."""
    if not (model.acting[chain.next] & (chain.reward > 0)).any():
        return np.zeros_like(model.acting)
    likeliest = np.zeros(model.n_slots)
    likeliest[model.acting] = np.maximum.reduceat(chain.prob, chain.first[:-1][model.acting])
    meant = chain.merged(chain.prob * (chain.prob > 0.3 * chain.per_outcome(likeliest)))
    return _loops_with(meant, meant.reward > 0)


def _balanced(chain: Rules, values: Floats, endless: Flags) -> Flags:
    finite = np.isfinite(values)
    forks = chain.expect(~finite)[:, 0] > 0
    swinging = (chain.reward != 0) & (endless & finite)[chain.next]
    return finite & (forks | _loops_with(chain, swinging) if swinging.any() else forks)


def _loops_with(chain: Rules, outcomes: Flags) -> Flags:
    """The recurrent classes in which one of these outcomes happens."""
    label, recurrent = end_components(chain, chain.allowed)
    holds = chain.total(chain.prob * outcomes) > 0
    return np.isin(label, label[(recurrent & holds)[:, 0]])


def _too_far(model: Model, underflow: Flags, distance: Ints) -> Finding:
    far = underflow & (model.gamma ** np.maximum(distance, 0) < SMALLEST) & (model.dynamics.n_legal > 1)
    text = (
        "From {}, the goal is so far that discounting shrinks its reward below 1e-300, "
        "and the arrows may not find the way. A γ nearer 1 brings them back."
    )
    return "too-far", far, text
