"""Explaining a planner's backup: each action's sum over its outcomes, and how the sums were combined."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bellmaze.algorithms.core.planner import StateValuePlanner
from bellmaze.algorithms.display.explanation import (
    NEXT,
    OLD,
    REWARD,
    Explanation,
    Gather,
    Mark,
    Node,
    Sum,
    Term,
    coloured,
    spoken,
    terms,
)
from bellmaze.notation import chance, factor, number
from bellmaze.world.model import Floats, Ints, Model

SHOWN_OUTCOMES = 6


class Combination(NamedTuple):
    """How a backup makes one value of its actions' sums."""

    symbol: str  # stands before Σ p [r + γ V(s′)] in the rule
    words: str  # ends the sentence "… now takes the value of"
    numbers: Callable[[dict[int, float]], list[Term]]  # the working, from each action's sum
    gather: Gather


def explain_max_backup(planner: StateValuePlanner) -> Explanation:
    """The last backup, which took the highest of the actions' sums."""

    def numbers(q: dict[int, float]) -> list[Term]:
        return terms(f"max({', '.join(map(number, q.values()))})")

    return explain_backup(planner, Combination("maxₐ", "the best of its actions", numbers, "max"))


def explain_mean_backup(planner: StateValuePlanner, pi: Floats) -> Explanation:
    """The last backup, which weighed the actions' sums by the probabilities `pi`."""

    def numbers(q: dict[int, float]) -> list[Term]:
        parts = [part for a, value in q.items() for part in (" + ", f"{chance(pi[a])} × ", value)]
        return terms(*parts[1:])

    mean = Combination("Σₐ π(a|s)", "its actions, weighed by the policy", numbers, "mean")
    return explain_backup(planner, mean, np.flatnonzero(pi).tolist())


def backed_up_q(planner: StateValuePlanner) -> dict[int, float]:
    """Σ p [r + γ V(s′)] of each legal action, as the last backup found it."""
    model = planner.last_setting.model
    dynamics = model.dynamics
    s = int(planner.status["last"])
    q = {}
    for a in np.flatnonzero(model.allowed[s]).tolist():
        pair = s * len(model.actions) + a
        k = slice(dynamics.first[pair], dynamics.first[pair + 1])
        addends = dynamics.prob[k] * (
            dynamics.reward[k] + model.gamma * _values_read(planner, dynamics.next[k])
        )
        q[a] = float(addends.cumsum()[-1]) + 0.0  # in order, as the kernel adds them
    return q


def explain_backup(
    planner: StateValuePlanner, combination: Combination, actions: list[int] | None = None
) -> Explanation:
    """The last backup, spelled out for the given actions, or for all that are legal."""
    model = planner.last_setting.model
    s = int(planner.status["last"])
    before = float(planner.status["before"])
    after = float(planner.tables.V[s])
    q = {a: value for a, value in backed_up_q(planner).items() if actions is None or a in actions}
    best = max(q.values()) if combination.gather == "max" else None

    marks = {s: Mark(slot=s, colour=OLD, label="s")}
    sums = []
    branches = []
    for a, value in q.items():
        line, leaves = _spell_out(planner, model, model.outcomes(s, a), marks)
        sums.append(Sum(label=model.actions[a], terms=line, value=value, best=value == best))
        branches.append(Node(kind="action", label=model.actions[a], children=leaves))

    new, old = ("V", "V") if planner.status["in_place"] else ("Vₖ₊₁", "Vₖ")
    numbers = combination.numbers(q)
    text = (
        f"State {model.name(s)} was worth {number(before)} and now takes the value of {combination.words}: "
        f"{spoken(numbers)} = {number(after)}."
    )
    if any(mark.value != planner.tables.V[slot] for slot, mark in marks.items() if slot != s):
        text += " Vₖ is from the last sweep."
    return Explanation(
        state=model.name(s),
        before=before,
        target=after,
        after=after,
        text=text,
        rule=terms(coloured(OLD, f"{new}(s)"), " ← ", f"{combination.symbol} ", *action_sum(old)),
        numbers=numbers,
        sums=sums,
        marks=list(marks.values()),
        backup=Node(
            kind="state", label=model.name(s), colour=OLD, gather=combination.gather, children=branches
        ),
    )


def action_sum(table: str) -> list[Term]:
    """Σ p [r + γ V(s′)], with the given symbol for V."""
    return terms("Σ p [", coloured(REWARD, "r"), " + γ ", coloured(NEXT, f"{table}(s′)"), "]")


def _values_read(planner: StateValuePlanner, states: Ints | int) -> Floats:
    """The values that the last backup read for some states."""
    status = planner.status
    source = planner.tables.V if status["in_place"] else planner.tables.V_old
    return np.where(states == status["last"], status["before"], source[states])


def _spell_out(
    planner: StateValuePlanner, model: Model, outcomes: list[tuple[float, int, float]], marks: dict[int, Mark]
) -> tuple[list[Term], list[Node]]:
    """One action's sum, and its leaves in the diagram. Each next state joins `marks` in its own colour."""
    line: list[Term] = []
    leaves = []
    for p, s_next, r in outcomes[:SHOWN_OUTCOMES]:
        new_colour = f"{NEXT}{len(marks) - 1 or ''}"
        mark = marks.setdefault(s_next, Mark(slot=s_next, colour=new_colour, label="s′"))
        mark.value = float(_values_read(planner, s_next))
        mark.note = "was"
        inner = terms(coloured(REWARD, r), f" + {factor(model.gamma)} × ", coloured(mark.colour, mark.value))
        line += inner if p == 1 else terms(f"{' + ' if line else ''}{chance(p)} [", *inner, "]")
        kind = "state" if model.acting[s_next] else "terminal"
        leaves.append(Node(kind=kind, label=model.name(s_next), colour=mark.colour, edge=number(r)))
    if len(outcomes) > SHOWN_OUTCOMES:
        line += terms(f" + {len(outcomes) - SHOWN_OUTCOMES} more")
        leaves.append(Node(kind="gap", label="…"))
    return line, leaves
