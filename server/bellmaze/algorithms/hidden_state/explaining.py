"""Explaining the backup of a belief."""

import numpy as np

from bellmaze.algorithms.display.explanation import (
    NEXT,
    OLD,
    REWARD,
    Explanation,
    Mark,
    Node,
    Sum,
    coloured,
    spoken,
    terms,
)
from bellmaze.algorithms.hidden_state.beliefs import Belief, forecast
from bellmaze.algorithms.hidden_state.signals import observation_name, signals_of
from bellmaze.algorithms.hidden_state.vectors import ENDLESS, unbounded
from bellmaze.notation import factor, number
from bellmaze.world.model import Floats, Model

NAMED_STATES, MARKED_STATES, SHOWN_SIGNALS = 3, 12, 3
RULE = terms(
    coloured(OLD, "V(b)"),
    " ← maxₐ [",
    coloured(REWARD, "r(b,a)"),
    " + γ ",
    coloured(NEXT, "Σ P(o|b,a) V(b′)"),
    "]",
)


def explain_belief(
    model: Model, belief: Belief, working: Floats, before: float, *, found: bool, kept: bool
) -> Explanation:
    """`working` is [2, A]: each action's expected reward, and the expected value of the next belief."""
    order = np.argsort(-belief.chances, kind="stable")[: np.count_nonzero(belief.chances)]
    slots, chances = belief.slots[order].tolist(), belief.chances[order]
    shares = [
        f"{number(100 * p)}% {model.name(s)}" for s, p in zip(slots[:NAMED_STATES], chances, strict=False)
    ]
    name = ", ".join(shares + ["…"] * (len(slots) > NAMED_STATES))
    actions = np.flatnonzero(model.allowed[slots[0]]).tolist()
    rewards, ahead = working
    q = unbounded(rewards + model.gamma * ahead)
    target, before = float(q[actions].max()), float(unbounded(before))
    numbers = terms(f"max({', '.join(number(q[a]) for a in actions)})")
    if kept:
        verdict = "It is kept from now on." if found else ""
    else:
        verdict = (
            "That is no clear gain, so nothing changes."
            if found
            else "That is no gain, so it keeps its plan."
        )
    subject = f"Being sure of {model.name(slots[0])}" if len(slots) == 1 else f"The belief ({name})"
    text = f"{subject} was worth {number(before)}, and its best action gives"
    sums = [
        Sum(
            label=model.actions[a],
            terms=terms(
                coloured(REWARD, rewards[a]),
                f" + {factor(model.gamma)} × ",
                coloured(NEXT, float(unbounded(ahead[a]))),
            ),
            value=_finite(q[a]),
            best=q[a] == target,
        )
        for a in actions
    ]
    return Explanation(
        state=model.name(slots[0]) if len(slots) == 1 else name,
        action=model.actions[actions[int(q[actions].argmax())]],
        before=_finite(before),
        target=_finite(target),
        after=_finite(target if kept else before),
        heading="A belief met on a trial walk" if found else "This update",
        text=f"{text} {spoken(numbers)} = {number(target)}. {verdict}".strip(),
        rule=RULE,
        numbers=numbers if kept else [],
        sums=sums,
        marks=[Mark(slot=s, colour=OLD, label="b") for s in slots[:MARKED_STATES]],
        backup=Node(
            kind="state",
            label="b",
            colour=OLD,
            gather="max",
            children=[_branch(model, belief, a) for a in actions],
        ),
    )


def _finite(x: float) -> float:
    """JSON has no infinity."""
    return float(np.clip(x, -ENDLESS, ENDLESS))


def _branch(model: Model, belief: Belief, a: int) -> Node:
    evidence = forecast(model.dynamics, signals_of(model), belief, a).evidence
    heard = sorted(np.flatnonzero(evidence).tolist(), key=lambda z: -evidence[z])
    leaves = [
        Node(kind="state", label=observation_name(model, z), colour=NEXT, edge=number(evidence[z]))
        for z in heard[:SHOWN_SIGNALS]
    ]
    if len(heard) > SHOWN_SIGNALS:
        leaves.append(Node(kind="gap", label="…"))
    if (ending := 1 - evidence.sum()) > 1e-9:
        leaves.append(Node(kind="terminal", label="end", edge=number(ending)))
    return Node(kind="action", label=model.actions[a], children=leaves)
